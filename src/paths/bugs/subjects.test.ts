import { expect, test } from "vitest";
import { analysisOf, parse, projectOf } from "../../../test/core";
import { isInternal, unexportedNames } from "./subjects";

const SOURCE = `class Field:
    def parse(self, text): return join([text])
def join(words): return join(words[1:])
def _pad(text): return text
def explain(text): return _pad(Field().parse(text))
def again(n): return again(n - 1)
if __name__ == "__main__":
    explain("")
`;

test.each([
  ["a lone file", "cron.py", "", undefined, ["_pad"]],
  ["a lone file with __all__", "cron.py", '__all__ = ["join"]\n', undefined, ["Field.parse", "_pad"]],
  ["a package's module", "pkg/cron.py", "", "", ["Field.parse", "join", "_pad"]],
  [
    "a module that the package takes names from",
    "pkg/cron.py",
    "",
    "from .cron import Field",
    ["join", "_pad"],
  ],
  ["a module that the package takes all from", "pkg/cron.py", "", "from .cron import *", ["_pad"]],
  [
    "a module with __all__",
    "pkg/cron.py",
    '__all__ = ["join"]\n',
    "from .cron import *",
    ["Field.parse", "_pad"],
  ],
  ["the package itself", "pkg/__init__.py", "", undefined, ["_pad"]],
])("the helpers of %s are left to their callers", (_, path, heading, init, helpers) => {
  const text = heading + SOURCE;
  const project = projectOf({ [path]: text, ...(init === undefined ? {} : { "pkg/__init__.py": init }) });
  const module = parse(text);
  const unexported = unexportedNames(project, module);
  const names = module.functions.map(({ name }) => name);
  expect(names.filter((name) => isInternal(analysisOf(text, name), unexported))).toEqual(helpers);
});

test("a private function that another file of the package uses is left to that file", () => {
  const text = "def _scale(values): return values\ndef _unused(values): return values\n";
  const project = projectOf({
    "pkg/rows.py": text,
    "pkg/__init__.py": "",
    "pkg/draw.py": "from .rows import _scale",
  });
  const unexported = unexportedNames(project, parse(text));
  expect(["_scale", "_unused"].map((name) => isInternal(analysisOf(text, name), unexported))).toEqual([
    true,
    false,
  ]);
});
