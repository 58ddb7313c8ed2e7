import fc from "fast-check";
import { expect, it } from "vitest";
import { analysisOf, parse, sandbox } from "../../../../test/core";
import { supportsOfFile } from "../../test-file/candidate";
import { type Expectation, readReply } from "./read";

const SOURCE = `from datetime import datetime
from pathlib import Path
from . import sibling
LIMIT = 3
def f(x):
    return x
if __name__ == "__main__":
    account = 1
`;
const COPY = "def f(x: int):\n    'Echoes.'\n    return x  # as it is\n";
const NAME = "test_f_path_1";
const TEST = `def ${NAME}():\n    assert f(1) == 1`;
const { module, focal } = analysisOf(SOURCE);
const fenced = (code: string, language = "python") => `\`\`\`${language}\n${code}\n\`\`\``;
const trim = async (text: string) => (await sandbox.request("trim", { text })).text;

async function read(
  text: string,
  more: Partial<Expectation> & { moduleName?: string; isCut?: boolean } = {},
) {
  const { moduleName = "m", isCut = false } = more;
  const expectation = { name: NAME, docstring: ["Why"], earlier: [], present: [], ...more };
  const { candidates, changes } = await readReply(
    { parse, trim, subject: { module, moduleName, focal } },
    { text, isCut },
    expectation,
  );
  return {
    candidates,
    sources: candidates.map(({ source }) => source.replace(/\n\s+"""Why"""/, "")),
    support: candidates.flatMap(({ support }) => support.map(({ source }) => source)),
    changes: changes.map(({ note, code = "" }) => `${note} ${code}`).join("\n"),
  };
}

it.each([
  ["a fence amid prose", `Sure!\n${fenced(TEST)}\nThat is it.`],
  ["a fence that is never closed", `\`\`\`py\n${TEST}`],
  ["fences that share their lines", `Here: \`\`\`python\n${TEST}\`\`\``],
  ["a fence of tildes with Windows line ends", `~~~\n${TEST}\n~~~`.replaceAll("\n", "\r\n")],
  ["a fence inside a list", `1. The test:\n${fenced(TEST).replace(/^/gm, "   ")}`],
  ["the second of two fences", `${fenced(COPY, "")}\n${fenced(TEST, "")}`],
  [
    "a test beside a shell command and its output",
    `${fenced(TEST)}\nRun:\n${fenced("pytest -q", "bash")}\n${fenced("== 1 passed ==", "")}`,
  ],
  ["a test that is then revised", `${fenced(TEST.replace("== 1", "== 2"))}\nOr rather:\n${fenced(TEST)}`],
  ["a reply that reasons first", `<think>\n${fenced("def test_no(): assert 0")}\n</think>\n${TEST}`],
  [
    "reasoning that has only an end",
    `Perhaps\n${fenced(`def ${NAME}(): assert 0`)}\n</think>\n${TEST.replace(NAME, "test_it")}`,
  ],
  [
    "paragraphs of prose with no fence",
    `Sure.\n\nHere is the test:\n${TEST}\n\nIt checks the path, as asked.`,
  ],
  ["a reply that only continues the stub", "    assert f(1) == 1"],
  ["a reply that continues the stub and closes its fence", "    assert f(1) == 1\n```\n\nThis checks it."],
  ["bare statements after an import", fenced("from m import f\nassert f(1) == 1")],
  ["a wrong import", `from your_module import f\n${TEST}`],
  ["a wrong import with a star", `from your_module import *\n${TEST}`],
  ["a wrong import in the test", TEST.replace("\n", "\n    from nowhere import f\n")],
  ["a copy of the function", COPY + TEST],
  ["a placeholder for the function", `def f(x):\n    ...\n${TEST}`],
  ["another name and docstring", 'def test_it():\n    """Mine."""\n    assert f(1) == 1'],
  ["a test on one line", "def test_it(): assert f(1) == 1"],
  ["a call of pytest at the end", `${TEST}\nif __name__ == "__main__":\n    pytest.main()\n${NAME}()`],
])("gets the test of the real function from %s", async (_, reply) => {
  const { sources, support, candidates } = await read(reply);
  expect({ sources, support, refusal: candidates[0]?.refusal }).toEqual({
    sources: [TEST],
    support: ["from m import f"],
  });
});

