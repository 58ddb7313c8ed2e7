import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fixture, runOn } from "../../../test/core";
import { inFolder, NO_NATIVE_PYTHON, nativePython, runNative } from "../../../test/native";
import { randomModule } from "../../../test/programs";

if (!nativePython) console.warn(NO_NATIVE_PYTHON);

const callingAll = (values: string) => `import inspect, pytest, subject

@pytest.mark.parametrize("x", ${values})
def test_all(x):
    for name, function in list(vars(subject).items()):
        if inspect.isfunction(function):
            subject.choices = iter([(x * n * n + n) % 8 for n in range(30)])
            try:
                function(*[x] * function.__code__.co_argcount)
            except Exception:
                pass
`;

const ODDITIES = `import typing
class Box:
    @property
    def size(self):
        return 1 if self else 2
    @size.setter
    def size(self, value):
        if value: self.value = value
def outer(x):
    def inner():
        if x:
            return 1
    while (x :=
           x - 1) > 0:
        Box().size = x
    if typing.TYPE_CHECKING:
        print("never")
    if x < -5:  # pragma: no cover
        return None
    return [y for y in range(x) if y] or any(inner() for _ in "ab")
def one_liner(x): return x and 1
`;

test.skipIf(!nativePython).each([
  ["constructs, partly covered", fixture("constructs.py"), callingAll("[1]")],
  ["constructs, mostly covered", fixture("constructs.py"), callingAll("range(5)")],
  ["hard inputs", fixture("hard_inputs.py"), callingAll("[1, 2]")],
  ["random programs", randomModule(4, 60), callingAll("range(4)")],
  ["properties, nested functions and pragmas", ODDITIES, callingAll("[3]")],
  ["one-line bodies, long headers and constant tests", fixture("awkward_lines.py"), callingAll("[0, 3]")],
  ["a file that is never imported", ODDITIES, "def test_nothing(): pass"],
])("figures equal those of native coverage.py: %s", async (_, source, tests) => {
  const { coverage } = await runOn(source, tests);
  const native = await inFolder({ "subject.py": source, "test_subject.py": tests }, (folder) => {
    expect(runNative(folder, ["coverage", "run", "--branch", "--source=.", "-m", "pytest"]).status).toBe(0);
    runNative(folder, ["coverage", "json"]);
    return JSON.parse(readFileSync(join(folder, "coverage.json"), "utf8")).files["subject.py"];
  });
  const figuresOf = ({ summary }) => ({
    lines: { covered: summary.covered_lines, total: summary.num_statements },
    branches: { covered: summary.covered_branches, total: summary.num_branches },
  });
  const functions = Object.entries<{ start_line: number; summary: object }>(native.functions);
  expect(coverage.functions).toEqual(
    Object.fromEntries(functions.map(([name, each]) => [name ? each.start_line : 0, figuresOf(each)])),
  );
  expect(coverage).toMatchObject({
    file: figuresOf(native),
    covered: native.executed_lines,
    missed: native.missing_lines,
  });
});
