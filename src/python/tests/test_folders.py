import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from pathwise import folders

SOURCES = Path(__file__).parents[1]

# The audit hook stops a deletion before it happens, so that a fault in the package cannot harm this machine.
RUN_TESTS = """
import json, os, sys

def refuse_outside(event, arguments):
    if event in ("shutil.rmtree", "os.remove", "os.rmdir") and arguments[-1] in (None, -1):
        if not os.path.abspath(arguments[0]).startswith(sys.argv[1] + "/"):
            print("It tried to delete", arguments[0], file=sys.__stderr__, flush=True)
            os._exit(9)

sys.addaudithook(refuse_outside)
from unittest.mock import Mock
from pathwise import api, clock, isolation
clock.host = Mock()
isolation.install(lambda work: work(), lambda: False)
print(api.handle(sys.argv[2], lambda event: None))
"""


@pytest.fixture
def machine(tmp_path):
    """A home and a temporary folder, each with a file to lose, and an empty folder to give as the root."""
    for name in ("home", "tmp", "root"):
        (tmp_path / name).mkdir()
    for name in ("home", "tmp"):
        (tmp_path / name / "thesis.txt").write_text("precious")
    return tmp_path.resolve()


def run_python(machine, *arguments, **variables):
    places = {"HOME": machine / "home", "TMPDIR": machine / "tmp", "PYTHONPATH": SOURCES}
    command = [sys.executable, "-B", "-c", *arguments]
    return subprocess.run(command, cwd=machine, env=places | variables, capture_output=True, text=True)


def run_tests(machine, project_of, **variables):
    project = project_of({"subject.py": "x = 1", "test_subject.py": "def test_it(tmp_path): pass"})
    request = {"op": "measure", "project": project, "tests": "test_subject.py", "seconds": 30, "seed": 0}
    text = json.dumps(request | {"skip": [], "shallow": []})
    return run_python(machine, RUN_TESTS, machine / "root", text, **variables)


def files_in(machine):
    return sorted(str(path.relative_to(machine)) for path in machine.rglob("*") if path.is_file())


def test_a_run_deletes_nothing_outside_its_root(machine, project_of):
    run = run_tests(machine, project_of, PATHWISE_DISPOSABLE_ROOT=machine / "root")
    assert run.returncode == 0, run.stderr
    assert "1 passed" in json.loads(run.stdout)["output"]
    outside = [path for path in files_in(machine) if not path.startswith("root/")]
    assert outside == ["home/thesis.txt", "tmp/thesis.txt"]


def test_a_run_with_no_root_is_refused(machine, project_of):
    run = run_tests(machine, project_of)
    assert "PermissionError: /project is not inside PATHWISE_DISPOSABLE_ROOT" in run.stderr
    assert files_in(machine) == ["home/thesis.txt", "tmp/thesis.txt"]


def test_every_module_imports_with_no_root(machine):
    walk = "import pathwise, pkgutil\nfor each in pkgutil.walk_packages(pathwise.__path__, 'pathwise.'): __import__(each.name)"
    run = run_python(machine, walk)
    assert run.returncode == 0, run.stderr


@pytest.mark.parametrize("change", [folders.empty, folders.remove, folders.unlock])
def test_no_path_leads_out_of_the_root(machine, change):
    link = f"{folders.TEMPORARY}/{change.__name__}"
    os.makedirs(folders.TEMPORARY, exist_ok=True)
    os.symlink(machine, link)
    by_dots = os.path.join(folders.TOP, os.path.relpath(machine / "home", folders.TOP))
    for path in (str(machine / "home"), f"{link}/home", f"{link}/", by_dots, folders.TOP):
        with pytest.raises(PermissionError):
            change(path)
    change(link)
    assert files_in(machine) == ["home/thesis.txt", "tmp/thesis.txt"]
