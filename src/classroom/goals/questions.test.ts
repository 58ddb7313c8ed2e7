import fc from "fast-check";
import { expect, test } from "vitest";
import { exerciseWith } from "../../../test/classroom";
import { parse } from "../../../test/core";
import { goalsOf, marked } from "../../../test/course";
import { analyseEdges } from "../../paths/analysis";
import { readPredicate } from "../../paths/bare/predicate";
import { CRITERION_FAMILIES } from "../../paths/criteria/names";
import { aimsOf, rowsMeeting, spellValues } from "../../paths/requirements/logic";
import { forStudents } from "../../workspace/exercises/students-copy";
import { markRows } from "../marking/truth-rows";
import type { Answer } from "../task";

const markOf = async (goal: object, answer: Answer, change = {}) =>
  (await marked(exerciseWith({ goals: goalsOf(goal), ...change }), { answers: [answer] })).marks[0];

const SEVERAL = {
  kind: "several",
  question: "Which?",
  options: [
    { text: "a", isRight: true },
    { text: "b", isRight: true },
    { text: "c", isRight: true },
    { text: "d", hint: "Not d." },
  ],
};
const INPUT = {
  kind: "input",
  question: "A merit?",
  condition: 'result == "merit" and mark < 75',
  example: "74",
};
const NUMBER = { kind: "number", question: "How much?", answer: "0.75", tolerance: "0.01" };

test.each([
  [["a", "b", "c"], 1],
  [["a", "b"], 2 / 3],
  [["a", "b", "c", "d"], 0],
])("ticking %o", async (ticked, share) => {
  expect((await markOf(SEVERAL, ticked)).share).toBe(share);
});

test.each([
  ...["0.75", ".75", "0,75", "3/4", "75%", "6 / 8 = 0.75", "０.７６", "7.4e-1"].map((typed) => [
    typed,
    "Right.",
  ]),
  ...["0.77", "75", "-0.75"].map((typed) => [typed, "Not right."]),
  ...["most", "0x1", "1/2/3"].map((typed) => [typed, "Not a number."]),
])("the number %s", async (typed, summary) => {
  expect((await markOf(NUMBER, typed)).summary).toBe(summary);
});

