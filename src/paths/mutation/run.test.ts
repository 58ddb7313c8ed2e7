import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse, projectOf, sandbox } from "../../../test/core";
import { CannotRun } from "../../base/errors";
import { runTests } from "../run/run";
import { mutantsOf } from "./mutants";
import { judgeMutants, runMutants } from "./run";

const DOUBLE = "def double(x):\n    return 2 * x\n";
const TESTS = "test_subject.py";
const variant = (body: string) => ({ text: `def double(x):\n    ${body}\n` });
const SAME = variant("return x + x");

async function killsOf(tests: string, variants: { text: string }[], more: Record<string, string> = {}) {
  const names = [...tests.matchAll(/^def (test\w*)/gm)].map(([, name = ""]) => name);
  const project = projectOf({ "subject.py": DOUBLE, [TESTS]: tests, ...more });
  const kills = await runMutants(sandbox, project, TESTS, variants, { tests: names });
  return kills.map((kill) => kill && `${kill.test} ${kill.cause}`);
}

async function verdictsOf(source: string, tests: string) {
  const project = projectOf({ "subject.py": source, [TESTS]: tests });
  const module = parse(source);
  const [focal] = module.functions;
  const run = await runTests(sandbox, project, TESTS);
  return judgeMutants({ sandbox, project, testsPath: TESTS, run }, focal, mutantsOf(module, focal));
}

const TWO_TESTS = `from subject import double
def test_zero(): assert double(0) == 0
def test_three(): assert double(3) == 6
`;

test("the first test to fail kills, however the variant goes wrong", async () => {
  const expected = [
    [variant("return 3 * x"), "test_three failed"],
    [variant("return 1"), "test_zero failed"],
    [SAME, undefined],
    [variant("while x: pass\n    return 0"), "test_three endless"],
    [
      variant("while True:\n        try: [0 for _ in iter(int, 1)]\n        except: pass"),
      "test_zero endless",
    ],
    [variant("return sum(double(x) for _ in 'a')"), "test_zero failed"],
    [{ text: "import functools\ndouble = functools.cache(lambda x: double(x + 1))" }, "test_zero failed"],
    [variant("raise SystemExit"), "test_zero failed"],
    [variant("raise KeyboardInterrupt"), "test_zero failed"],
    [variant("return ("), "test_zero import"],
    [{ text: "while True: pass" }, "test_zero import"],
    [{ text: "raise SystemExit" }, "test_zero import"],
    [variant("return x and x ** 9 ** 9"), "test_three endless"],
    [variant("import os; os._exit(1)"), "test_zero crashed"],
    [SAME, undefined],
  ] as const;
  const variants = expected.map(([each]) => each);
  expect(await killsOf(TWO_TESTS, variants)).toEqual(expected.map(([, kill]) => kill));
});

test("only a named test that always passes on the original can kill", async () => {
  const tests = `import inspect, os, pytest, subject
def test_wrong(): assert subject.double(1) == 3
def test_skipped(): pytest.skip()
def test_passes_once():
    assert not hasattr(inspect, "pathwise_was_here")
    inspect.pathwise_was_here = True
def test_reads_the_source(): assert "2 * x" in open(subject.__file__).read()
class TestUnnamed:
    def test_right(self): assert subject.double(1) == 2
`;
  expect(await killsOf(tests, [variant("return 0")])).toEqual([undefined]);
  await expect(killsOf(`import missing\n${tests}`, [SAME])).rejects.toThrow(CannotRun);
});

test("no variant sees what another left behind", async () => {
  const tests = `import os, pytest, random, subject
calls = []
@pytest.fixture(scope="session", autouse=True)
def four(): return subject.double(2)
def test_state(four, tmp_path):
    calls.append(four)
    open("once", "x").close()
    (tmp_path / "f").touch(exist_ok=False)
    assert calls == [4] and "LEFT" not in os.environ and random.random() == 0.8444218515250481
`;
  const littering = variant("import os; os.environ['LEFT'] = ''");
  expect(await killsOf(tests, [SAME, littering, SAME])).toEqual([undefined, "test_state failed", undefined]);
});

