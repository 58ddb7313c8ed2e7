// The time from starting Python to the solver's first test, for each file of the five packages, beside an earlier commit.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Command } from "commander";
import { ROOT } from "../../scripts/steps.js";
import type * as Assets from "../../src/cli/assets";
import type { Sandbox } from "../../src/runtime/sandbox";
import { builtAt } from "../checkout";
import { installPeers, PYTHON } from "./native";
import type * as Ours from "./ours";
import { packageSubjects, type Subject } from "./subjects";

const SECONDS = 5;

const { against } = new Command("npm run bench:first-test --")
  .option(
    "--against <commit>",
    "the baseline; by default, the solver before it chose telling inputs",
    "72f0001",
  )
  .parse()
  .opts<{ against: string }>();

async function load(root: string): Promise<typeof Assets & typeof Ours> {
  const from = (path: string): Promise<object> => import(pathToFileURL(join(root, path)).href);
  return Object({ ...(await from("src/cli/assets.ts")), ...(await from("bench/solver/ours.ts")) });
}

/** In milliseconds, or nothing if the file gets no test. */
async function firstTest(
  code: Awaited<ReturnType<typeof load>>,
  subject: Subject,
): Promise<number | undefined> {
  const [parse, sandbox, z3] = [await code.loadParser(), code.startSandbox(), code.startZ3()];
  const [start, found] = [performance.now(), new AbortController()];
  let time: number | undefined;
  const request: Sandbox["request"] = (op, body, options) =>
    sandbox.request(op, body, {
      ...options,
      signal: found.signal,
      onEvent(event) {
        options?.onEvent?.(event);
        if (op !== "solve" || Object(event).type !== "found") return;
        time ??= performance.now() - start;
        found.abort();
      },
    });
  await code
    .solver({ parse, z3, seed: 0, sandbox: { ...sandbox, request } }, subject, SECONDS)
    .catch((error) => {
      if (!found.signal.aborted) console.error(`${subject.source}: ${error.message}`);
    });
  sandbox.close();
  z3.close();
  return time;
}

installPeers();
const [today, earlier] = [await load(ROOT), await load(builtAt(against))];
const pairs: [number, number][] = [];
for (const subject of packageSubjects(await today.loadParser(), PYTHON)) {
  const [ours, baseline] = [await firstTest(today, subject), await firstTest(earlier, subject)];
  if (ours && baseline) pairs.push([ours, baseline]);
  else console.error(`${subject.source} is left out, since ${ours ? against : "this commit"} gives no test.`);
}
const mean = (side: 0 | 1): number => pairs.reduce((sum, pair) => sum + pair[side], 0) / pairs.length;
console.table([
  {
    files: pairs.length,
    "mean ms": Math.round(mean(0)),
    [`at ${against}`]: Math.round(mean(1)),
    ratio: Number((mean(0) / mean(1)).toFixed(2)),
    "files that are later": pairs.filter(([ours, baseline]) => ours > baseline).length,
  },
]);
