import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { analysisOf, fixture, parse, projectOf, runOn, sandbox } from "../../../test/core";
import { startZ3 } from "../../cli/assets";
import { analyse } from "../analysis";
import { CRITERIA, type Criterion, picksPaths } from "../criteria/names";
import { generateTests } from "../generate/generate";
import { programs } from "../proof/encoding/programs.fixture";
import { examineTargets } from "../proof/examine";
import { proveMissed } from "../proof/prover";
import { targetsOf } from "../requirements/list";
import { spellValues } from "../requirements/logic";
import { judgeRequirements } from "./requirements";
import { runTests } from "./run";
import { judgeTargets } from "./targets";

const SEED = Number(process.env.PATHWISE_PROOF_SEED ?? 1);
const PROGRAMS = Number(process.env.PATHWISE_PROOF_PROGRAMS ?? 24);
const PART_CRITERIA = CRITERIA.filter((criterion) => !picksPaths(criterion));

const z3 = startZ3();
afterAll(() => z3.close());

const SOURCE = `def count(items: list, limit: int):
    total = 0
    for item in items:
        if item > limit:
            total += 1
    return total

def thrice(n: int):
    for _ in range(3):
        n += 1
    return n

def allowed(a, b, c):
    return (a and b) or c

def band(age: int):
    price = 10
    if age < 16:
        price = 5
    if age >= 65 and age > 10:
        return price - 1
    return price

class Touchy:
    def __bool__(self):
        raise TypeError
`;

const TESTS = `from subject import *
def test_none(): count([], 0)
def test_one(): count([1], 0)
def test_long(): count([0] * 3000 + [1] + [0] * 3000 + [1, 1], 0)
def test_thrice(): thrice(0)
def test_tt(): allowed(1, 1, 0)
def test_fxf(): allowed(0, 1, [])
def test_fxt(): allowed(0, 0, object())
def test_touchy(): allowed(1, 0, Touchy())
def test_child(): band(3)
`;

describe("judging", async () => {
  const run = await runOn(SOURCE, TESTS);
  const only = (...names: string[]) => ({
    ...run,
    tests: run.tests.filter(({ name }) => names.includes(name)),
  });
  const judged = (name: string, criterion: Criterion, tests = run) =>
    judgeRequirements(analysisOf(SOURCE, name, { criterion }), tests);
  const proved = async (name: string, criterion: Criterion) => {
    const analysis = analysisOf(SOURCE, name, { criterion });
    return judgeRequirements(
      analysis,
      run,
      await proveMissed(z3, [analysis], run, parse(TESTS), { seconds: 600 }),
    );
  };

  test("under a criterion of paths, the requirements are the paths", () => {
    expect(judged("count", "minimal", only("test_none"))).toMatchObject([
      { id: 1, text: "Path 1: items is empty -> total", status: "met", metBy: ["test_none"] },
      { id: 2, status: "missed", metBy: [] },
      { id: 3, status: "missed" },
    ]);
  });

  test("a side trip is noted, and does not count while a direct tour may exist", () => {
    const skipping = (tests) => judged("count", "prime", tests).find(({ key }) => key === "route 0-1-2-5");
    expect(skipping(only("test_one"))).toMatchObject({
      status: "missed",
      metBy: [],
      sideTripsBy: ["test_one"],
    });
    expect(skipping(only("test_one", "test_none"))).toMatchObject({
      text: "Prime path [0, 1, 2, 5] (lines 2, 3, 6): items is empty",
      status: "met",
      metBy: ["test_none"],
    });
  });

  test("it counts once the direct tour is proved infeasible", async () => {
    expect((await proved("thrice", "prime")).find(({ key }) => key === "route 0-1-3")).toMatchObject({
      status: "met",
      metBy: ["test_thrice"],
      proofs: [{ reasons: [{ text: "range(3) is empty" }] }],
    });
  });

  test("a value is carried across thousands of turns, and only as far as the next definition", () => {
    const total = judged("count", "all-uses", only("test_long")).filter(({ key }) => key.includes("total"));
    expect(total.map(({ text, status }) => `${status} ${text}`)).toEqual([
      "met The value of total from line 2 to line 5",
      "missed The value of total from line 2 to line 6",
      "met The value of total from line 5 to line 5",
      "met The value of total from line 5 to line 6",
    ]);
  });

  test("a pair may differ in conditions that Python skipped, and no value is asked for its truth", () => {
    expect(run.tests.filter(({ outcome }) => outcome !== "passed")).toEqual([]);
    expect(judged("allowed", "mcdc").map(({ metBy }) => metBy)).toEqual([
      ["test_tt", "test_fxf"],
      [],
      ["test_fxt", "test_fxf"],
    ]);
  });

  test.each([
    ["all-uses", ["The value of price from line 19 to line 21"]],
    ["mcdc", ["Line 20: `age > 10` alone changes the outcome of `age >= 65 and age > 10`"]],
    ["edge-pair", [expect.stringMatching(/^Edge pair \[3, 4, 5\]/)]],
    ["node", []],
  ])("what is infeasible under %s is proved so", async (criterion, texts) => {
    const infeasible = (await proved("band", criterion)).filter(({ status }) => status === "infeasible");
    expect(infeasible.map(({ text }) => text)).toEqual(texts);
  });
});