test.each([{}, { "conftest.py": "" }])(
  "no variant sees what the original left in a library (%j)",
  async (more) => {
    const registering = "import mimetypes\nmimetypes.suffix_map['.x'] = '.txt'\n";
    const tests =
      "import mimetypes, subject\ndef test_it(): assert mimetypes.suffix_map.get('.x') == '.txt'\n";
    const variants = [{ text: "" }, { text: registering }];
    expect(await killsOf(tests, variants, { ...more, "subject.py": registering })).toEqual([
      "test_it failed",
      undefined,
    ]);
  },
);

test("a test that passes by luck kills nothing, and one with its own seed can", async () => {
  // Each passes two times in five: often twice running, and hardly ever twelve times.
  const lucky = Array.from(
    { length: 20 },
    (_, n) => `def test_lucky_${n}(): assert os.urandom(1)[0] < 102\n`,
  );
  const tests = `import os, random, subject
random.seed(5)
${lucky.join("")}def test_seeded(): assert subject.double(random.randrange(100)) == 158
`;
  expect(await killsOf(tests, [SAME, SAME, variant("return 0")])).toEqual([
    undefined,
    undefined,
    "test_seeded failed",
  ]);
});

test("a conftest's fixtures use the variant", async () => {
  const conftest =
    "import pytest\nfrom subject import double\n@pytest.fixture\ndef six(): return double(3)\n";
  const variants = [variant("return 0"), { text: "" }, { text: "while True: pass" }, SAME];
  expect(await killsOf("def test_six(six): assert six == 6", variants, { "conftest.py": conftest })).toEqual([
    "test_six failed",
    "test_six import",
    "test_six import",
    undefined,
  ]);
});

test("a test that is long or deep on the original may be so on a variant", async () => {
  const tests = `from subject import double
def down(n): return down(n - 1) if n else double(1)
def test_long(): assert all(double(n) == 2 * n for n in range(30_000))
def test_deep(): assert down(400) == 2
`;
  const variants = [
    SAME,
    variant("import inspect; return 2 * x if x != 1 or len(inspect.stack(0)) < 300 else 0"),
  ];
  expect(await killsOf(tests, variants)).toEqual([undefined, "test_deep failed"]);
});

test("full branch coverage leaves the boundary's mutants alive", async () => {
  const verdicts = await verdictsOf(
    "def is_adult(age):\n    if age >= 18:\n        return True\n    return False\n",
    `import unittest, pytest
from subject import is_adult
@pytest.mark.parametrize("age", [30])
def test_adult(age): assert is_adult(age)
class Child(unittest.TestCase):
    def test_it(self):
        with self.subTest(): self.assertFalse(is_adult(5))
`,
  );
  expect(verdicts.map(({ mutant, kill }) => [mutant.after, kill?.test])).toEqual([
    ["if age > 18:", undefined],
    ["if age < 18:", "test_adult[30]"],
    ["if age >= 19:", undefined],
    ["if age >= 17:", undefined],
    ["return False", "test_adult[30]"],
    ["return True", "Child::test_it"],
  ]);
});

test("a test kills without calling the function, if the import did", async () => {
  const tests = "import subject\ndef test_it(): assert subject.ONE == 1";
  const verdicts = await verdictsOf("def one():\n    return 1\nONE = one()\n", tests);
  expect(verdicts.map(({ kill }) => kill?.test)).toEqual(["test_it", "test_it"]);
});

test("each verdict is that of an ordinary run of the mutant", async () => {
  const source = readFileSync("src/examples/paths/durations.py", "utf8");
  const tests = `from subject import parse_duration
def test_minutes(): assert parse_duration("2m") == 120
def test_words(): assert parse_duration("soon") is None
`;
  const verdicts = await verdictsOf(source, tests);
  expect(new Set(verdicts.map(({ kill }) => kill?.test)).size).toBeGreaterThan(1);
  for (const { mutant, kill } of verdicts.filter((_, index) => index % 2 === 0)) {
    const run = await runTests(sandbox, projectOf({ "subject.py": mutant.text, [TESTS]: tests }), TESTS);
    expect(kill?.test, mutant.key).toBe(run.tests.find(({ outcome }) => outcome !== "passed")?.name);
  }
});
