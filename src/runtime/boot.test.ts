import { expect, onTestFinished, test } from "vitest";
import { projectOf, sandbox } from "../../test/core";
import { startSandbox } from "../cli/assets";
import { runTests } from "../paths/run/run";

const TESTS = `import io, statistics, sys, zipfile, zipimport
import pytest

def test_the_solver_and_the_bug_finder_import_only_bytecode():
    import pathwise.solver.driver, pathwise.bugs.check
    specs = filter(None, (getattr(each, "__spec__", None) for each in list(sys.modules.values())))
    archived = [each.origin for each in specs if isinstance(each.loader, zipimport.zipimporter)]
    assert len(archived) > 400
    assert [each for each in archived if each.endswith(".py")] == []

def test_a_zip_of_the_users_own_is_imported_as_at_home(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "own.zip", "w") as archive:
        for name in ("zipped/__init__.py", "zipped/part.py", "zipped.py"):
            archive.writestr(name, "")
    monkeypatch.syspath_prepend(tmp_path / "own.zip")
    import zipped.part
    assert zipped.__file__ == f"{tmp_path}/own.zip/zipped/__init__.py"
    assert zipped.part.__file__ == f"{tmp_path}/own.zip/zipped/part.py"
    with pytest.raises(ImportError):
        zipped.__loader__.get_filename("absent")

def test_pytest_still_colours_source_when_asked():
    from _pytest._io import TerminalWriter
    writer = TerminalWriter(io.StringIO())
    writer.hasmarkup = True
    assert "\\x1b[" in writer._highlight("def f(): pass")
    from pygments.lexers.python import PythonLexer
    assert isinstance(PythonLexer, type)

def test_the_library_keeps_its_docstrings_and_pytest_its_asserts():
    assert statistics.mean.__doc__.startswith("Return the sample arithmetic mean")
    with pytest.raises(ValueError) as caught:
        int("x")
    with pytest.raises(AssertionError):
        caught.match("something else")
`;

test("Python's archives are lean, and code cannot tell", async () => {
  // Other tests' packages bring more of the library into a runtime that they share.
  const fresh = startSandbox();
  onTestFinished(() => fresh.close());
  const { tests } = await runTests(fresh, projectOf({ "subject.py": "", "test_it.py": TESTS }), "test_it.py");
  expect(tests.map(({ outcome, details }) => details || outcome)).toEqual(Array(4).fill("passed"));
});

test.each(["html", "xml"])("a file named %s.py clashes, as under native pytest", async (name) => {
  const project = projectOf({ [`${name}.py`]: "", "test_it.py": "def test_it(): pass" });
  await expect(runTests(sandbox, project, "test_it.py")).rejects.toThrow(/Rename the file/);
});
