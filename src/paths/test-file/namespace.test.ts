import { expect, it } from "vitest";
import { parse, projectOf, sandbox } from "../../../test/core";
import { withFile } from "../../project/project";
import { runTests } from "../run/run";
import { type Generated, replaceGenerated } from "./test-file";

const SOURCE = `from datetime import datetime
def fee(days): return days * 2
def test_connection(host): return host
def math(): return "of the module"
def sorted(items): return "of the module"
`;
const CONFTEST = "import pytest\n@pytest.fixture\ndef shared(): return 'of conftest'\n";

function test(imports: string[], body: string, parameters = ""): Generated {
  return { names: ["test_it"], imports, write: (name) => `def ${name}(${parameters}):\n    ${body}` };
}

const fixture = (name: string, value: string): string =>
  `@pytest.fixture\ndef ${name}():\n    return ${value}`;

/** By what clashes: the user's code, whose tests pass, and generated tests that pass alone. */
const CASES: Record<string, [mine: string, ...Generated[]]> = {
  "a module and a class": [
    "import datetime\ndef test_date(): assert datetime.date(2020, 1, 1)",
    test(["from datetime import datetime"], "assert datetime(2020, 1, 1).year == 2020"),
  ],
  "a fixture and the function": [
    `${fixture("fee", "5")}\ndef test_fixture(fee): assert fee == 5`,
    test(["from m import fee"], "m = dict(fee=1)\n    assert fee(2) == 4 and m == {'fee': 1}"),
    test(["from m import fee"], "assert [fee for fee in [fee(1)]] == [2] and f'{fee(2)}' == '4'"),
  ],
  "variables of a loop and of a with": [
    "for json in [1]: pass\nwith open(__file__) as os: pass\ndef test_variables(): assert json == 1 and os.closed",
    test(
      ["import json", "import os.path"],
      "assert json.dumps(os.path.basename('a/b') + os.sep) == '\"b/\"'",
    ),
  ],
  "a builtin that the user hides": [
    "len = 3\ndef test_len(): assert len == 3",
    test([], "assert len([1]) == 1"),
  ],
  "a builtin that the function would hide": [
    "def test_sorted(): assert sorted([2, 1]) == [1, 2]",
    test(["from m import sorted"], "assert sorted([]) == 'of the module'"),
  ],
  "a function named like a test": [
    "",
    test(["from m import test_connection"], "assert test_connection(1) == 1"),
  ],
  "a function named like a module": [
    "",
    test(["from m import math"], "assert math() == 'of the module'"),
    test(["import math"], "assert math.isnan(math.nan)"),
  ],
  "a star import": [
    "from string import *\ndef test_star(): assert Template('$a').substitute(a=1) == '1'",
    test(["from fractions import Fraction as Template"], "assert Template(1, 2) == 0.5"),
  ],
  "a submodule": [
    "import xml\ndom = 1\ndef test_dom(): assert dom == 1",
    test(["from xml import dom"], "assert dom.Node"),
  ],
  "a helper": [
    "def make(): return 1\nLIMIT = 1\ndef test_make(): assert make() == LIMIT == 1",
    test(["def make():\n    return LIMIT", "LIMIT = 2"], "assert make() == 2"),
  ],
  "a fixture of conftest.py": [
    "def test_shared(shared): assert shared == 'of conftest'",
    test(["import pytest", fixture("shared", "'ours'")], "assert shared == 'ours'", "shared"),
  ],
  "pytest's own fixtures": [
    `${fixture("tmp_path", "'/real'")}\n${fixture("monkeypatch", "1")}\ndef test_own(tmp_path): assert tmp_path == '/real'`,
    test([], "monkeypatch.chdir(tmp_path)\n    assert tmp_path.is_dir()", "tmp_path, monkeypatch"),
  ],
};

async function outcomesOf(mine: string, tests: Generated[]): Promise<string[]> {
  const project = projectOf({ "m.py": SOURCE, "conftest.py": CONFTEST });
  const text = replaceGenerated(parse, project, `import pytest\n${mine}\n`, "fee", tests);
  const files = withFile(project.files, "test_m.py", text);
  const run = await runTests(sandbox, { ...project, files }, "test_m.py");
  return run.tests.map(({ outcome, message }) => (outcome === "passed" ? outcome : `${message}\n${text}`));
}

it("lets the user's tests and the generated ones pass together, whatever names they share", async () => {
  const cases = Object.values(CASES);
  const mine = cases.map(([code]) => code).join("\n");
  const tests = cases.flatMap(([, ...generated]) => generated);
  const count = tests.length + (mine.match(/^def test_/gm)?.length ?? 0);
  expect(await outcomesOf(mine, tests)).toEqual(Array(count).fill("passed"));
});

it("knows what a star import of the source brings", async () => {
  const mine =
    "from m import *\ndel test_connection\ndef test_mine(): assert datetime(2020, 1, 1) and math()";
  const tests = [
    test(["import datetime", "import math"], "assert datetime.date.max and math.pi"),
    test(["from m import fee"], "assert sorted([fee(2), 1]) == [1, 4]"),
  ];
  expect(await outcomesOf(mine, tests)).toEqual(Array(3).fill("passed"));
});

it("still brings an import that the user's test lacks", async () => {
  const tests = [test(["from m import fee"], "assert fee(2) == 4")];
  expect(await outcomesOf("def test_mine(): assert fee(1) == 2", tests)).toEqual(["passed", "passed"]);
});
