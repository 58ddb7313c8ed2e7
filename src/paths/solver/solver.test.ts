import { describe, expect, test } from "vitest";
import { fixture, parse } from "../../../test/core";
import { inFolder, nativePython, runNative } from "../../../test/native";
import { type Generated, generated, TESTS } from "../../../test/solving";

function expectFullCoverage({ run }: Generated) {
  expect([run.coverage.missed, run.coverage.missedBranches]).toEqual([[], []]);
}

const SHUFFLING =
  "import os, random\ndef pytest_collection_modifyitems(items):\n    random.Random(os.environ['PYTHONHASHSEED']).shuffle(items)\n";

async function expectPassingNatively({ source, text }: Generated, hashSeeds = [1]) {
  await inFolder({ "subject.py": source, [TESTS]: text, "conftest.py": SHUFFLING }, (folder) => {
    for (const seed of hashSeeds) {
      const { status, output } = runNative(folder, ["pytest", "-q"], { PYTHONHASHSEED: `${seed}` });
      expect(status, output).toBe(0);
    }
  });
}

test("every branch of the hard inputs is covered, by tests that pass natively", async () => {
  const result = await generated(fixture("hard_inputs.py"));
  expectFullCoverage(result);
  await expectPassingNatively(result);
  expect(result.notes).toEqual([expect.stringMatching(/collatz_steps\(-?\d\) seems never to end/)]);
});

test("with stand-ins, every branch of pasted code is covered, and the tests carry them", async () => {
  const result = await generated(fixture("pasted.py"), { stub: true });
  expectFullCoverage(result);
  await expectPassingNatively(result);
});

