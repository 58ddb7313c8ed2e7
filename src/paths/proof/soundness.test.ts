import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { fixture, parse, projectOf, sandbox } from "../../../test/core";
import { startZ3 } from "../../cli/assets";
import { analyse } from "../analysis";
import { describePath } from "../path";
import { runTests } from "../run/run";
import { judge, statusOf } from "../run/verdicts";
import { programs } from "./encoding/programs.fixture";
import { examinePaths } from "./examine";
import { findProof } from "./proofs";

const SEED = Number(process.env.PATHWISE_PROOF_SEED ?? 1);
const PROGRAMS = Number(process.env.PATHWISE_PROOF_PROGRAMS ?? 50);

const z3 = startZ3();
afterAll(() => z3.close());

test("no path that some input follows is called infeasible", { timeout: PROGRAMS * 3000 }, async () => {
  const sample = fc.sample(programs, { seed: SEED, numRuns: PROGRAMS, unbiased: true });
  const functions = sample.map(({ signature, body }, index) =>
    [`def f${index}${signature}:`, ...body].join("\n    "),
  );
  const source = ["from harness import drain, same, tick", ...functions, ""].join("\n");
  const tests = [
    "import subject\nfrom harness import try_all",
    ...sample.map(
      ({ arguments: [a, b] }, index) =>
        `def test_${index}(): try_all(subject.f${index}, lambda: [${a}], lambda: [${b}])`,
    ),
  ].join("\n");
  const files = { "subject.py": source, "test_subject.py": tests, "harness.py": fixture("proof_harness.py") };
  const run = await runTests(sandbox, projectOf(files), "test_subject.py", { seconds: 60 });
  expect(run.tests.filter(({ outcome }) => outcome === "passed")).toHaveLength(PROGRAMS);

  const [module, parsedTests] = [parse(source), parse(tests)];
  const counts = { followed: 0, proved: 0 };
  const wrong: string[] = [];
  for (const [index, focal] of module.functions.entries()) {
    const analysis = analyse(module, focal, { criterion: "all", split: index % 2 === 1 });
    const verdicts = judge(analysis, run, parsedTests);
    const followed = verdicts.paths.filter((path) => statusOf(verdicts, path) === "followed").slice(0, 8);
    // A proof covers every path that begins alike, so those of missed paths are put to the test too.
    const missed = analysis.paths.filter((path) => statusOf(verdicts, path) === "missed").slice(0, 2);
    const { proofs } = await examinePaths(z3, analysis, [...followed, ...missed], { seconds: 600 });
    counts.followed += followed.length;
    counts.proved += proofs.length;
    for (const path of verdicts.paths.filter((each) => statusOf(verdicts, each) === "followed")) {
      const proof = findProof(analysis, path, proofs);
      if (proof) wrong.push(`${functions[index]}\n${describePath(path)}\n${JSON.stringify(proof.reasons)}`);
    }
  }
  expect(wrong).toEqual([]);
  // A prover that proved nothing, or programs that only crashed, would pass the check above.
  expect(counts.followed).toBeGreaterThan(2 * PROGRAMS);
  expect(counts.proved).toBeGreaterThan(PROGRAMS / 3);
});
