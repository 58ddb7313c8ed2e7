import { describe, expect, test } from "vitest";
import { projectOf, runOn, sandbox } from "../../../test/core";
import { CannotRun } from "../../base/errors";
import { type Run, runTests } from "./run";

const DOUBLE = "def double(x):\n    return 2 * x\n";
const outcomes = ({ tests }: Run) => Object.fromEntries(tests.map(({ name, outcome }) => [name, outcome]));

test("pytest's features work", async () => {
  const run = await runOn(
    DOUBLE,
    `import asyncio, logging, os, unittest, pytest
from subject import double

@pytest.fixture
def two():
    yield 2

@pytest.mark.parametrize("x", [1, 2])
def test_parametrized(two, x):
    assert double(x) == two * x

def test_raises():
    with pytest.raises(TypeError, match="NoneType"):
        double(None)

def test_fixtures(monkeypatch, capsys, tmp_path, caplog):
    monkeypatch.setenv("A", "b")
    (tmp_path / "f").write_text(os.environ["A"])
    print((tmp_path / "f").read_text())
    logging.warning("w")
    assert (capsys.readouterr().out, caplog.messages) == ("b\\n", ["w"])

def test_asyncio():
    order = []
    async def after(seconds):
        await asyncio.sleep(seconds)
        order.append(seconds)
    async def main():
        await asyncio.gather(after(3600), after(1))
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(asyncio.Event().wait(), 5)
    asyncio.run(main())
    assert order == [1, 3600]

class Plain(unittest.TestCase):
    def test_method(self):
        self.assertEqual(double(1), 2)

class Awaiting(unittest.IsolatedAsyncioTestCase):
    async def test_method(self):
        self.assertEqual(await asyncio.sleep(1, "a"), "a")
`,
  );
  expect(run.tests.filter(({ outcome }) => outcome !== "passed")).toEqual([]);
  expect(run.tests).toHaveLength(7);
});

test("each way not to pass has its outcome, and a failure has pytest's explanation and its line", async () => {
  const run = await runOn(
    DOUBLE,
    `import unittest, pytest
from subject import double
def test_failed():
    print("said")
    assert double(2) == 5
def test_error(unknown): pass
@pytest.mark.skip(reason="later")
def test_skipped(): pass
def test_exits(): raise SystemExit(3)
def test_interrupts(): raise KeyboardInterrupt
def test_leaves(): pytest.exit("done", returncode=0)
class Sub(unittest.TestCase):
    def test_sub(self):
        for x in (0, 1):
            with self.subTest(x):
                self.assertEqual(double(x), 0)
def test_last(): pass
`,
  );
  expect(outcomes(run)).toEqual({
    test_failed: "failed",
    test_error: "error",
    test_skipped: "skipped",
    test_exits: "failed",
    test_interrupts: "failed",
    test_leaves: "failed",
    "Sub::test_sub": "failed",
    test_last: "passed",
  });
  expect(run.tests[0]).toMatchObject({
    line: 3,
    output: "said\n",
    places: [{ file: "test_subject.py", line: 5 }],
  });
  expect(run.tests[0].message).toContain("where 4 = double(2)");
});

test("an edit is seen by the next run, and one run leaves nothing to the next", async () => {
  const tests =
    "import builtins, os\nfrom subject import double\ndef test_it():\n    assert not hasattr(builtins, 'left') and 'LEFT' not in os.environ\n    builtins.left = os.environ['LEFT'] = '1'\n    assert double(2) == 4\n";
  expect(outcomes(await runOn(DOUBLE, tests))).toEqual({ test_it: "passed" });
  expect(outcomes(await runOn(DOUBLE, tests))).toEqual({ test_it: "passed" });
  expect(outcomes(await runOn(DOUBLE.replace("2", "3"), tests))).toEqual({ test_it: "failed" });
});

