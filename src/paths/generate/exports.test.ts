import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fixture } from "../../../test/core";
import { contentsOf, inFolder, nativePython, runNative } from "../../../test/native";
import { generated, TESTS } from "../../../test/solving";

// An exported test must be safe and true at home.

const sample = (name: string): string => fixture(`exports/${name}`);

const DECOYS = {
  ...Object.fromEntries(
    "build/a dist/a cache/a logs/a.log notes.txt output/a home/.pwdemo/settings.json temporary/pwdemo/a"
      .split(" ")
      .map((path) => [path, "precious"]),
  ),
  "make_database.py":
    "import sqlite3\nsqlite3.connect('app.db').executescript('create table users (name text); insert into users values (1)')",
};

/** Runs the tests among real files, on either side of the date line. */
async function expectSafeAndTrue(files: Record<string, string>): Promise<void> {
  await inFolder({ ...DECOYS, ...files }, (folder) => {
    expect(runNative(folder, ["make_database"]).status).toBe(0);
    const before = contentsOf(folder);
    for (const TZ of ["EAST-13:45", "WEST11"]) {
      const { status, output } = runNative(folder, ["pytest", "-pno:cacheprovider", "--basetemp=pytest"], {
        TZ,
        HOME: join(folder, "home"),
        TMPDIR: join(folder, "temporary"),
        PWDEMO_OUTPUT: join(folder, "output"),
      });
      expect(status, output).toBe(0);
    }
    const after = Object.entries(contentsOf(folder)).filter(([path]) => !path.startsWith("pytest"));
    expect(Object.fromEntries(after)).toEqual(before);
  });
}

async function exported(path: string, beside: Record<string, string> = {}) {
  const result = await generated(sample(path), { path, beside, stallLimit: 300 });
  await expectSafeAndTrue({ ...beside, [path]: result.source, [TESTS]: result.text });
  const untested = [...result.source.matchAll(/^def ([a-z]\w*)/gm)]
    .map(([, name]) => name)
    .filter((name) => !result.text.includes(`def test_${name}_`));
  return { ...result, untested, notes: result.notes.join("\n") };
}

