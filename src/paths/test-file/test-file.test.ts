import { expect, it } from "vitest";
import { parse, projectOf } from "../../../test/core";
import { carryOver } from "./carry-over";
import { guardImports } from "./guards";
import { type Generated, generatedIn, replaceGenerated, revise } from "./test-file";

const project = projectOf({ "m.py": "" });

function generated(focal: string, value: number): Generated {
  return {
    names: [`test_${focal}`],
    claim: "Path 1",
    imports: [`from m import ${focal}`],
    write: (name) => `def ${name}():\n    """Path 1"""\n    assert ${focal}() == ${value}`,
  };
}

const write = (text: string, focal: string, value: number): string =>
  replaceGenerated(parse, project, text, focal, [generated(focal, value)]);

it("replaces a function's untouched tests, and no other function's", () => {
  const text = write(write(write("", "f", 1), "g", 2), "f", 3);
  expect(text.match(/assert .*/g)).toEqual(["assert g() == 2", "assert f() == 3"]);
  expect(write(text, "f", 3)).toBe(text);
});

it.each([
  ["a changed value", "== 1", "== 7"],
  ["a comment above it", "def test_f", "# Checked against the tariff.\ndef test_f"],
  ["a comment at its end", "== 1", "== 1\n    # More to come."],
  ["a decorator", "def test_f", "@slow\ndef test_f"],
])("keeps a test with %s, and writes no second one for its path", (_, from, to) => {
  const text = write(write("", "f", 1).replace(from, to), "f", 2);
  expect(text).toContain(to);
  expect(text).not.toContain("== 2");
});

it("keeps a person's test that has the name it wanted, even below the checksums", () => {
  const mine = "def test_g():\n    assert True";
  const text = write(`${write("", "f", 1)}\n${mine}\n`, "g", 2);
  expect(text).toContain(mine);
  expect(text).toContain("def test_g_2():");
});

it("takes every test for a person's once the checksums are deleted", () => {
  expect(write(write("", "f", 1).replace(/^#.*/gm, ""), "f", 2)).toContain("== 1");
});

const sumsIn = (text: string): string[] => generatedIn(parse, text).map(({ sum }) => sum);
const without = (text: string, remove: string[]): string => revise(parse, project, text, { remove });
const adding = (text: string, ...tests: Generated[]): string =>
  revise(parse, project, text, { add: tests.map((test) => ({ tag: "f", test })) });

it("removes generated tests with their imports, but not edited ones", () => {
  const both = write(write("", "f", 1), "g", 2);
  const text = without(both.replace("== 2", "== 9"), sumsIn(both));
  expect(text).toContain("from m import g\n");
  expect(text.match(/assert .*/g)).toEqual(["assert g() == 9"]);
});

it("leaves the user's import, though only a test that goes used it", () => {
  const text = adding("import math\n", {
    ...generated("f", 1),
    imports: ["import math"],
    write: (name) => `def ${name}():\n    assert math.pi`,
  });
  expect(without(text, sumsIn(text))).toBe("import math\n");
});

it("puts a replacement where the old test stood", () => {
  const both = write(write("", "f", 1), "g", 2);
  const add = [{ tag: "f", test: generated("f", 3), replaces: sumsIn(both)[0] }];
  expect(revise(parse, project, both, { add }).match(/assert .*/g)).toEqual([
    "assert f() == 3",
    "assert g() == 2",
  ]);
});

it.each(["# pathwise: todo", 'TEXT = """\n# pathwise: f 0abcdef\n"""'])(
  "does not take %j for checksums",
  (mine) => {
    expect(write(`${mine}\n`, "f", 1)).toContain(mine);
  },
);

it.each(["assert f().from == 1", "assert Stage.in-progress", "assert f(", "class = 1"])(
  "leaves out a test with %j, and keeps the one that it would replace",
  (line) => {
    const text = write("", "f", 1);
    const test = { ...generated("f", 2), write: (name: string) => `def ${name}():\n    ${line}` };
    expect(revise(parse, project, text, { add: [{ tag: "f", test, replaces: sumsIn(text)[0] }] })).toBe(text);
  },
);

it("writes a shared fixture once, above the tests, and keeps it while any test names it", () => {
  const fixture = "@pytest.fixture\ndef scratch(tmp_path):\n    os.chdir(tmp_path)";
  const using = (value: number): Generated => ({
    names: [`test_${value}`],
    imports: ["import os", "import pytest", fixture],
    write: (name) => `def ${name}(scratch):\n    assert ${value}`,
  });
  const text = adding(adding(write("", "g", 1), using(1)), using(2));
  expect(text.match(/(?<=^def )\w+/gm)).toEqual(["scratch", "test_g", "test_1", "test_2"]);
  expect(without(text, sumsIn(text).slice(1, 2))).toContain(fixture);
  expect(without(text, sumsIn(text).slice(1))).toBe(write("", "g", 1));
  const mine = `${text}\n\n@pytest.mark.usefixtures("scratch")\ndef test_mine():\n    pass\n`;
  expect(without(mine, sumsIn(text))).toContain(fixture);
});

it("guards the import of a name that is gone, until it is back or unused", () => {
  const both = write(write("", "f", 1), "g", 2);
  const guard = (text: string, source: string) => guardImports(parse, projectOf({ "m.py": source }), text);
  const guarded = guard(both, "def g(): ...");
  expect(guarded).toMatch(/from m import g\n\ntry:\n +from m import f\nexcept ImportError:/);
  expect(sumsIn(guarded)).toEqual(sumsIn(both));
  expect(guard(guarded, "def g(): ...")).toBe(guarded);
  expect(guard(guarded, "for f in []: ...\ndef g(): ...")).toBe(both);
  expect(guard(without(guarded, sumsIn(both).slice(0, 1)), "def g(): ...")).toBe(write("", "g", 2));
});

it("carries new tests over to a file that was typed in, and moves none of its lines", () => {
  const base = write("", "f", 1);
  const typed = "def test_g():\n    assert 1\n    ";
  const edited = base.replace("== 1", "== 5") + typed;
  const text = carryOver(parse, project, { base, generated: write(base, "g", 2), edited });
  expect(text.match(/(def|assert) .*/g)).toEqual([
    ...["def test_f():", "assert f() == 5", "def test_g_2():", "assert g() == 2"],
    ...["def test_g():", "assert 1"],
  ]);
  expect(text.endsWith(typed)).toBe(true);
});