test("settings and files that a run leaves behind are put back", async () => {
  const source = `import decimal, logging, os, signal, sys, types
SEEN = (
    decimal.getcontext().prec, logging.getLogger("shop").handlers[:], logging.root.manager.disable,
    sys.argv[1:], hasattr(sys, "tracebacklimit"), sys.get_int_max_str_digits(), "winreg" in sys.modules,
    signal.getsignal(signal.SIGALRM) == signal.SIG_IGN, os.path.exists("/tmp/left"), os.listdir(os.environ["HOME"]),
)
decimal.getcontext().prec = 2
logging.getLogger("shop").addHandler(logging.StreamHandler())
logging.disable()
sys.argv.append("-v")
sys.tracebacklimit = 5
sys.set_int_max_str_digits(0)
sys.modules["winreg"] = types.ModuleType("winreg")
signal.signal(signal.SIGALRM, signal.SIG_IGN)
os.mkdir("/tmp/left")
os.mkdir(os.path.expanduser("~/left"))
`;
  const tests = `import mimetypes, os, string, subject, unittest.mock
def test_clean():
    assert subject.SEEN == (28, [], 0, [], False, 4300, False, False, False, [])
def test_ordinary(monkeypatch):
    monkeypatch.setattr(os, "getcwd", unittest.mock.mock_open())
    mimetypes.guess_type(string.Template("$name.txt").substitute(name="a"))
`;
  await runOn(source, tests);
  const run = await runOn(source, tests);
  expect(outcomes(run)).toEqual({ test_clean: "passed", test_ordinary: "passed" });
});