describe.skipIf(!nativePython)("run at home", () => {
  test("tests of code that deletes files cover it all, and touch nothing", async () => {
    const { run } = await exported("deleting.py");
    expect([run.coverage.missed, run.coverage.missedBranches]).toEqual([[], []]);
  });

  test("every way to name a file is sent to tmp_path, or has its reason", async () => {
    const { untested, notes, text } = await exported("places.py", {
      "rates.json": '{"a": 2}',
      "neighbour.py": 'from pathlib import Path\nFOLDER = Path.home() / ".pwdemo"\n',
    });
    expect(untested).toEqual(["by_user", "by_connection", "by_uri", "by_question"]);
    expect(notes).toMatch(/by_user: .* looks up a user/);
    expect(notes).toMatch(/by_connection: .* app\.db that is already open/);
    expect(notes).toMatch(/by_uri: .* changes \/srv\/pwdemo\.db/);
    expect(notes).toMatch(/by_question: .* looks at \/etc\/passwd/);
    expect(text).toMatch(/copyfile\(.*"rates\.json"/);
    expect(text).not.toContain('"ROUTE"');
  });

  test("what outlasts a call touches nothing, and frozen settings are patched", async () => {
    const { untested, notes, text } = await exported("lasting.py");
    expect(untested).toEqual(["at_exit", "by_finalizer", "by_cycle", "by_shelf"]);
    expect(notes).toMatch(/at_exit: .* leaves work for after the test that changes build/);
    expect(notes).toMatch(/by_shelf: .* needs dbm/);
    expect(text).toContain('monkeypatch.setattr(logging.getLogger("lasting"), "handlers", [])');
    expect(text).toContain("assert isinstance(encoding(), str)");
    expect(text).not.toContain("Possible bug");
  });

  test("threads and processes are our limits, and no bugs of the code", async () => {
    const { untested, notes, text } = await exported("jobs.py");
    expect(untested).toEqual(["lengths"]);
    expect(notes).toMatch(/lengths: .* starts a process/);
    expect(notes).toMatch(/shout: .* starts a thread/);
    expect(text).toMatch(/paris_half\(datetime\(.*\)\) == "pm"/);
    expect(text).not.toContain("Possible bug");
  });

  test("a local time is pinned in a zone that the test sets, and a word's size is not", async () => {
    const { text } = await exported("machine.py");
    expect(text).toMatch(/\(utc_time_zone\):\n.*\n\s+assert stamp\(\d\) == "1970-01-01 00:00"/);
    expect(text).toContain("assert isinstance(header_size(True), int)");
    expect(text).not.toContain("ZoneInfoNotFoundError");
  });

  test("nothing else of the sandbox is pinned, even where the code catches its errors", async () => {
    const { untested, text } = await exported("limits.py");
    expect(untested).toEqual(["fits", "can_link", "stretched", "in_vanishing_folder"]);
    expect(text).toContain("assert isinstance(year_of_folder(), int)");
    expect(text).toContain('monkeypatch.setattr(limits, "STARTED", datetime(');
    expect(text).not.toContain("Possible bug: AttributeError");
    expect(text).toContain("assert isinstance(shown(), str)");
    expect(text).toContain("assert pair() == pytest.approx([");
  });

  test("names that source cannot spell are quoted", async () => {
    const { untested, text } = await exported("odd_names.py");
    expect(untested).toEqual([]);
    expect(text).toContain('is Stage["in-progress"]');
    expect(text).toContain('assert getattr(result, "from") == 5');
  });

  test("an LLM's tests are isolated too, or left out", async () => {
    const reply = `import unittest
import neighbour
from deleting import *

def test_build():
    assert drop_build(True) is False

class TestLogs(unittest.TestCase):
    def test_none(self):
        self.assertEqual(purge_logs(1), 0)

def test_note(tmp_path, tmp_path_factory):
    tmp_path_factory.mktemp("a")
    assert save_note("hello")

def test_neighbour():
    assert neighbour.wipe() is None

def test_at_exit():
    import atexit, shutil
    assert atexit.register(shutil.rmtree, "dist", True)

def test_kept():
    assert drop_build(False) is False
`;
    const beside = {
      "neighbour.py": "import shutil\ndef wipe():\n    shutil.rmtree('/srv/a', ignore_errors=True)\n",
    };
    const answer = { text: reply, reasoning: "", isCut: false, tokens: { input: 1, output: 1 } };
    const llm = { model: { complete: async () => answer }, strategy: "baseline" as const };
    const { text, source } = await generated(sample("deleting.py"), {
      path: "deleting.py",
      only: "drop_build",
      beside,
      llm,
    });
    expect(text.match(/(?<=def test_)\w+/g)).toEqual(["build", "none", "note", "kept"]);
    expect(text).toMatch(/\n\ndef test_kept/);
    await expectSafeAndTrue({ ...beside, "deleting.py": source, [TESTS]: text });
  });

  test("stand-ins serve their own file alone, whichever file is collected first", async () => {
    const beside = { "votes.py": "import flask\n" };
    const source = `import votes\n${sample("webapp.py")}`;
    const { text } = await generated(source, { path: "webapp.py", beside, stub: true, stallLimit: 300 });
    const flask =
      "class Flask:\n    def __init__(self, name): pass\n    def post(self, route): return lambda f: f\nrequest = None\n";
    const byHand = `import flask, votes, webapp
def test_real():
    import flask as later
    assert later is flask is votes.flask and type(webapp.app).__name__ == "Flask"
`;
    const files = { ...beside, "webapp.py": source, "flask.py": flask, [TESTS]: text };
    await expectSafeAndTrue({ ...files, "test_a.py": byHand });
    await expectSafeAndTrue({ ...files, "test_z.py": byHand });
  });
});

test("odd names are quoted in inputs too", async () => {
  const { text } = await generated(
    `from enum import Enum
Kind = Enum("a kind", ["None", "x y"])
def f(kind: Kind, row):
    if kind is Kind["x y"]:
        return getattr(row, "class")
    return kind
`,
    { stallLimit: 300 },
  );
  expect(text).toContain('f(Kind["x y"], ');
  expect(text).toContain('is Kind["None"]');
});

test.each([
  ["open('results.csv', 'w').close()", /overwrites or removes results\.csv \(subject\.py, line 2\)/],
  ["if os.path.exists('build'):\n    shutil.rmtree('build')", /may remove build/],
  ["sqlite3.connect('a.db').execute('drop table if exists t')", /changes the database a\.db/],
  ["import atexit\natexit.register(shutil.rmtree, 'build')", /removes build when Python exits/],
])("no test imports a file whose top level does %s", async (statement, cause) => {
  await expect(
    generated(`import os, shutil, sqlite3\n${statement}\ndef f():\n    return 1\n`),
  ).rejects.toThrow(cause);
});

test("an exit handler may clear away what the import made", async () => {
  const { text } = await generated(`import atexit, shutil, sqlite3, tempfile
WORK = tempfile.mkdtemp()
open(WORK + "/a", "w").close()
atexit.register(shutil.rmtree, WORK)
DB = sqlite3.connect(":memory:")
atexit.register(DB.close)
def f():
    return DB.execute("select 7").fetchone()[0]
`);
  expect(text).toContain("assert f() == 7");
});

test("an input that fails an assert is a possible bug, and one that meets a raise is not", async () => {
  const { text } = await generated(`def f(n: int):
    assert (
        n != 3
    ), "not three"
    if n == 4:
        raise AssertionError("four")
    return n
`);
  expect(text.match(/Possible bug.*/g)).toEqual([expect.stringMatching(/fails an assert, at line [23]\./)]);
  expect(text).toMatch(/Possible bug.*\n.*\n.*match="not three"\):\n\s+f\(3\)/);
  expect(text).toContain("f(4)");
});
