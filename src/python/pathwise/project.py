"""The user's files in memory, and a clean slate for each request."""

import builtins
import linecache
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from pathwise.messages import Json

ROOT = "/project"
SCRATCH = "/tmp/pathwise"
TEMPORARY = f"{SCRATCH}/temporary"

_PROVIDED = (
    sys.stdlib_module_names
    | {name.partition(".")[0] for name in sys.modules}
    | {*"pytest _pytest py pluggy coverage iniconfig packaging pygments".split()}
)
_CODING_LINE = re.compile(r"\A((?:.*\n)??[ \t\f]*#.*?coding[:=][ \t]*)[-\w.]+")


@dataclass(frozen=True)
class Project:
    source: str
    """The absolute path of the file that holds the focal function."""
    module: str
    text: str

    def name_clash(self) -> str | None:
        name = self.module.partition(".")[0]
        if name in sys.modules:
            return (
                f"Python has already imported its own module '{name}', so `import {name}` "
                "cannot reach your file, here or under pytest. Rename the file."
            )
        return None


def is_stand_in(thing: object) -> bool:
    return type(thing).__name__ == "StandIn"


def own_modules() -> dict[str, ModuleType]:
    """Those that came from the user's files, or that the user's code put in `sys.modules`."""

    def is_own(name: str, module: ModuleType) -> bool:
        if name.partition(".")[0] not in _PROVIDED:
            return True
        # The user's file may shadow one of Python's, and a stand-in may replace one.
        return is_stand_in(module) or (
            type(module) is ModuleType and str(vars(module).get("__file__")).startswith(ROOT)
        )

    return {name: module for name, module in list(sys.modules.items()) if is_own(name, module)}


def forget_modules() -> None:
    for name in own_modules():
        del sys.modules[name]


def _write(files: list[Json]) -> None:
    for folder in (ROOT, SCRATCH, TEMPORARY):
        shutil.rmtree(folder, ignore_errors=True)
        os.makedirs(folder, exist_ok=True)
    for file in files:
        path = Path(ROOT, file["path"])
        path.parent.mkdir(parents=True, exist_ok=True)
        # The text was decoded on the way in, so its `coding:` line no longer applies.
        text = _CODING_LINE.sub(r"\1utf-8", file["text"], count=1) if path.suffix == ".py" else file["text"]
        path.write_text(text, encoding="utf-8", errors="replace")


@contextmanager
def _restoring_interpreter() -> Iterator[None]:
    path, finders, depth = sys.path[:], sys.meta_path[:], sys.getrecursionlimit()
    environment, names, modules = dict(os.environ), dict(vars(builtins)), dict(sys.modules)
    kinds = {name: type(module) for name, module in modules.items()}
    streams = sys.stdin, sys.stdout, sys.stderr
    try:
        yield
    finally:
        os.chdir("/")
        forget_modules()
        # A lazy importer changes the class of modules that are not its own, and would outlive its file.
        for name, module in list(sys.modules.items()):
            if type(module) is not kinds.get(name, ModuleType) and issubclass(type(module), ModuleType):
                if modules.get(name) is module:
                    object.__setattr__(module, "__class__", kinds[name])
                else:
                    del sys.modules[name]
        sys.modules.update(modules)
        sys.path[:], sys.meta_path[:] = path, finders
        sys.stdin, sys.stdout, sys.stderr = streams
        sys.setrecursionlimit(depth)
        os.environ.clear()
        os.environ.update(environment)
        for name in vars(builtins).keys() - names.keys():
            delattr(builtins, name)
        vars(builtins).update(names)


@contextmanager
def opened(description: Json) -> Iterator[Project]:
    """Lays the files out afresh, and afterwards undoes what they did to the interpreter."""
    with _restoring_interpreter():
        _write(description["files"])
        roots = [os.path.normpath(f"{ROOT}/{root}") for root in description["importRoots"]]
        sys.path[:0] = roots
        os.chdir(roots[0])
        tempfile.tempdir = TEMPORARY
        for entry in [entry for entry in sys.path_importer_cache if entry.startswith(ROOT)]:
            del sys.path_importer_cache[entry]
        linecache.clearcache()
        source = f"{ROOT}/{description['source']}"
        yield Project(source, description["module"], Path(source).read_text(encoding="utf-8"))
