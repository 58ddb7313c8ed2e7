import { expect, it } from "vitest";
import { analysisOf, parse } from "../../test/core";
import { at } from "../paths/graph/types";
import { codeOf, readReply } from "./reply";

const SOURCE = "def f(x):\n    return x\n";
const NAME = "test_f_path_1";
const TEST = `def ${NAME}():\n    assert f(1) == 1`;
const { focal, paths } = analysisOf(SOURCE);

function read(code: string, moduleName = "m"): { sources: string[]; imports: string[] } {
  const parts = readReply(parse, code, { module: parse(SOURCE), moduleName, focal }, at(paths, 0));
  return {
    sources: parts.map(({ names, write }) => write(at(names, 0)).replace(/\n +"""Path 1.*/, "")),
    imports: parts.flatMap(({ imports }) => imports),
  };
}

it.each([
  ["a fence amid prose", `Sure!\n\`\`\`python\n${TEST}\n\`\`\`\nThat is it.`],
  ["a fence that is never closed", `\`\`\`py\n${TEST}`],
  ["the second of two fences", `\`\`\`\n${SOURCE}\`\`\`\n\`\`\`\n${TEST}\n\`\`\``],
  ["a reply that reasons first", `<think>\n\`\`\`\ndef test_no(): pass\n\`\`\`\n</think>\n${TEST}`],
  ["paragraphs of prose with no fence", `Sure.\n\nHere is the test:\n${TEST}`],
  ["a reply that only continues the stub", "    assert f(1) == 1"],
])("finds the code in %s", (_, reply) => {
  expect(codeOf(reply, NAME)).toBe(TEST);
});

it.each([
  ["a wrong import", `from your_module import f\n${TEST}`],
  ["a wrong import in the test", TEST.replace("\n", "\n    from nowhere import f\n")],
  ["a copy of the function", SOURCE + TEST],
  ["another name and docstring", 'def test_it():\n    """Mine."""\n    assert f(1) == 1'],
  ["a test on one line", "def test_it(): assert f(1) == 1"],
])("tests the real function despite %s", (_, code) => {
  expect(read(code)).toEqual({ sources: [TEST], imports: ["from m import f"] });
});

it("keeps comments, and statements that share a line, once", () => {
  const code = `def ${NAME}():\n    # Arrange\n    a = 1; b = 2\n    assert f(a) < b`;
  expect(read(code).sources).toEqual([code]);
});

it("brings the helpers that the test uses, theirs too, and only the imports needed", () => {
  const helpers = ["BASE = math.pi", "def make():\n    return BASE"];
  const code = ["import math, os", ...helpers, "UNUSED = 1", TEST.replace("f(1)", "f(make())")].join("\n");
  const { sources, imports } = read(code);
  expect(sources.slice(0, -1)).toEqual(helpers);
  expect(imports).toEqual(["import math", "from m import f"]);
});

it("imports a file whose name is no identifier", () => {
  expect(read(TEST, "my-file").imports).toEqual([
    "import importlib",
    'f = importlib.import_module("my-file").f',
  ]);
});

it("finds no test in a stub that came back empty", () => {
  expect(read(`def ${NAME}():\n    """Testcase"""`).sources).toEqual([]);
});
