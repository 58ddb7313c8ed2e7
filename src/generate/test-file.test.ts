import { expect, it } from "vitest";
import { parse, projectOf } from "../../test/core";
import { dropGenerated, dropOrphans, type Generated, replaceGenerated } from "./test-file";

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

it("drops generated tests with their imports, but not edited ones", () => {
  const both = write(write("", "f", 1), "g", 2).replace("== 2", "== 9");
  const text = dropGenerated(parse, project, both, () => true);
  expect(text).toContain("from m import g\n");
  expect(text.match(/assert .*/g)).toEqual(["assert g() == 9"]);
});

it("drops the tests of a function that is gone, and not of one in another file", () => {
  const both = write(write("", "f", 1), "g", 2);
  const files = projectOf({ "n.py": "def h(): ...", "m.py": "def g(): ...", "other.py": "def f(): ..." });
  const { text, gone } = dropOrphans(parse, files, both, parse("def h(): ..."));
  expect([gone, text.match(/assert .*/g)]).toEqual([["f"], ["assert g() == 2"]]);
});