test.each([
  ...["70", "grade(71)", "mark=72", "(73)", "70  # why"].map((typed) => [typed, undefined]),
  ["69", expect.stringMatching(/It returns ['"]pass['"]/)],
  ["“70”", "It raises TypeError."],
  ["70, 1", expect.stringContaining("does not fit grade(mark: int)")],
  ['__import__("os").getpid() * 0 + 70', expect.stringContaining("cannot be read")],
  ["70) + grade(70", expect.stringContaining("cannot be read")],
])("the input %s", async (typed, hint) => {
  expect(await markOf(INPUT, typed)).toMatchObject(hint ? { share: 0, hint } : { share: 1 });
});

test("a graded link has no answer, and a practice link all but the guide to free text", () => {
  const goals = goalsOf(
    SEVERAL,
    INPUT,
    NUMBER,
    {
      kind: "choice",
      question: "Is it?",
      options: [{ text: "Yes", hint: "It is not." }, { text: "No" }],
      right: 1,
    },
    { kind: "short", question: "Who?", accepted: ["McCabe"] },
    { kind: "infeasible", criterion: "all", keys: ["path 0-1-2"] },
    { kind: "essay", question: "Why?", guide: "Boundaries" },
  );
  const secrets = [
    "isRight",
    "Not d.",
    "mark < 75",
    '"74"',
    "0.75",
    "It is not.",
    '"right":1',
    "McCabe",
    "path 0-1-2",
    "Boundaries",
  ];
  const held = (isPractice: boolean) => {
    const { tasks } = forStudents(parse, { ...exerciseWith({ goals }), isPractice }).exercise;
    return secrets.filter((each) => JSON.stringify(tasks[0].goals).includes(each));
  };
  expect(held(false)).toEqual([]);
  expect(held(true)).toEqual(secrets.slice(0, -1));
});

const waysOf = (text: string, criterion: (typeof CRITERION_FAMILIES.Logic)[number], aim: number) => {
  const { rows } = readPredicate(text);
  return aimsOf(criterion, rows)
    [aim].ways.map((way) => way.map((row) => rows.indexOf(row) + 1).join("-"))
    .join(" ");
};

test("the active-clause criteria differ as the textbook says", () => {
  expect(waysOf("a ∧ (b ∨ c)", "racc", 0)).toBe("1-5 2-6 3-7");
  expect(waysOf("a && (b || c)", "cacc", 0)).toBe("1-5 1-6 1-7 2-5 2-6 2-7 3-5 3-6 3-7");
  // TT and FF meet GACC, though the predicate is true in both.
  expect([0, 1].map((aim) => waysOf("a <-> b", "gacc", aim))).toEqual(["1 2", "3 4"]);
  expect(waysOf("a <-> b", "cacc", 0)).toBe("1-3 2-4");
  expect(waysOf("a and b or a and not b", "racc", 1)).toBe("");
});

test.each([
  ["p = x > 0 -> f(x, y) != 1 xor !done", ["x > 0", "f(x, y) != 1", "done"], "TFFTTTTT"],
  ["not order or android", ["order", "android"], "TFTT"],
])("the predicate %s is read", (text, clauses, outcomes) => {
  const read = readPredicate(text);
  expect([read.clauses, spellValues(read.rows.map(({ outcome }) => outcome))]).toEqual([clauses, outcomes]);
});

test.each(["a and", "(a or b", "a) or b", "", "a|b|c|d|e|f|g"])("the predicate %j is refused", (text) => {
  expect(() => readPredicate(text)).toThrow(/^The predicate/);
});

test("the rows that are suggested earn full marks, and each criterion implies the weaker ones", () => {
  const { formula } = fc.letrec((tie) => ({
    formula: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom("a", "b", "c", "d", "not a"),
      fc
        .tuple(tie("formula"), fc.constantFrom("and", "or", "xor", "->"), tie("formula"))
        .map((parts) => `(${parts.join(" ")})`),
    ),
  }));
  fc.assert(
    fc.property(
      formula as fc.Arbitrary<string>,
      fc.constantFrom(...CRITERION_FAMILIES.Logic),
      (predicate, logic) => {
        const { rows } = readPredicate(predicate);
        const feasible = (name: typeof logic) => aimsOf(name, rows).filter(({ ways }) => ways.length > 0);
        const chosen = rowsMeeting(feasible(logic));
        expect(
          markRows({ predicate, logic }, chosen.map(({ values }) => spellValues(values)).join("\n")).share,
        ).toBe(1);
        const weaker = ({ combinatorial: "racc", racc: "cacc", cacc: "gacc" } as const)[logic as "racc"];
        for (const { ways } of weaker ? feasible(weaker) : [])
          expect(ways.some((way) => way.every((row) => chosen.includes(row)))).toBe(true);
      },
    ),
    { seed: 3, numRuns: 300 },
  );
});

test.each([
  ["TT\nTF\nFT", 1],
  ["1, 2, 3", 1],
  ["11 10 01", 1],
  ["(true, true), (true, false), (false, true)", 1],
  ["1. b = T, a = T\n2. b = F, a = T\n3. b = T, a = F", 1],
  ["TT\nTF", 0.5],
  ["TT TF FT FF", 0.5],
])("the rows %j", (answer, share) => {
  expect(markRows({ predicate: "a and b", logic: "racc" }, answer).share).toBe(share);
});

const BOOK = `N = { 1, 2, 3, 4 }\nN₀ = { 1 }\nNf = { 4 }\nE = { (2, 3), (3, 2),\n  (1, 2), (2, 4) }\ndef(1) = def(3) = use(3) = use(4) = { x }\n`;

test("a textbook's sets give the graph, on which data flow can be set", async () => {
  const onBook = { source: "book.edges", files: [{ path: "book.edges", text: BOOK }] };
  expect(
    await markOf({ kind: "list", criterion: "all-du-paths" }, "1 2 3\n1 2 4\n3 2 3\n3 2 4", onBook),
  ).toMatchObject({ share: 1 });
  expect(await markOf({ kind: "tour", criterion: "all-defs" }, "1 2 3 2 4", onBook)).toMatchObject({
    share: 1,
  });
  expect(await markOf({ kind: "tour", criterion: "all-uses" }, "1 2 3 2 3 2 4", onBook)).toMatchObject({
    share: 0.75,
    hint: "No path of yours tours x from node 1 to node 4.",
  });
});

test.each([
  ["Nf = { 4 }", "Nf = { 2, 4 }", /“2” has one/],
  ["{ 1 }", "{ 1, 2 }", /N0 must be one node/],
  ["3, 4 }", "3 }", /“4”, which N lacks/],
])("sets that do not fit the edges are refused: %#", (before, after, message) => {
  expect(() => analyseEdges(BOOK.replace(before, after), "edge")).toThrow(message);
});
