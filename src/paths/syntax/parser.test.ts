import fc from "fast-check";
import { expect, test } from "vitest";
import { fixture, parse } from "../../../test/core";
import { lineOf, partsOf } from "./source";

const SAMPLES = ["constructs.py", "more_constructs.py", "pasted.py"].map(fixture);
const TYPED = [
  "x",
  " ",
  "    ",
  "\t",
  "\n",
  "\n    ",
  ":",
  "(",
  ")",
  '"',
  '"""',
  "# é😀",
  "\\\n",
  "pass",
  "def g():",
];

const edits = fc.array(
  fc.record({
    where: fc.nat(),
    unit: fc.constantFrom("character", "line"),
    removed: fc.nat(3),
    typed: fc.constantFrom("", ...TYPED),
    undone: fc.boolean(),
  }),
  { minLength: 5, maxLength: 12 },
);

function edited({ text, lineStarts }, { where, unit, removed, typed }) {
  const line = where % lineStarts.length;
  const start = unit === "line" ? lineStarts[line] : where % text.length;
  const end = unit === "line" ? (lineStarts[line + removed] ?? text.length) : start + removed;
  return text.slice(0, start) + typed + text.slice(end);
}

/** Each version of a sample under a series of edits, parsed from the one before. */
function* versions(sample, steps) {
  let module = parse(sample);
  for (const step of steps) {
    const before = module;
    module = parse(edited(module, step), module);
    yield module;
    if (!step.undone && !module.root.hasError) continue;
    module = parse(before.text, module);
    yield module;
  }
}

function forEachVersion(check) {
  const property = fc.property(fc.constantFrom(...SAMPLES), edits, (sample, steps) => {
    for (const module of versions(sample, steps)) check(module);
  });
  fc.assert(property, { seed: 8, numRuns: 20 });
}

function outline({ root, functions, problem }) {
  if (root.hasError) return "broken";
  const spans = root.descendantsOfType("block").map(({ startIndex, endIndex }) => [startIndex, endIndex]);
  return { tree: root.toString(), spans, problem, functions: functions.map(({ node, ...rest }) => rest) };
}

test("parsing only the change gives what parsing the whole gives", { tags: "slow" }, () => {
  forEachVersion((module) => expect(outline(module)).toEqual(outline(parse(module.text))));
});

test("looking up keywords and colons finds what a walk of the tree finds", () => {
  let empties = 0;
  forEachVersion((module) => {
    const { root, functions, problem } = module;
    const walked = root.descendantsOfType("function_definition");
    expect(functions.map(({ node }) => node.id)).toEqual(walked.map(({ id }) => id));
    if (root.hasError) return;
    const empty = root.descendantsOfType("block").find((block) => partsOf(block).length === 0);
    expect(problem?.line).toBe(empty && lineOf(module, empty.parent));
    if (empty) empties++;
  });
  expect(empties).toBeGreaterThan(3);
});

test("an earlier version can still be read after the next is parsed", () => {
  const first = parse("def f():\n    return 1\n");
  parse("# a comment\ndef f():\n    return 22\n", first);
  expect(first.functions[0]?.node.text).toBe("def f():\n    return 1");
});

test("runs of lines that take the parser quadratic time are refused", () => {
  const problemAfter = (lines: string) => parse(`${lines}x = 1\n`).problem;
  expect(problemAfter("\\\n".repeat(101))).toMatchObject({ line: 101, isExcess: true });
  expect(problemAfter(`${"# a\n".repeat(2000)}\\\n`.repeat(2))).toMatchObject({ line: 3002, isExcess: true });
  expect(problemAfter("y = \\\n\\\n1\n".repeat(101))).toBeUndefined();
});