test("tests of awkward results each assert something, and pass in any order under any hash seed", async () => {
  const result = await generated(fixture("awkward_results.py"), { stallLimit: 1000 });
  expectFullCoverage(result);
  await expectPassingNatively(result, [1, 2, 3, 4, 5]);
  const bodies = parse(result.text)
    .functions.filter(({ name }) => name.startsWith("test_"))
    .map(({ node }) => node.text.replace(/"""[\s\S]*?"""|^def \w+/g, ""));
  expect(bodies.filter((body) => !/assert |pytest\.raises/.test(body))).toEqual([]);
  expect(new Set(bodies).size).toBe(bodies.length);
  expect(result.text).toMatch(/sorted\(vowels_of\(/);
  expect(result.text).toMatch(/result\.bit_length\(\) == (3170|6340)/);
});

test.skipIf(!nativePython)(
  "other kinds of input and result are covered, by tests that pass natively",
  async () => {
    const result = await generated(fixture("more_inputs.py"), { stallLimit: 1000 });
    expectFullCoverage(result);
    await expectPassingNatively(result, [1, 2, 3]);
    expect(result.text).toMatch(/shelf\[".*"\] = \d+\n\s+assert shelf\[".*"\] ==/);
    expect(result.text).not.toMatch(/\.__\w+item__\(/);
  },
);

test("nothing is asserted that holds only in Pyodide", async () => {
  const result = await generated(fixture("of_the_machine.py"), { stallLimit: 200 });
  for (const name of ["permissions", "listing", "complaint", "with_slash", "fingerprint", "clamp"])
    expect(result.text).toContain(`def test_${name}_`);
  await expectPassingNatively(result);
});

test("annotations may use what only a type checker imports, and an overload is not searched", async () => {
  const source = `from typing import TYPE_CHECKING, overload
if TYPE_CHECKING:
    import no_such_package
    from fractions import Fraction
@overload
def same(x: int) -> int: ...
def same(x: "Fraction"):
    return x
`;
  const { text, notes } = await generated(source);
  expect(text).toMatch(/assert same\(Fraction\(/);
  expect(notes).toEqual([expect.stringContaining("only a signature")]);
});

test("a method is not called endless because another one that sets its object up is", async () => {
  const source = `class Spinner:
    def spin(self):
        while True:
            self.turns = 1
    def stop(self):
        return 0
`;
  expect((await generated(source, { only: "Spinner.stop", stallLimit: 200 })).notes).toEqual([]);
});

test("the same seed gives the same tests", async () => {
  const again = () => generated(fixture("hard_inputs.py"), { only: "parse_version", seed: 7 });
  expect((await again()).text).toBe((await again()).text);
});

test("the tests notice a changed result", async () => {
  const { source, text } = await generated(fixture("hard_inputs.py"), { only: "Account.withdraw" });
  const faulty = source.replace("self._balance -= amount", "self._balance += amount");
  expect(
    await inFolder({ "subject.py": faulty, [TESTS]: text }, (folder) => runNative(folder, ["pytest"]).status),
  ).toBe(1);
});

test("an exception that is not raised on purpose is shown as a possible bug", async () => {
  const { text } = await generated("def mean(xs: list[int]):\n    return sum(xs) / len(xs)\n");
  expect(text).toMatch(
    /Possible bug: ZeroDivisionError at line 2.*\n\s+with pytest\.raises\(ZeroDivisionError\):\n\s+mean\(\[\]\)/,
  );
  expect(text).toMatch(/assert mean\(\[2, 5, 3\]\) == pytest\.approx\(3\.33333333\)/);
});

test("an exception that is raised again is no possible bug", async () => {
  const { text } = await generated(
    "def f(text: str):\n    try:\n        return int(text)\n    except ValueError:\n        raise\n",
  );
  expect(text).toContain("pytest.raises(ValueError");
  expect(text).not.toContain("Possible bug");
});

test("a module may read a relative path as it is imported", async () => {
  expectFullCoverage(
    await generated(
      "SIZE = len(open('subject.py').read())\ndef f(x: int):\n    if x > SIZE:\n        return 1\n",
    ),
  );
});

test("methods of two classes with the same name and paths each get their tests", async () => {
  const method = "    def show(self, x: int):\n        if x:\n            return 1\n";
  expectFullCoverage(await generated(`class A:\n${method}class B:\n${method}`));
});

test("code that works in the current folder is moved to tmp_path first", async () => {
  const { text } = await generated("import os\ndef f():\n    os.chmod(os.getcwd(), 0o700)\n");
  expect(text).toMatch(/def scratch_folders\(.*\n.*\n\s+monkeypatch\.chdir\(tmp_path\)/);
  expect(text).toMatch(/\(scratch_folders\):\n.*\n\s+assert f\(\) is None/);
});

describe("no test is written that would harm a real machine", () => {
  test.each([
    [
      "removes a fixed folder",
      "import shutil\ndef f(x: bool):\n    if x:\n        shutil.rmtree('/srv/data', ignore_errors=True)\n    return 1\n",
    ],
    [
      "writes above its folder",
      "def f(x: bool):\n    if x:\n        open('../../../log', 'w').close()\n    return 1\n",
    ],
    [
      "empties the folder above",
      "import os, shutil\ndef f(x: bool):\n    if x:\n        shutil.rmtree(os.path.abspath('..'), ignore_errors=True)\n    return 1\n",
    ],
    [
      "removes its own folder",
      "import os\ndef f(x: bool):\n    if x:\n        os.rmdir(os.getcwd())\n    return 1\n",
    ],
    [
      "locks itself out",
      "import os\ndef f(x: bool):\n    if x:\n        os.mkdir('locked', 0)\n    return 1\n",
    ],
    [
      "starts a process out of sight",
      "import os\ndef f(x: bool):\n    if x:\n        getattr(os, 'sys' + 'tem')('true')\n    return 1\n",
    ],
  ])("code that %s", async (_, source) => {
    const { text } = await generated(source, { stallLimit: 200 });
    expect(text).toContain("f(False)");
    expect(text).not.toContain("f(True)");
  });
});

test("a module that is loaded only in the sandbox is never taken as an input", async () => {
  const source =
    'import sys\ndef f(name: str):\n    if name in sys.modules and "athwis" in name and "." in name:\n        return 1\n    return 0\n';
  const result = await generated(source, { stallLimit: 2000 });
  expect(result.text).toContain("== 0");
  await expectPassingNatively(result);
});
