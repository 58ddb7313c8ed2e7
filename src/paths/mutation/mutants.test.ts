import { expect, test } from "vitest";
import { fixture, parse, sandbox } from "../../../test/core";
import { type Mutant, mutantsOf } from "./mutants";

function mutantsIn(text: string): Mutant[] {
  const module = parse(text);
  return module.functions.flatMap((focal) => mutantsOf(module, focal));
}

const inFunction = (body: string) => `def f(a, b):\n${body.replace(/^/gm, "    ")}\n`;

test.each([
  ["c = a < b", ["c = a <= b", "c = a >= b"]],
  ["c = a == b is not a", ["c = a != b is not a", "c = a == b is a"]],
  ["c = a not in b", ["c = a in b"]],
  ["c = a * b % a", ["c = a / b % a", "c = a * b // a"]],
  ["a -= b", ["pass", "a += b"]],
  ["c = not a or -b", ["c = a or -b", "c = not a and -b", "c = not a or b"]],
  ["c = a if b else None", ["c = a if not b else None"]],
  ["c = [x for x in a if x]", ["c = [x for x in a if not x]"]],
  ["while c := a(): break", ["while not (c := a()): break", "while c := a(): continue"]],
  ["c = 0xF, 1_000", ["c = 0x10, 1_000", "c = 0xe, 1_000", "c = 0xF, 1001", "c = 0xF, 999"]],
  ["c = 0 ** a", ["c = 1 ** a", "c = (-1) ** a", "c = 0 * a"]],
  ["c = 0.1, 2j, 1e400, True", ["c = 1.1, 2j, 1e400, True", "c = 0.1, 2j, 1e400, False"]],
  [`c = b'a' b'b', ''`, [`c = b"", ''`, `c = b'a' b'b', "x"`]],
  ["c = a + '!'", ['c = a + ""']],
  ["return min(a)", ["return None", "return max(a)"]],
  ["c = a\nc = b\na = b\na.x = b\nb()", ["pass", "pass", "pass", "pass"]],
  ["raise ValueError('no', 1)", ["pass"]],
  ["assert a == b, 'why'", ["assert a != b, 'why'"]],
  ["for c in a: return\nreturn", ["for c in a: pass"]],
  [`"""Doc."""\nlogger.info("%d", 1)\nc: Literal[1] = a\nyield\ndef g(x=1): ...`, []],
  ["match a:\n    case 1 | 'x' if b: ...", ["case 1 | 'x' if not b: ..."]],
])("%j", (body, expected) => {
  expect(mutantsIn(inFunction(body)).map(({ after }) => after)).toEqual(expected);
});

test("a mutant says what changed, and where", () => {
  expect(mutantsIn(inFunction("c = (a\n     + b)  # sum"))).toEqual([
    {
      key: "arithmetic:+ b):- b)",
      line: 3,
      lines: "         - b)  # sum",
      endLine: 3,
      description: "`+` becomes `-`",
      before: "+ b)  # sum",
      after: "- b)  # sum",
      margins: [0, 10],
      text: inFunction("c = (a\n     - b)  # sum"),
    },
  ]);
});

test("keys are unique, and outlast an edit to other lines", () => {
  const body = "a.x = a < b\na.x = a < b";
  const keys = mutantsIn(inFunction(body)).map(({ key }) => key);
  expect(keys).toContain("compare:a.x = a < b:a.x = a <= b#2");
  expect(new Set(keys).size).toBe(6);
  const moved = mutantsIn(`import os\n\n${inFunction(`c = 1\n${body}`)}`);
  expect(moved.slice(2).map(({ key }) => key)).toEqual(keys);
});

const CRAMPED = `async def f(a, b):
    if(a)<(b)and-a or not(b):return-a
    c = 1if a else"x"if(b)else 0 .real
    c = [a for a in b if(a)],(a)in(b),not"a",await 0, f"{a!r:>{b+1}} {a<b} {'x'}"
    def g():
        nonlocal d
        d = 1
    d = 0
    del d
    if (a  # why
  and b): return(yield_)
`;

test("every mutant is valid Python, and differs from the source and the other mutants", async () => {
  const files = ["constructs.py", "more_constructs.py", "hard_inputs.py"].map(fixture);
  const functions = files.flatMap((text) => parse(text).root.children.map((statement) => statement.text));
  let count = 0;
  for (const text of [CRAMPED, ...functions]) {
    const texts = mutantsIn(text).map((mutant) => mutant.text);
    expect(new Set([text, ...texts]).size).toBe(texts.length + 1);
    expect(await sandbox.request("check", { text: texts.join("\n") }), text).toEqual({ problem: null });
    count += texts.length;
  }
  expect(count).toBeGreaterThan(500);
});