it.each([
  ["a refusal", "Sorry"],
  ["nothing", ""],
  ["the stub as it was", `def ${NAME}():\n    """Testcase"""`],
  ["a stub with pass", `def ${NAME}():\n    pass`],
  ["the function alone", fenced(COPY)],
  ["reasoning that never ends", `<think>${TEST}`],
])("finds no test in %s", async (_, reply) => {
  expect((await read(reply)).sources).toEqual([]);
});

it("drops lines from the end until the rest parses, and says which", async () => {
  const { sources, changes } = await read(`\`\`\`python\n${TEST}\n    assert f([1,\n       2`);
  expect(sources).toEqual([TEST]);
  expect(changes).toMatch(/Dropped lines.*assert f\(\[1,\n +2/);
});

it("drops a line that was cut, even if it parses", async () => {
  expect((await read(`\`\`\`python\n${TEST}\n    assert f(125) == 12`, { isCut: true })).sources).toEqual([
    TEST,
  ]);
});

it("keeps comments, and statements that share a line, once", async () => {
  const code = `def ${NAME}():\n    # Arrange\n    a = 1; b = 2\n    assert f(a) < b`;
  expect((await read(code)).sources).toEqual([code]);
});

it("brings the helpers that the test uses, theirs too, and only the imports needed", async () => {
  const helpers = [
    "BASE = math.pi",
    "def make():\n    return BASE",
    "@pytest.fixture\ndef test_value():\n    return make()",
  ];
  const test = `def ${NAME}(test_value):\n    account = f(test_value)\n    assert account`;
  const { support, changes } = await read(["import math, os", ...helpers, "UNUSED = 1", test].join("\n"));
  expect(support).toEqual(["from m import f", "import pytest", "import math", ...helpers]);
  expect(changes).toContain("no test uses. UNUSED = 1");
});

it.each([
  ["import your_module", "your_module.f(1)", ["import pkg.m as your_module"]],
  ["from src import m", "m.f(1)", ["import pkg.m as m"]],
  ["from pkg import m", "m.f(1)", ["from pkg import m"]],
  ["from app import f as g", "g(1)", ["from pkg.m import f as g"]],
  [
    "from app import Path, LIMIT, sibling",
    "Path(LIMIT, sibling)",
    ["from pathlib import Path", "from pkg.m import LIMIT", "from pkg.m import sibling"],
  ],
  ["import datetime", "datetime.date", ["import datetime"]],
  ["", "datetime.min", ["from datetime import datetime"]],
])("makes `%s` right", async (line, use, support) => {
  expect((await read(`${line}\ndef test_it():\n    assert ${use}`, { moduleName: "pkg.m" })).support).toEqual(
    support,
  );
});

it("corrects the module in the target of a patch too, and shows both changes", async () => {
  const { sources, changes } = await read(
    `from unittest.mock import patch\nfrom app import f\n@patch("app.LIMIT", 0)\n${TEST}`,
  );
  expect(sources).toEqual([`@patch("m.LIMIT", 0)\n${TEST}`]);
  expect(changes).toMatch(/- from app import f\n\+ from m import f[\s\S]*- app.LIMIT\n\+ m.LIMIT/);
});

it("imports a file whose name is no identifier", async () => {
  expect((await read(TEST, { moduleName: "my-file" })).support).toEqual([
    'import importlib\nf = importlib.import_module("my-file").f',
  ]);
});

it.each([
  ["its own version", `def f(x):\n    return 1\n${TEST}`],
  ["a mock at the top", `f = lambda x: 1\n${TEST}`],
  [
    "a mock that would stay for other tests",
    "import m\ndef test_it():\n    m.f = lambda x: 1\n    assert m.f(1) == 1",
  ],
])("refuses a test of %s", async (_, reply) => {
  expect((await read(reply)).candidates[0]?.refusal).toMatch(/its own f|in the place of f/);
});

it.each([
  [
    "an attribute of the same name",
    "def test_it():\n    thing = make()\n    thing.f = 1\n    assert f(thing)",
  ],
  ["the function taken from its module", `import importlib\nf = importlib.import_module("m").f\n${TEST}`],
])("does not take %s for a mock", async (_, reply) => {
  expect((await read(reply)).candidates).toEqual([expect.objectContaining({ refusal: undefined })]);
});

it("keeps a test class with its set-up and the one test, under the stub's name", async () => {
  const head = "(unittest.TestCase):\n    def setUp(self):\n        self.x = 1\n\n";
  const method = (name: string) => `    def ${name}(self):\n        self.assertEqual(f(self.x), 1)`;
  const { sources, support } = await read(
    `import unittest\nclass Checks${head}${method("test_a")}\n\n${method("test_b")}\nunittest.main()`,
  );
  expect(sources).toEqual([`class TestFPath1${head}${method(NAME)}`]);
  expect(support).toEqual(["from m import f", "import unittest"]);
});

it("runs an async test without a plugin, and leaves its strings alone", async () => {
  const { sources, support } = await read(
    `@pytest.mark.asyncio\nasync def ${NAME}():\n    text = """a\n    b"""\n    # Act\n    assert await f(text)\n`,
  );
  expect(sources).toEqual([
    `def ${NAME}():\n    async def scenario():\n        text = """a\n    b"""\n        # Act\n        assert await f(text)\n\n    asyncio.run(scenario())`,
  ]);
  expect(support).toContain("import asyncio");
});

it("takes every test of a suite, and numbers those whose names clash", async () => {
  const test = (value: number) => `def test_it():\n    assert f(${value})`;
  const methods = "class TestIt:\n    def test_a(self): assert f(1)\n    def test_a(self): assert f(2)";
  const { sources } = await read(
    [test(1), test(2), test(1), methods].map((code) => fenced(code)).join("\nAlso:\n"),
    { docstring: undefined },
  );
  expect(sources).toEqual([
    test(1),
    test(2).replace("it", "it_2"),
    methods.replace("test_a(self): assert f(2)", "test_a_2(self): assert f(2)"),
  ]);
});

it("leans on an earlier test's helpers, and does not take its echo for a new test", async () => {
  const { candidates: earlier } = await read(
    "import math\ndef make():\n    return math.pi\ndef test_it():\n    assert f(make())",
  );
  const next = { name: "test_f_path_2", earlier };
  expect((await read("def test_it():\n    assert f(-make())", next)).support).toContain("import math");
  expect((await read(earlier[0]?.source ?? "", next)).sources).toEqual([]);
});

it("renames a helper or an import that means something else in the file", async () => {
  const present = supportsOfFile(parse("import os\nimport decimal as number\ndef make():\n    return 1"));
  const reply =
    "import os.path\nfrom numbers import Number as number\ndef make():\n    return number\ndef test_it():\n    assert f(make()).make(number=os)";
  const { sources, support } = await read(reply, { present });
  expect(sources[0]).toContain("f(make_2()).make(number=os)");
  expect(support).toEqual([
    "from m import f",
    "import os.path",
    "from numbers import Number as number_2",
    "def make_2():\n    return number_2",
  ]);
});

it("gives only code that compiles, wherever a reply is cut and whatever is lost from it", async () => {
  const reply = `Here:\n${fenced(`import pytest\nfrom app import f\n\n@pytest.fixture\ndef data():\n    import os\n    return {"a": [1,\n 2]}\n\nclass TestF:\n    async def test_a(self, data):\n        """Doc."""\n        assert f(data) == data\n\n    def test_b(self): import os; assert f(2)\n\n@pytest.mark.parametrize("x", [1, 2])\ndef test_c(x):  # note\n    with pytest.raises(TypeError):\n        import sys\n        f(x, """a\nb""")`)}\nDone.`;
  const lines = reply.split("\n");
  await fc.assert(
    fc.asyncProperty(
      fc.subarray(lines, { minLength: lines.length - 4 }),
      fc.nat(reply.length),
      fc.boolean(),
      async (kept, lost, wantsOne) => {
        const { candidates } = await read(kept.join("\n").slice(0, reply.length - (lost >> 1)), {
          docstring: wantsOne ? ["Why"] : undefined,
        });
        for (const { source, support } of candidates) {
          const text = [...support.map((each) => each.source), source].join("\n");
          expect(await trim(text)).toBe(text);
        }
      },
    ),
    { seed: 1, numRuns: 150 },
  );
});
