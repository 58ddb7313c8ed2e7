import { expect, test } from "vitest";
import { parse, projectOf, runOn, sandbox } from "../../test/core";
import { runTests } from "../paths/run/run";
import { needsOf } from "./needs";

const outcomesOf = async (source: string, tests: string) =>
  (await runOn(source, tests)).tests.map(({ outcome, message }) => message ?? outcome);

test("a run needs what its files import, and what their tests' marks and fixtures imply", () => {
  const project = projectOf({
    "shop.py":
      '"""\nimport nothing\n"""\nimport json, rates\ntry:\n    import ujson\nexcept ImportError:\n    pass\n',
    "rates.py": "def load():\n    from dateutil import parser\n",
    "unused.py": "import numpy\n",
    "test_shop.py": "import pytest\ndef test_it(mocker): pass\n",
  });
  const ofSource = [
    { module: "ujson", isOptional: true },
    { module: "dateutil.parser", isOptional: false },
  ];
  expect(needsOf(parse, project)).toEqual(ofSource);
  expect(needsOf(parse, project, "test_shop.py").map(({ module }) => module)).toContain("pytest_mock");
});

test("a compiled package works in every run, with the parts that it imports late", async () => {
  const source =
    "import numpy as np\ndef draw():\n    return np.fft.fft(np.random.default_rng(0).random(4)).size\n";
  const tests =
    "import numpy\nfrom subject import draw\ndef test_draw():\n    assert not hasattr(numpy, 'mark')\n    numpy.mark = 1\n    assert draw() == 4\n";
  for (const _ of [1, 2, 3]) expect(await outcomesOf(source, tests)).toEqual(["passed"]);
});

test("a run sees no package that only an earlier one needed, and a file of the user's hides one", async () => {
  await runOn("import six\n", "import subject\n");
  const optional = "try:\n    import six\nexcept ImportError:\n    six = None\n";
  expect(
    await outcomesOf(optional, "import subject\ndef test_it():\n    assert subject.six is None\n"),
  ).toEqual(["passed"]);
  const project = projectOf({
    "six.py": "MINE = 6\n",
    "test_six.py": "import six\ndef test_it():\n    assert six.MINE\n",
  });
  expect((await runTests(sandbox, project, "test_six.py")).tests).toMatchObject([{ outcome: "passed" }]);
});

test("time zones, YAML, mocker and Hypothesis work", async () => {
  const tests = `from datetime import datetime
from zoneinfo import ZoneInfo
import yaml
from hypothesis import given, strategies
def test_zone():
    assert datetime(2024, 7, 1, tzinfo=ZoneInfo("Europe/Oslo")).utcoffset().seconds == 7200
def test_yaml(mocker):
    assert yaml.safe_load(mocker.Mock(return_value="a: 1")()) == {"a": 1}
@given(strategies.text())
def test_text(text):
    assert text[::-1][::-1] == text
`;
  expect(await outcomesOf("", tests)).toEqual(["passed", "passed", "passed"]);
});

test("a library reaches no network", async () => {
  const tests =
    "import pytest, requests\ndef test_get():\n    with pytest.raises(OSError):\n        requests.get('http://127.0.0.1:1/', timeout=1)\n";
  expect(await outcomesOf("", tests)).toEqual(["passed"]);
});
