import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { analysisOf, parse, projectOf, sandbox } from "../../../test/core";
import { randomModule } from "../../../test/programs";
import { nodeHoldsLine } from "../graph/types";
import { runTests } from "../run/run";
import { judge } from "../run/verdicts";
import { walk } from "../trace/walk";
import { callFormOf } from "./call";
import { recordInput, recordTest, wentAnotherWay } from "./recording";
import { type RecordedStep, stepsOf } from "./steps";

const example = (name: string) => readFileSync(`src/examples/paths/${name}.py`, "utf8");
const lines = (steps: RecordedStep[]) => steps.map(({ line }) => line);
const variables = (step: RecordedStep) =>
  step.variables.map(({ name, value, isChanged }) => `${isChanged ? "*" : ""}${name}=${value}`).join(" ");

async function tryOn(source: string, typed: string, { name, setUp = "", split = false } = {} as never) {
  const { module, focal, graph } = analysisOf(source, name, { split });
  const form = callFormOf(module, focal);
  const subject = { sandbox, project: projectOf({ "subject.py": source }), focal };
  const recording = await recordInput(subject, form, { setUp: `${form.setUp}\n${setUp}`, arguments: typed });
  const steps = stepsOf(graph, recording);
  const isInterrupted = recording.traces.some((trace) => walk(graph, trace).end.kind === "interrupted");
  const placed = steps.filter(
    ({ isFocal, event, node }) => isFocal && !event && !(isInterrupted && node === undefined),
  );
  for (const step of placed)
    expect(nodeHoldsLine(graph.nodes[step.node], step.line), `line ${step.line}`).toBe(true);
  return { ...recording, graph, steps, said: `${recording.ending?.kind} ${recording.ending?.text}` };
}

test("the line, the node and the variables go in step", async () => {
  const { steps, said, graph } = await tryOn(example("searching"), "[1, 3, 5], wanted=5  # the last");
  expect(said).toBe("returns 2");
  expect(lines(steps)).toEqual([3, 4, 5, 6, 8, 9, 4, 5, 6, 7, 7]);
  expect(variables(steps[1])).toBe("items=[1, 3, 5] wanted=5 *low=0 *high=2");
  expect(variables(steps[6])).toBe("items=[1, 3, 5] wanted=5 *low=2 high=2 middle=1");
  expect(steps[6].node).toBe(steps[1].node);
  expect(steps[6].taken).toBeGreaterThan(steps[5].taken);
  expect(graph.nodes[steps[10].node].exit).toBe("return");
  expect(steps[10].event).toEqual({ kind: "returns", text: "2" });
});

test("each turn, case, handler and operand is a step", async () => {
  const primes = await tryOn(example("primes"), "5");
  expect(primes.said).toBe("yields 2, 3");
  expect(lines(primes.steps)).toEqual([6, 7, 11, 11, 6, 7, 8, 7, 11, 11, 6, 7, 8, 9, 6, 6]);
  expect(lines((await tryOn(example("robot"), "{'say': 'hi'}")).steps)).toEqual([3, 4, 6, 8, 9, 9]);
  expect(lines((await tryOn(example("durations"), "'xs'")).steps)).toEqual([6, 9, 10, 11, 11]);
  const leap = await tryOn(example("leap_years"), "1900", { split: true });
  expect(new Set(leap.steps.map(({ node }) => node)).size).toBe(3);
});

test("on random programs, the steps are the lines that ran, in their order along the walk", async () => {
  const choices = fc.sample(fc.array(fc.nat(7), { minLength: 40, maxLength: 40 }), { seed: 5, numRuns: 25 });
  for (const [seed, chosen] of choices.entries()) {
    const source = randomModule(seed, 1).replace("seen.append(line)", "print(line)");
    const setUp = `choices = iter(${JSON.stringify(chosen)})`;
    const { steps, output, graph } = await tryOn(source, "", { name: "f0", setUp, split: seed % 2 === 0 });
    const own = steps.filter(({ isFocal }) => isFocal);
    const said = own.filter(({ line, event }) => !event && source.split("\n")[line - 1].includes("step("));
    expect(
      lines(said)
        .map((line) => `${line}\n`)
        .join(""),
      source,
    ).toBe(output);
    const places = own.map(({ taken }) => taken);
    expect(places).toEqual(places.toSorted((a, b) => a - b));
    const decisions = own[0].edges.flatMap((id, place) =>
      graph.nodes[graph.edges[id].from].kind === "decision" ? [place] : [],
    );
    expect(places, source).toEqual(expect.arrayContaining(decisions));
  }
});

test("a method is tried on the object that the set-up leaves", async () => {
  const setUp = "vending_machine.refill(1); vending_machine.insert(100); vending_machine.insert(50)";
  const { steps, said } = await tryOn(example("vending"), "", { name: "VendingMachine.buy", setUp });
  expect(said).toBe("returns 'can and 30 change'");
  expect(variables(steps[0])).toBe("self._stock=1 self._credit=150");
  expect(variables(steps[4])).toBe("*self._stock=0 self._credit=150 change=30");
});

