import { readFileSync } from "node:fs";
import { afterAll, expect, test, vi } from "vitest";
import { analysisOf, parse, projectOf, runOn, sandbox } from "../../../test/core";
import { startZ3 } from "../../cli/assets";
import { toJson, toText } from "../../cli/paths/report";
import { nodeZ3Host } from "../../runtime/z3/node-host";
import { createZ3 } from "../../runtime/z3/z3";
import { generateTests } from "../generate/generate";
import { describePath } from "../path";
import { judge, statusOf, type Verdicts } from "../run/verdicts";
import { examinePaths } from "./examine";
import { findProof, type Proof } from "./proofs";

const TICKETS = readFileSync("src/examples/paths/tickets.py", "utf8");

const z3 = startZ3();
afterAll(() => z3.close());

async function prove(source: string): Promise<Proof[]> {
  const analysis = analysisOf(source);
  return (await examinePaths(z3, analysis, analysis.paths, { seconds: 100 })).proofs;
}

async function verdictsOn(source: string, calls: string, proofs: Proof[] = []): Promise<Verdicts> {
  const tests = `from subject import *\ndef test_it(): ${calls}\n`;
  return judge(analysisOf(source), await runOn(source, tests), parse(tests), proofs);
}

async function generate(source: string): Promise<Verdicts> {
  const analysis = analysisOf(source);
  let text = "";
  const write = (changed: string): void => {
    text = changed;
  };
  const { run, proofs } = await generateTests({
    sandbox,
    z3,
    parse,
    project: projectOf({ "subject.py": source }),
    module: analysis.module,
    analyses: [analysis],
    tests: { path: "test_subject.py", read: () => text, write },
    useSolver: true,
    seconds: 3,
    seed: 0,
  });
  return judge(analysis, run, parse(text), proofs);
}

const statuses = (verdicts: Verdicts): string[] => verdicts.paths.map((path) => statusOf(verdicts, path));

test("infeasible paths stay in the list, with substitutes beside them", async () => {
  const verdicts = await generate(TICKETS);
  expect(statuses(verdicts)).toEqual(["infeasible", "followed", "infeasible", "followed", "followed"]);
  const report = { analysis: analysisOf(TICKETS), verdicts };
  expect(toText(report).split("\n").slice(1, 7)).toEqual([
    "  1  infeasible  age < 16, age >= 65 -> price",
    "                 These cannot both hold:",
    "                   line 4: age < 16",
    "                   line 6: age >= 65",
    "                 Assuming age is int.",
    "  5  followed    age < 16, not (age >= 65), not (age > 80) -> price  (substitute for path 1)",
  ]);
  expect(toJson(report)).toMatchObject({
    paths: [
      { status: "infeasible", proof: { assumptions: ["age is int"] } },
      {},
      {},
      {},
      { id: 5, substituteFor: 1 },
    ],
  });
});

test("Z3's model becomes a test, and the earlier tests stay", async () => {
  const condition = "3 * x + 5 * y - z == 91227 and x - 7 * y + 2 * z == -40411 and x + y + z == 29999";
  const verdicts = await generate(
    `def f(x: int, y: int, z: int):\n if ${condition}:\n  return 1\n return 0\n`,
  );
  expect(statuses(verdicts)).toEqual(["followed", "followed"]);
});

test("a trace outranks a proof", async () => {
  const source = "def f(x: int):\n if 0 < x < 1:\n  return 1\n";
  const proofs = await prove(source);
  expect(statuses(await verdictsOn(source, "f(2)", proofs))).toEqual(["infeasible", "followed"]);
  expect(statuses(await verdictsOn(source, "f(0.5)", proofs))).toEqual(["followed", "missed"]);
});

test("a proof holds under another criterion, and not for another text", async () => {
  const proofs = await prove(TICKETS);
  const proved = (source: string): string[] => {
    const analysis = analysisOf(source, undefined, { criterion: "all" });
    return analysis.paths.filter((path) => findProof(analysis, path, proofs)).map(describePath);
  };
  expect(proved(TICKETS)).toEqual([
    "age < 16, age >= 65 -> price",
    "not (age < 16), not (age >= 65), age > 80 -> price",
  ]);
  expect(proved(TICKETS.replace("16", "99"))).toEqual([]);
});

test("a substitute keeps the one turn of a loop that takes its branch", async () => {
  const source =
    "def f(xs):\n n = 0\n for x in xs:\n  if x:\n   n += 1\n if n == 0:\n  return 0\n return 1\n";
  const { paths, tests } = await verdictsOn(source, "f([0, 0, 1, 0]); f([]); f([0])");
  const substitutes = paths.filter(({ substituteFor }) => substituteFor);
  expect(substitutes.map(describePath)).toContain(
    "xs has an item, x, xs has no more items, not (n == 0) -> 1",
  );
  expect(tests[0]?.followed).toEqual(expect.arrayContaining(substitutes.map(({ id }) => id)));
});

test("Z3 is not loaded for conditions beyond the model", async () => {
  const host = vi.fn();
  const analysis = analysisOf("def f(self):\n if self.ready():\n  return 1\n");
  await examinePaths(createZ3(host), analysis, analysis.paths, { seconds: 100, wantsInputs: true });
  expect(host).not.toHaveBeenCalled();
});

test("without Z3, paths stay missed and the user is told", async () => {
  const [analysis, onNote] = [analysisOf(TICKETS), vi.fn()];
  const { proofs } = await examinePaths(createZ3(nodeZ3Host("/no-such-folder")), analysis, analysis.paths, {
    seconds: 100,
    onNote,
  });
  expect(proofs).toEqual([]);
  expect(onNote).toHaveBeenCalledExactlyOnceWith(expect.stringContaining("could not be loaded"));
});

test("a stop ends a query, and Z3 answers the next", async () => {
  await z3.ready();
  const stop = new AbortController();
  const cubes = "(declare-const x Int) (declare-const y Int) (declare-const z Int)";
  const endless = `${cubes} (assert (= (+ (* x x x) (* y y y) (* z z z)) 33)) (check-sat-using smt)`;
  const asked = z3.ask(endless, 1000, stop.signal);
  setTimeout(() => stop.abort(new Error("stopped")));
  await expect(asked).rejects.toThrow("stopped");
  expect(await z3.ask("(assert false) (check-sat-using smt)", 100)).toBe("unsat\n");
});
