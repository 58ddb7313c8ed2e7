import { expect, it } from "vitest";
import { parse } from "../../../test/core";
import { newWorkspace } from "../schema";
import { withoutOtherDefinitions } from "./narrowing";

function narrowed(texts: Record<string, string>, focal: string): Record<string, string> {
  const files = Object.entries(texts).map(([path, text]) => ({ path, text }));
  const workspace = withoutOtherDefinitions(parse, newWorkspace(files, files[0]?.path ?? "", focal));
  return Object.fromEntries(workspace.files.map(({ path, text }) => [path, text]));
}

const HELPER = "def helper():\n    return 1\n";
const FOCAL = "def focal():\n    return helper()\n";
const OTHER = "def other():\n    return 2\n";

it("leaves out the definitions that the function does not use, with their tests and imports", () => {
  const tests =
    "from m import focal, other\n\n\ndef test_a():\n    assert focal()\n\n\ndef test_b():\n    assert other()\n";
  expect(narrowed({ "m.py": [HELPER, OTHER, FOCAL].join("\n\n"), "test_m.py": tests }, "focal")).toEqual({
    "m.py": [HELPER, FOCAL].join("\n\n"),
    "test_m.py": "from m import focal\n\n\ndef test_a():\n    assert focal()\n",
  });
});

it.each([
  ["top-level code", "TABLE = other()\n", ""],
  [
    "a test of the function",
    "",
    "from m import focal, other\n\n\ndef test_a():\n    assert focal() < other()\n",
  ],
])("keeps a definition that %s uses", (_, more, tests) => {
  expect(narrowed({ "m.py": HELPER + OTHER + FOCAL + more, "test_m.py": tests }, "focal")["m.py"]).toContain(
    OTHER,
  );
});

it("keeps a package's module whole, since its neighbours may import from it", () => {
  const files = { "p/m.py": OTHER + FOCAL, "p/__init__.py": "from .m import other" };
  expect(narrowed(files, "focal")).toEqual(files);
});
