import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { analysisOf, parse, sandbox } from "../../test/core";
import { inFolder } from "../../test/native";
import { packageFiles, startIndex, wheelOf } from "../../test/wheels";
import { pinOf } from "../packages/package";
import { generateTests } from "../paths/generate/generate";
import { inMemoryTestsFile } from "../paths/run/context";
import { runTests } from "../paths/run/run";
import { environmentOf, loadParser, loadSources } from "./assets";
import { createEnvironment } from "./packages/environment";
import { loadProject } from "./project";
import { ownTestsOf } from "./project-folders";

const CASES = "fixtures/projects";

async function outcomesOf(file: string, ...suite: string[]): Promise<Record<string, string>> {
  const { tests } = await runTests(sandbox, loadProject(parse, file, undefined, suite).project, "");
  return Object.fromEntries(tests.map(({ name, outcome }) => [name, outcome]));
}

async function generate(file: string, name: string, pathsOnly = true) {
  const { project, testsPath } = loadProject(parse, file, undefined, ownTestsOf(file));
  const analysis = analysisOf(project.files.find(({ path }) => path === project.source)?.text ?? "", name);
  const notes: string[] = [];
  const result = await generateTests({
    ...{ sandbox, parse, project, pathsOnly, useSolver: true, seconds: 60, effort: 0.2, seed: 0 },
    ...{ module: analysis.module, analyses: [analysis], tests: inMemoryTestsFile(testsPath, "") },
    onNote: (note) => notes.push(note),
  });
  expect(result.run.tests.filter(({ outcome }) => outcome !== "passed")).toEqual([]);
  return { ...result, notes };
}

test("a folder of tests runs with its parent's fixtures, its settings and its plugin", async () => {
  expect(await outcomesOf(`${CASES}/nested_tests/src/shop/stock.py`, `${CASES}/nested_tests/tests`)).toEqual({
    "tests/test_async.py::test_ok": "passed",
    "tests/unit/test_nested.py::test_short": "passed",
  });
  expect(await outcomesOf(`${CASES}/own_tests/shop/cart.py`, `${CASES}/own_tests/tests`)).toEqual({
    "tests/test_cart.py::test_empty": "passed",
  });
});

test.each([
  ["no_init/shop/cart.py", "Cart.total", "from shop.cart import Cart"],
  ["own_version/mini/core.py", "sign", "from mini.core import sign"],
])("%s is imported as it is at home", async (file, name, line) => {
  const { text } = await generate(`${CASES}/${file}`, name);
  expect(text).toContain(line);
  expect(text).toContain("def test_");
});

const FEES = {
  "pyproject.toml": `[project]
name = "fees"
version = "2.1"
[tool.pytest.ini_options]
addopts = "-x --cov fees -n auto --strict-markers --strict-config"
timeout = 5
filterwarnings = ["error"]
`,
  "src/fees/__init__.py": "from importlib.metadata import version\nVERSION = version('fees')\n",
  "src/fees/late.py":
    "def fee(days: int):\n    if days < 0:\n        raise ValueError\n    if days > 14:\n        return 5\n    return 0\n",
  "tests/data/days.txt": "15",
  "tests/test_late.py": `import glob, fees
from fees.late import fee
def test_late():
    assert fee(int(open(glob.glob("tests/d*/*")[0]).read())) == 5
def test_version():
    assert (fees.VERSION, fee(14)) == ("2.1", 0)
`,
};

test("absent plugins, and a file that cannot be imported, cost no other test its result", async () => {
  const more = {
    "tests/test_a.py": "import warnings\ndef test_warns():\n    warnings.warn('old')\n",
    "tests/test_broken.py": "import absent\n",
    "tests/test_skipped.py": "import pytest\npytest.importorskip('absent')\n",
  };
  const outcomes = await inFolder({ ...FEES, ...more }, (folder) =>
    outcomesOf(join(folder, "src/fees/late.py"), join(folder, "tests")),
  );
  expect(outcomes).toEqual({
    "tests/test_a.py::test_warns": "failed",
    "tests/test_broken.py": "error",
    "tests/test_late.py::test_late": "passed",
    "tests/test_late.py::test_version": "passed",
    "tests/test_skipped.py": "skipped",
  });
});

test("only what the project's own tests miss is added", async () => {
  const { text, notes } = await inFolder(FEES, (folder) =>
    generate(join(folder, "src/fees/late.py"), "fee", false),
  );
  expect(notes).toEqual(["fee: Your own tests follow 2 of 3 paths, and miss path 1."]);
  expect(text.match(/Path \d/g)).toEqual(["Path 1"]);
  // They try both sides of 14, and nothing near 0.
  expect(text).toMatch(/`if days <= 0`|`if days < 1`/);
  expect(text).not.toMatch(/fee\(1[45]\)|in place of `if days > 14`/);
});

function inEnvironment(packages: Record<string, string>[]): Record<string, string> {
  const files = packages.flatMap(Object.entries);
  return Object.fromEntries(
    files.map(([path, text]) => [`.venv/lib/python3.12/site-packages/${path}`, text]),
  );
}

test("a virtual environment gives its pure packages, and a compiled one is replaced or named", async () => {
  const said = vi.spyOn(console, "error").mockImplementation(() => {});
  const compiled = (pin: string, name: string) =>
    packageFiles(pin, [], { [`${name}/core.cpython-312-x86_64-linux-gnu.so`]: "" });
  const files = {
    "app.py": "import pure, numpy, fast, lacking, click\n",
    ...inEnvironment([
      packageFiles("pure==1.0", ["inner"]),
      packageFiles("inner==2.0", [], { "inner/__init__.py": "", "inner/_speedups.so": "" }),
      packageFiles("unused==1.0"),
      ...["numpy==1.26.4", "fast==1.0", "lacking==1.0"].map((pin) => compiled(pin, pin.split("==")[0] ?? "")),
    ]),
  };
  const index = await startIndex([
    wheelOf("fast==1.0", [], undefined, "cp314-cp314-pyemscripten_2026_0_wasm32"),
  ]);
  await inFolder(files, async (folder) => {
    const sources = () => ({ ...loadSources(), index: `${index.url}/simple` });
    const environment = createEnvironment(sources, loadParser, { virtualEnv: join(folder, ".venv") });
    const packages = await environment.packagesFor(loadProject(parse, join(folder, "app.py")).project);
    expect(packages.map(({ name }) => name).sort()).toEqual(["click", "fast", "inner", "numpy", "pure"]);
    expect([...environment.unavailable]).toEqual(["lacking"]);
  }).finally(index.close);
  const lines = said.mock.calls.join("\n");
  said.mockRestore();
  expect(lines).toMatch(/numpy runs here in version 2\.\S+, and yours is 1\.26\.4/);
  expect(lines).toContain("lacking is compiled, and no wheel of it for WebAssembly could be had");
});

test("a package that pip put beside the file is a package, and no part of the project", async () => {
  await inFolder({ "app.py": "import pure\n", ...packageFiles("pure==1.0") }, async (folder) => {
    const { project } = loadProject(parse, join(folder, "app.py"));
    expect(project.files.map(({ path }) => path)).toEqual(["app.py"]);
    expect((await environmentOf({ importRoot: folder }).packagesFor(project)).map(pinOf)).toEqual([
      "pure==1.0",
    ]);
  });
});