test("the evaluations that a call is credited with are those that Python made", async () => {
  const shapes = [
    "(? and ?) or ?",
    "not (? or ?) and ?",
    "? or (? and not (? and ?))",
    "(? or ?) and (? or ?)",
  ];
  const forms = ["return @", "if @: pass", "x = [1 if @ else 2]", "assert (@) or 1"];
  const bodies = shapes.flatMap((shape) => forms.map((form) => form.replace("@", shape)));
  const source = bodies.map((body, index) => {
    let count = 0;
    return `def f${index}(ask):\n    ${body.replaceAll("?", () => `ask(${count++})`)}\n`;
  });
  const tests = `import pytest, subject
@pytest.mark.parametrize("row", range(16))
def test_row(row):
    for index in range(${bodies.length}):
        asked = ["-"] * 4
        def ask(clause):
            asked[clause] = "FT"[row >> clause & 1]
            return row >> clause & 1
        getattr(subject, f"f{index}")(ask)
        print("".join(asked))`;
  const run = await runOn(source.join(""), tests);
  for (const index of bodies.keys()) {
    const analysis = analysisOf(source.join(""), `f${index}`, { criterion: "mcdc" });
    const targets = targetsOf(analysis.requirements);
    const verdicts = judgeTargets(analysis, run, []);
    for (const { name, output } of bodies[index].startsWith("assert") ? [] : run.tests) {
      const credited = targets.filter(({ key }) => verdicts.get(key).metBy.includes(name));
      expect(credited.map(({ values }) => spellValues(values).padEnd(4, "-"))).toEqual([
        output.match(/^[TF-]{4}$/gm)[index],
      ]);
    }
    // `or 1` makes the outcome true whatever the conditions are.
    const statuses = new Set(judgeRequirements(analysis, run).map(({ status }) => status));
    expect([...statuses]).toEqual([bodies[index].startsWith("assert") ? "infeasible" : "met"]);
  }
});

test("no target that some input meets is called infeasible", { timeout: PROGRAMS * 10_000 }, async () => {
  const sample = fc.sample(programs, { seed: SEED, numRuns: PROGRAMS, unbiased: true });
  const functions = sample.map(({ signature, body }, index) =>
    [`def f${index}${signature}:`, ...body].join("\n    "),
  );
  const source = ["from harness import drain, same, tick", ...functions, ""].join("\n");
  const calls = sample.map(
    ({ arguments: [a, b] }, index) =>
      `def test_${index}(): try_all(subject.f${index}, lambda: [${a}], lambda: [${b}])`,
  );
  const tests = ["import subject\nfrom harness import try_all", ...calls].join("\n");
  const files = { "subject.py": source, "test_subject.py": tests, "harness.py": fixture("proof_harness.py") };
  const run = await runTests(sandbox, projectOf(files), "test_subject.py", { seconds: 60 });

  const module = parse(source);
  const counts = { met: 0, proved: 0 };
  const wrong: string[] = [];
  for (const [index, focal] of module.functions.entries()) {
    const criterion = PART_CRITERIA[index % PART_CRITERIA.length];
    const analysis = analyse(module, focal, { criterion, split: index % 3 === 1 });
    const verdicts = judgeTargets(analysis, run, []);
    const some = (isMet: boolean, numRuns: number) => {
      const all = targetsOf(analysis.requirements).filter(
        ({ key }) => verdicts.get(key).metBy.length > 0 === isMet,
      );
      return all.filter((_, place) => place % Math.ceil(all.length / numRuns) === 0);
    };
    // Missed ones go first, since what refutes them is used again for the others.
    const met = some(true, 8);
    const { proofs } = await examineTargets(z3, analysis, [...some(false, 3), ...met], { seconds: 600 });
    counts.met += met.length;
    counts.proved += proofs.length;
    for (const proof of proofs.filter(({ route }) => met.some(({ key }) => route === `target ${key}`)))
      wrong.push(`${functions[index]}\n${criterion} ${proof.route}\n${JSON.stringify(proof.reasons)}`);
  }
  expect(wrong).toEqual([]);
  expect(counts.met).toBeGreaterThan(3 * PROGRAMS);
  expect(counts.proved).toBeGreaterThan(PROGRAMS / 3);
});

describe("generating", () => {
  async function generated(name: string, criterion: Criterion, own = "") {
    const analysis = analysisOf(SOURCE, name, { criterion });
    let text = own;
    const write = (changed: string) => {
      text = changed;
    };
    const { run, proofs } = await generateTests({
      ...{ sandbox, z3, parse, seed: 0, seconds: 20, useSolver: true, pathsOnly: true },
      module: analysis.module,
      analyses: [analysis],
      project: projectOf({ "subject.py": SOURCE }),
      tests: { path: "test_subject.py", read: () => text, write },
    });
    expect(run.tests.filter(({ outcome }) => outcome !== "passed")).toEqual([]);
    const statusesWith = (tests) =>
      judgeRequirements(analysis, { tests }, proofs).map(({ status }) => status);
    expect(statusesWith(run.tests)).not.toContain("missed");
    return { tests: run.tests, statusesWith, text };
  }

  test.each([
    ["count", "prime"],
    ["count", "all-du-paths"],
    ["band", "all-uses"],
    ["count", "mcdc"],
    ["thrice", "edge-pair"],
  ])("leaves nothing of %s missed under %s, and no test to spare", async (name, criterion) => {
    const { tests, statusesWith } = await generated(name, criterion);
    for (const spared of tests)
      expect(statusesWith(tests.filter((each) => each !== spared))).toContain("missed");
  });

  test("three conditions take four tests, and one fewer if the user has written one", async () => {
    expect((await generated("allowed", "mcdc")).tests).toHaveLength(4);
    const { tests, text } = await generated(
      "allowed",
      "mcdc",
      "from subject import allowed\n\ndef test_mine():\n    assert allowed(1, 1, 0)\n",
    );
    expect(tests).toHaveLength(4);
    expect(text).toContain('"""Line 14 is false: a, not (b), not (c)"""');
    expect(text).not.toContain("is true: a, b");
  });
});
