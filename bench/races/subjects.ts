import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { CACHE, ROOT } from "../../scripts/steps.js";
import { type BuiltInRace, builtInRaces } from "../../src/examples/races/catalogue";
import { readNetFile } from "../../src/nets/file";
import { pythonExecutor, standAlone } from "../../src/races/backends/tasks/python";
import { type ApiModel, readApiModel } from "../../src/races/scenarios/model";
import type { Executor } from "../../src/races/search/types";
import type { Sandbox } from "../../src/runtime/sandbox";

export interface Subject {
  net: string;
  title: string;
  text: string;
  /** The classes whose methods are mutated. */
  classes: string[];
}

export function ownSource(file: string): string {
  const archive = readFileSync(join(ROOT, "public/runtime/python_stdlib.zip"));
  const path = `asyncio/${file}`;
  return standAlone(
    strFromU8(unzipSync(archive, { filter: ({ name }) => name === path })[path] as Uint8Array),
    "asyncio",
  );
}

/** From conda-forge, into the cache. Nothing if there is no `micromamba`. */
export function oldLocks(version: string): string | undefined {
  const prefix = join(CACHE, "bench-races", `python-${version}`);
  const file = join(prefix, `lib/python${version.split(".", 2).join(".")}/asyncio/locks.py`);
  if (!existsSync(file)) {
    if (spawnSync("micromamba", ["--version"]).status !== 0) return undefined;
    const channel = ["--override-channels", "-c", "conda-forge"];
    execFileSync("micromamba", [
      "create",
      "-q",
      "-y",
      "-p",
      prefix,
      ...channel,
      "--no-deps",
      `python=${version}`,
    ]);
  }
  // Only Python 3.10 has this marker, by which its base class refuses a `loop`.
  return standAlone(readFileSync(file, "utf8"), "asyncio")
    .replaceAll("loop=mixins._marker", "loop=None")
    .replaceAll("super().__init__(loop=loop)", "super().__init__()");
}

/** Each is right, so that a failure is the mutation's. Python's own `Barrier` is not, and a rewrite stands in. */
export function rightSubjects(): Subject[] {
  const read = (path: string) => readFileSync(join(ROOT, path), "utf8");
  const locks = ownSource("locks.py");
  const primitive = (title: string, text: string): Subject => ({
    net: `asyncio-${title.toLowerCase()}`,
    title,
    text,
    classes: [title],
  });
  return [
    ...["Lock", "Semaphore", "Event", "Condition"].map((name) => primitive(name, locks)),
    primitive("Barrier", read("fixtures/races/rewrites.py")),
    primitive("Queue", ownSource("queues.py")),
    {
      net: "channel",
      title: "Channel",
      text: read("src/examples/races/channel.py"),
      classes: ["Channel", "Permit"],
    },
  ];
}

const RACES = builtInRaces((file) => readFileSync(join(ROOT, "src/examples/races", file), "utf8"));

/** The model is new, so that no search profits from what another has worked out. */
export function openNet(name: string): { race: BuiltInRace; model: ApiModel } {
  const race = RACES.find((each) => each.name === name);
  if (!race) throw new Error(`There is no net ${name}.`);
  return { race, model: readApiModel(readNetFile(name, new TextEncoder().encode(race.netText)).net) };
}

export function pythonExecutorOf(sandbox: Sandbox, net: string, text: string): Executor {
  const { race, model } = openNet(net);
  const files = [{ path: "tested.py", text }];
  return pythonExecutor(sandbox, model, { ...race.binding, files, subject: "tested.py" });
}
