import { expect, test } from "vitest";
import { fixture, parse } from "../../test/core";
import { readDropped } from "../workspace/intake";
import { readSource } from "./text-file";

const bytesOf = (text: string): Uint8Array => new TextEncoder().encode(text);

function notebook(sources: string[], more = {}): Uint8Array {
  const cells = sources.map((source) => ({ cell_type: "code", source: source.split(/(?<=\n)/), ...more }));
  return bytesOf(JSON.stringify({ cells: [{ cell_type: "markdown", source: "# Title" }, ...cells] }));
}

const codeOf = (...sources: string[]): string => readSource({ path: "a.ipynb", bytes: notebook(sources) });

test("a dropped notebook opens as a Python file of its code cells, and names its magics", async () => {
  const intake = await readDropped([
    { path: "Week 1.IPYNB", bytes: bytesOf(fixture("projects/notebook.ipynb")) },
  ]);
  const text = `# Set aside, since only IPython runs them: %matplotlib

# %%
# %matplotlib inline

# %%
def band(x):
    if x > 3:
        return 'hi'
    return 'lo'
`;
  expect(intake).toEqual({ kind: "files", files: [{ path: "Week 1.py", text }], leftOut: [] });
});

test.each([
  ["!pip install 'a (b\nx = 1", "# !pip install 'a (b\nx = 1"],
  ["if x:\r\n    %time f()", "if x:\n    pass  # %time f()"],
  ["names = !ls \\\n  -l\nlen?", "# names = !ls \\\n#   -l\n# len?"],
  ["%%bash\necho $HOME", "# %%bash\n# echo $HOME"],
  ["\n%%time\nx = 1", "# %%time\nx = 1"],
])("IPython's own lines in %j become comments", (cell, code) => {
  const text = codeOf(cell);
  expect(text.split("# %%\n")[1]).toBe(`${code}\n`);
  expect(parse(text).problem).toBeUndefined();
});

test.each(['x = """\n%d items\n!important\n"""', "x = (a\n     %b\n     != 2)", "y = a if b else c  # why?"])(
  "Python that only looks like a magic stays: %j",
  (cell) => expect(codeOf(cell)).toBe(`# %%\n${cell}\n`),
);

test("large outputs do not count against the limit of a file", () => {
  const bytes = notebook(["x = 1"], { outputs: [{ data: { "image/png": "A".repeat(3 * 2 ** 20) } }] });
  expect(readSource({ path: "a.ipynb", bytes })).toBe("# %%\nx = 1\n");
});

test.each([
  ['{"cells": [', /damaged/],
  ['{"worksheets": []}', /format 4/],
  ['{"cells": []}', /no code/],
  ['{"cells": [], "metadata": {"kernelspec": {"language": "R"}}}', /in R, not in Python/],
])("%s is refused with its cause", (text, cause) => {
  expect(() => readSource({ path: "a.ipynb", bytes: bytesOf(text) })).toThrow(cause);
});

test("in a folder, a notebook does not take the place of a Python file of its name", async () => {
  const dropped = ["a.ipynb", "b.ipynb"].map((path) => ({ path, bytes: notebook(["x = 1"]) }));
  const intake = await readDropped([...dropped, { path: "a.py", bytes: bytesOf("mine = 1\n") }]);
  const files = intake.kind === "files" ? intake.files : [];
  expect(files.map(({ path }) => path).sort()).toEqual(["a.ipynb", "a.py", "b.py"]);
  expect(files.find(({ path }) => path === "a.py")?.text).toBe("mine = 1\n");
});