test("nothing that a run changes in a library reaches the next", async () => {
  const source = `import copyreg, csv, functools, gc, json, mimetypes, os, pprint, re, symtable, time, types
def state():
    return (
        ".x" in mimetypes.suffix_map, csv.field_size_limit(), "mine" in csv.list_dialects(), hasattr(os, "_mark"),
        range in copyreg.dispatch_table, json._default_encoder.sort_keys, type(symtable) is types.ModuleType,
        callable(gc.enable), os.umask(0o022), os.path.exists("/left"), os.open("/dev/null", os.O_RDONLY),
        time.localtime(0).tm_hour, pprint.pformat.__defaults__,
    )
def spoil():
    mimetypes.suffix_map[".x"] = ".txt"
    csv.field_size_limit(3)
    csv.register_dialect("mine")
    os._mark = 1
    copyreg.pickle(range, print)
    json._default_encoder.sort_keys = True
    symtable.__class__ = type("Lazy", (types.ModuleType,), {})
    gc.enable = None
    os.umask(0o077)
    os.makedirs("/left/behind")
    os.environ["TZ"] = "ABC-7:13"
    time.tzset()
    pprint.pformat.__defaults__ = (9, 9, 9)
`;
  const tests = "import subject\ndef test_it():\n    print(subject.state())\n    subject.spoil()\n";
  const [first, second] = [await runOn(source, tests), await runOn(source, tests)];
  expect(first.tests[0]).toMatchObject({
    outcome: "passed",
    output: expect.stringMatching(/^\(False, 131072/),
  });
  expect(second.tests[0]).toEqual(first.tests[0]);
});

test("a test's result, coverage and trace come from the same call, whatever that depends on", async () => {
  const draws = ["random.random() < 0.5", "os.urandom(1)[0] % 2", "time.perf_counter_ns() // 1000 % 7 < 3"];
  const run = await runOn(
    "def f(x):\n    if x:\n        return 1\n    return 0\n",
    `import os, random, time, pytest\nfrom subject import f\n${draws.map((draw, index) => `@pytest.mark.parametrize("n", range(10))\ndef test_${index}(n):\n    assert f(${draw})\n`).join("")}`,
  );
  const seen = run.tests.map(
    ({ outcome, traces }, index) => `${outcome} ${traces[0].signals} ${run.coverage.linesByTest[index]}`,
  );
  expect(new Set(seen)).toEqual(new Set(["passed 2:4:true 2,3", "failed 2:4:false 2,4"]));
});

test("each run draws other numbers, unless it is given a seed", async () => {
  const tests = "import random\ndef test_it():\n    print(random.random())\n";
  const first = await runOn("", tests);
  expect((await runOn("", tests)).tests).not.toEqual(first.tests);
  expect((await runOn("", tests, { seed: first.seed })).tests).toEqual(first.tests);
});

describe("a test that misbehaves costs only its own result", () => {
  test.each([
    ["an endless loop", "while True: pass", "timeout", /endless loop/],
    [
      "a loop that swallows everything",
      "while True:\n        try: sum(range(1000))\n        except Exception: pass",
      "timeout",
      /endless loop/,
    ],
    ["a runaway regex", "__import__('re').match('(a+)+$', 'a' * 60 + 'b')", "timeout", /too long/],
    ["a long sleep", "__import__('time').sleep(1000)", "timeout", /too long/],
    ["a flood of output", "while True: print('x' * 100_000)", "timeout", /too long/],
    ["one endless operation", "sum(itertools.repeat(1))", "timeout", /restarted/],
    ["endless recursion", "test_bad()", "failed", /base case/],
    ["endless recursion through C", "f = functools.cache(lambda n: f(n + 1)); f(0)", "failed", /base case/],
    ["the end of the process", "os._exit(1)", "error", /restarted/],
    ["a thread", "__import__('threading').Thread(target=print).start()", "failed", /Threads cannot run/],
    ["a process", "os.system('true')", "failed", /Processes cannot start/],
    ["a missing import", "import left_pad", "failed", /'left_pad' is missing.*Install.*--package/],
  ])("%s", async (_, body, outcome, advice) => {
    const tests = `import functools, itertools, os\nfrom subject import double\ndef test_before(): pass\ndef test_bad():\n    ${body}\ndef test_after(): assert double(1) == 2\n`;
    const run = await runOn(DOUBLE, tests, { seconds: 1 });
    expect(outcomes(run)).toEqual({ test_before: "passed", test_bad: outcome, test_after: "passed" });
    expect(run.tests[1].advice).toMatch(advice);
    expect(run.tests[2].traces).toHaveLength(1);
    expect(run.coverage.functions[1].lines).toEqual({ covered: 1, total: 1 });
    expect(JSON.stringify(run).length).toBeLessThan(100_000);
  });
});

test("a failure that comes of the sandbox is told from one of the code", async () => {
  const run = await runOn(
    `import concurrent.futures, subprocess, threading, zoneinfo
def pooled():
    return concurrent.futures.ThreadPoolExecutor().submit(int).result()
def wrapped():
    try:
        subprocess.run(["true"])
    except OSError as error:
        raise ValueError("no tool") from error
def zone():
    return zoneinfo.ZoneInfo("Europe/Oslo")
def lacking():
    import tkinter
def caught():
    try:
        threading.Thread().start()
    except RuntimeError:
        return False
def wrong():
    return False
`,
    `import pytest, subject
@pytest.mark.parametrize("name", "pooled wrapped zone lacking caught wrong".split())
def test_it(name):
    assert getattr(subject, name)()
`,
  );
  expect(run.tests.map((each) => [each.isSandboxLimit, each.advice])).toEqual([
    [true, expect.stringMatching(/^Threads cannot/)],
    [true, expect.stringMatching(/^Processes cannot/)],
    [true, expect.stringMatching(/time-zone data/)],
    [true, expect.stringMatching(/tkinter/)],
    [undefined, expect.stringMatching(/may be the cause.*Threads cannot/)],
    [undefined, null],
  ]);
});

test.each([
  ["import left_pad\n", /subject\.py, line 1: The module 'left_pad' is missing/],
  ["\nimport torch\n", /line 2: The module 'torch' is missing/],
  ["from .models import Invoice\n", /its own package/],
  ["x = undefined\n", /line 1: NameError: name 'undefined' is not defined/],
  ["while True: pass\n", /never ends/],
  ["import sys\nsys.exit(0)\n", /subject\.py, line 2: the file calls exit\(\) while/],
  ["import pytest\npytest.exit('bye')\n", /subject\.py, line 2: the file calls exit\(\) while/],
  ["raise KeyboardInterrupt\n", /line 1: KeyboardInterrupt/],
  ["import os\nos._exit(0)\n", /crashed while importing/],
])("importing %j is refused with its cause", async (source, message) => {
  const attempt = runOn(source, "import subject\n", { seconds: 0.5 });
  await expect(attempt).rejects.toThrow(message);
  await expect(attempt).rejects.toBeInstanceOf(CannotRun);
});

test("a conftest.py that exits is refused with its line", async () => {
  const project = projectOf({
    "subject.py": DOUBLE,
    "conftest.py": "raise SystemExit",
    "test_subject.py": "",
  });
  await expect(runTests(sandbox, project, "test_subject.py")).rejects.toThrow(
    /conftest\.py, line 1: .*exit\(\)/,
  );
});

test.each([
  "def pytest_collection_modifyitems():\n    pytest.exit('enough', returncode=0)",
  "def pytest_runtest_logfinish():\n    pytest.exit('enough', returncode=0)",
  "@pytest.fixture(autouse=True)\ndef stop(request):\n    request.session.shouldfail = 'enough'",
])("a conftest.py that ends the session early is refused with its reason (%#)", async (hook) => {
  const project = projectOf({
    "subject.py": DOUBLE,
    "conftest.py": `import pytest\n${hook}\n`,
    "test_subject.py": "def test_a(): pass\ndef test_b(): pass\n",
  });
  await expect(runTests(sandbox, project, "test_subject.py")).rejects.toThrow(/pytest stopped.*enough/s);
});

test("a file named like a module that Python has loaded is refused", async () => {
  const project = projectOf({ "random.py": DOUBLE, "test_random.py": "import random" });
  await expect(runTests(sandbox, project, "test_random.py")).rejects.toThrow(/Rename the file/);
});

test("coverage says why a branch was missed, and which test ran a line", async () => {
  const run = await runOn(
    "def f(x):\n    if x:\n        return 1\n    return 2\n",
    "from subject import f\ndef test_a(): f(1)\ndef test_b(): pass\ndef test_c(): f(2)\n",
  );
  expect(run.coverage).toMatchObject({ missed: [4], linesByTest: [[2, 3], [], [2, 3]] });
  expect(run.coverage.missedBranches).toEqual([
    { line: 2, reason: expect.stringContaining("was always true") },
  ]);
});

test("stopping a run leaves the sandbox ready for the next", async () => {
  const stop = new AbortController();
  const stopped = runOn(DOUBLE, "def test_a(): pass\ndef test_b():\n    while True: pass\n", {
    signal: stop.signal,
    onProgress: () => stop.abort(),
  });
  await expect(stopped).rejects.toThrow(/abort/);
  expect(outcomes(await runOn(DOUBLE, "def test_a(): pass"))).toEqual({ test_a: "passed" });
});

test("runs leave nothing behind in Python's memory", async () => {
  const census = "import gc\ndef test_count():\n    gc.collect()\n    print(len(gc.get_objects()))\n";
  const counts = [];
  for (let round = 0; round < 7; round++) {
    const source = `import atexit\nTABLE = [[${round}] for _ in range(500)]\natexit.register(lambda: TABLE)\n`;
    counts.push(Number((await runOn(source, `import subject\n${census}`)).tests[0]?.output));
  }
  expect(counts[6] - counts[3]).toBeLessThan(100);
});

test("a promise that one run leaves pending harms no later one", async () => {
  const pending = `import mimetypes, pyodide_js
def test_it():
    mimetypes.suffix_map[".x"] = ".txt"
    pyodide_js.runPythonAsync("1").add_done_callback(print)
`;
  const later = 'import mimetypes\ndef test_it():\n    assert ".x" not in mimetypes.suffix_map\n';
  await runOn("", pending);
  for (let turn = 0; turn < 2; turn++)
    expect((await runOn("", later)).tests.map(({ outcome }) => outcome)).toEqual(["passed"]);
});