const KINDS = `import asyncio, contextlib, dataclasses, enum
@dataclasses.dataclass
class Set:
    size: int
    tags: list[str] = None
    def __post_init__(self): self.seen = True
    @property
    def area(self): return self.size + 1
    @area.setter
    def area(self, value): print("set", value)
    @area.deleter
    def area(self): raise AttributeError("no")
    @staticmethod
    def of(a): return Set(a)
    def __hidden(self, by): return by
    async def later(self, x):
        async for y in self.each(x): await asyncio.sleep(y)
        return x
    async def each(self, x): yield x
def adder(n: int, /):
    def add(x): return x + n
    return add
def total(xs):
    def twice(x): return 2 * x
    return sum(map(twice, xs))
@contextlib.contextmanager
def opened(x): yield x
class Suit(enum.Enum):
    RED = 7
    def worth(self): return self.value
@property
def pasted(self): return self
def forever():
    while True: yield 1
`;

test.each([
  ["Set.__post_init__", "2", "returns Set(size=2, tags=None)"],
  ["Set.area", "ignored", "returns 1"],
  ["Set.area#2", "4", "returns None"],
  ["Set.area#3", "", "raises AttributeError: no"],
  ["Set.of", "3", "returns Set(size=3, tags=None)"],
  ["Set.__hidden", "by=7", "returns 7"],
  ["Set.later", "60", "returns 60"],
  ["Set.each", "1", "yields 1"],
  ["adder.add", "5", "returns 5"],
  ["total.twice", "[1, 2]", "returns 6"],
  ["Suit.worth", "", "returns 7"],
  ["pasted", "9", "returns 9"],
  ["opened", "8", "returns 8"],
  ["forever", "", `yields ${"1, ".repeat(20)}...`],
])("%s can be tried", async (name, typed, expected) => {
  const { said, steps } = await tryOn(KINDS, typed, { name });
  expect(said).toBe(expected);
  expect(steps.length).toBeGreaterThan(1);
});

test("recursion and helpers are stepped into, each call on a walk of its own", async () => {
  const source =
    "def f(n):\n    if n < 2:\n        return one()\n    return n * f(n - 1)\ndef one():\n    return 1\n";
  const { steps } = await tryOn(source, "2");
  expect(steps.map(({ depth, line }) => `${depth}:${line}`).join(" ")).toBe(
    "1:2 1:4 2:2 2:3 3:6 3:6 2:3 1:4",
  );
  expect(steps[4].node).toBe(steps[3].node);
  expect(steps[7].edges).not.toEqual(steps[6].edges);
});

test("a crash ends the steps at its line, and a long call keeps its first steps and its whole walk", async () => {
  const crash = await tryOn(example("marks"), "[], False");
  expect(crash.said).toBe("raises ZeroDivisionError: division by zero");
  expect(lines(crash.steps)).toEqual([3, 5, 5]);
  const long = await tryOn("def f(n):\n    while n:\n        n -= 1\n    return n\n", "15_000");
  expect([long.said, long.isCut, long.steps.length, long.traces[0].end]).toEqual([
    "returns 0",
    true,
    2000,
    "returned",
  ]);
});

test.each([
  ["1,, 2", "", /arguments are not valid Python/],
  ["1", "", /did not get as far.*missing 2 required/],
  ["1, 2, three", "", /NameError: name 'three'/],
  ["1, 2, 3", "1 / 0", /set-up failed: ZeroDivisionError/],
])("the mistake in %j or %j is named", async (typed, setUp, message) => {
  await expect(tryOn(example("triangles"), typed, { setUp })).rejects.toThrow(message);
});

test("one test is stepped through, with its fixtures and its verdict", async () => {
  const source = example("tickets");
  const tests = `import pytest
from subject import ticket_price
ticket_price(1)
@pytest.mark.parametrize("age", [10, 70])
def test_price(age): assert ticket_price(age) == 6
def test_nothing(): pass
`;
  const { focal, graph } = analysisOf(source);
  const subject = { sandbox, project: projectOf({ "subject.py": source, "test_it.py": tests }), focal };
  const recording = await recordTest(subject, "test_it.py", "test_price[70]");
  expect(recording.result?.outcome).toBe("failed");
  expect(lines(stepsOf(graph, recording))).toEqual([3, 4, 6, 7, 10, 10]);
  await expect(recordTest(subject, "test_it.py", "test_nothing")).rejects.toThrow(/did not call/);
  await expect(recordTest(subject, "test_it.py", "test_gone")).rejects.toThrow(/no test test_gone/);
});

test("a test is stepped through as it ran, after the same tests and with the same random numbers", async () => {
  const source = "def sign(x):\n    if x > 0:\n        return 1\n    return 0\n";
  const tests = `import random
from subject import sign
seen = []
def test_before(): seen.append(random.random())
def test_it():
    print(seen, random.random())
    assert sign(len(seen))
`;
  const analysis = analysisOf(source);
  const project = projectOf({ "subject.py": source, "test_it.py": tests });
  const run = await runTests(sandbox, project, "test_it.py");
  const [before, verdict] = judge(analysis, run, parse(tests)).tests;
  const recording = await recordTest(
    { sandbox, project, focal: analysis.focal },
    "test_it.py",
    "test_it",
    run,
  );
  expect(recording.result).toMatchObject({ outcome: "passed", output: verdict.test.output });
  expect(wentAnotherWay(analysis.graph, verdict, recording)).toBe(false);
  expect(wentAnotherWay(analysis.graph, before, recording)).toBe(true);
});
