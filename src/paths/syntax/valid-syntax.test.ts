import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { compare } from "../../../bench/reading/compare";
import { analysisOf, parse, runOn, sandbox } from "../../../test/core";
import { inFolder, nativePython } from "../../../test/native";
import { tryAnalysis } from "../analysis";
import { mutantsOf } from "../mutation/mutants";
import { describePath } from "../path";
import { judge } from "../run/verdicts";
import { findFunction } from "./functions";
import type { PythonModule } from "./parser";

/** In a case, ⏎ is a line break and → is the margin of the statement. */
function inMethod(line: string): string {
  const code = line.replaceAll("⏎", "\n").replaceAll("→", " ".repeat(8));
  return `class A:\n    async def f(a, b):\n        ${code}\n        if a:\n            pass\n\n    def after(self):\n        return 1\n\ndef last(): pass\n`;
}

const CASE_FILES = readdirSync("grammars/cases");
const casesIn = (file: string) =>
  readFileSync(`grammars/cases/${file}`, "utf8").trimEnd().split("\n").map(inMethod);
const SAMPLES = CASE_FILES.flatMap(casesIn);

test.each(CASE_FILES.filter((file) => file !== "other.txt"))(
  "some case of %s still needs the mask",
  (file) => {
    const isMisread = ({ root, bases }: PythonModule) => `${bases.plain.tree.rootNode}` !== `${root}`;
    expect(casesIn(file).some((text) => isMisread(parse(text)))).toBe(true);
  },
);

const outerNames = (text: string) =>
  parse(text).functions.flatMap(({ name, nested }) => (nested ? [] : name));

test("valid syntax that the grammar gets wrong loses no function", async () => {
  expect(await sandbox.request("check", { text: SAMPLES.join("") })).toEqual({ problem: null });
  for (const text of SAMPLES) {
    expect(parse(text).problem, text).toBeUndefined();
    expect(outerNames(text), text).toEqual(["A.f", "A.after", "last"]);
  }
});

test.skipIf(!nativePython)("its statements and operands are those that ast finds", async () => {
  const files = Object.fromEntries(SAMPLES.map((text, index) => [`${index}.py`, text]));
  const printed = await inFolder(files, (folder) =>
    execFileSync(nativePython, ["bench/reading/outline.py", folder], { encoding: "utf8" }),
  );
  const outlines = printed
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(outlines).toHaveLength(SAMPLES.length);
  for (const outline of outlines)
    expect(compare(parse(outline.text), outline), outline.text).toEqual({ differences: [], refusals: [] });
});

test("its mutants are valid too", async () => {
  const texts = SAMPLES.map((text) => parse(text)).flatMap((module) =>
    mutantsOf(module, module.functions[0]).map(({ text }) => text),
  );
  expect(await sandbox.request("check", { text: texts.join("") })).toEqual({ problem: null });
});

test("a format specifier that starts with = defines nothing, and has no mutants", () => {
  const text = 'def pad(a: int):\n    s = f"{a:=5}"\n    if a == 7:\n        return s\n';
  const { module, focal, requirements } = analysisOf(text, "pad", { criterion: "all-defs" });
  const definitions = requirements.filter(({ detail }) => detail.variable === "a");
  expect(definitions.map(({ detail }) => detail.definition.line)).toEqual([1]);
  expect(
    mutantsOf(module, focal)
      .filter(({ line }) => line === 2)
      .map(({ after }) => after),
  ).toEqual(['s = ""']);
});

test("a call is traced through masked code, from a test file that needs the mask too", async () => {
  const source =
    'def f(a: list[int] or None):\n    s = *(a or ["-"]), f"{1:=^3}"\n    return *[len(s)], s[-1]\n';
  const tests =
    'from subject import f\nROW = *[2], "=1="\ndef test_f():\n    """Path 1: a -> *[len(s)], s[-1]"""\n    assert f(None) == ROW\n';
  const analysis = analysisOf(source, "f", { split: true });
  expect(analysis.paths.map(describePath)).toEqual(["a -> *[len(s)], s[-1]", "not (a) -> *[len(s)], s[-1]"]);
  const [verdict] = judge(analysis, await runOn(source, tests), parse(tests)).tests;
  expect([verdict.test.outcome, verdict.followed, verdict.stray?.meantFor.id]).toEqual(["passed", [2], 1]);
});

test.each([
  "s = a ?? [b] ?",
  'return ? "x", *',
  "if a ?? b:⏎→    pass⏎→elif a ? b ? a:⏎→    pass⏎→else: pass",
  "for a ? b in b: pass",
  "try: pass⏎→except ?? A as e:⏎→    pass",
  "with a ?? b:⏎→    pass",
  "match a ?? b:⏎→    case ? 1 ??: pass",
])("the unknown syntax in %j costs only its own function", (line) => {
  const module = parse(inMethod(line));
  const attempts = module.functions.map((focal) => tryAnalysis(module, focal, { criterion: "minimal" }));
  expect(attempts.map((each) => each.focal?.name ?? each)).toEqual([
    expect.stringMatching(/^A\.f could not be read: line [34] /),
    "A.after",
    "last",
  ]);
});

test("unknown syntax in a header or between functions moves none of them", () => {
  const text =
    "X = ? [1], ?\nclass A(? B ?):\n    def f(a ?? b) ? c:\n        pass\n    Y = 1 ?? 2\n    def g(): pass\ndef h(): pass\n";
  const found = parse(text).functions.map(({ name, node }) => [name, node.hasError]);
  expect(found).toEqual([
    ["A.f", true],
    ["A.g", false],
    ["h", false],
  ]);
});

const OVERLOADS = "@overload\ndef f(a: int): ...\n@typing.overload\ndef f(a: None): ...\ndef f(a): pass\n";

test.each([
  [OVERLOADS, "f#1 f#2 f"],
  ["from typing import overload as o\n@o\ndef f(): ...\nif x:\n def f(): pass\n", "f#1 f"],
  ["@overload\ndef f(): ...\n@overload\ndef f(): ...\n", "f f#2"],
  ["if TYPE_CHECKING:\n def f(): ...\nelse:\n def f(): pass\n", "f#1 f"],
  ["def f(): pass\nif t.TYPE_CHECKING:\n def f(): ...\n", "f f#2"],
  ["def f(): pass\ndef f(): pass\n", "f#1 f"],
  ["class A:\n def f(): pass\nclass A:\n def f(): pass\n", "A.f#1 A.f"],
  ["if x:\n def f(): pass\nelse:\n def f(): pass\n", "f f#2"],
  ["class A:\n @property\n def x(s): pass\n @x.setter\n def x(s, v): pass\n", "A.x A.x#2"],
  [
    "@singledispatch\ndef f(a): pass\n@f.register\ndef _(a): pass\n@f.register(str)\ndef _(a): pass\n",
    "f _ _#2",
  ],
])("in %j the plain name is the implementation's", (text, names) => {
  expect(parse(text).functions.map(({ name }) => name)).toEqual(names.split(" "));
});

test("a numbered name that was stored still finds its function", () => {
  const { functions } = parse(OVERLOADS);
  expect(["f", "f#1", "f#2", "f#3", "f#4"].map((name) => findFunction(functions, name)?.line)).toEqual([
    5,
    2,
    4,
    5,
    undefined,
  ]);
});
