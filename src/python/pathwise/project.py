"""Writes the user's files out, and tells their modules from Python's own."""

import binascii
import linecache
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import decode_source
from itertools import filterfalse
from pathlib import Path
from types import ModuleType

from pathwise import folders
from pathwise.folders import ROOT
from pathwise.packages import own_metadata, site
from pathwise.protocol import ProjectDescription, ProjectFile

_PROVIDED = (
    sys.stdlib_module_names
    | {name.partition(".")[0] for name in sys.modules}
    | {*"pytest _pytest py pluggy coverage iniconfig packaging pygments".split()}
)
_CODING_LINE = re.compile(r"\A((?:[ \t\f]*(?:#.*)?\n)??[ \t\f]*#.*?coding[:=][ \t]*)[-\w.]+", re.ASCII)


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


def _is_own(name: str, module: ModuleType) -> bool:
    top = name.partition(".")[0]
    if top not in _PROVIDED and top not in site.modules:
        return True
    # The user's file may shadow one of Python's, and a stand-in may replace one.
    return is_stand_in(module) or (
        type(module) is ModuleType and str(vars(module).get("__file__")).startswith(ROOT)
    )


_library_modules: dict[str, ModuleType] = {}
"""The modules already found not to be the user's. It is a cache, since a search asks again and again."""


def own_modules() -> dict[str, ModuleType]:
    """Those that came from the user's files, or that the user's code put in `sys.modules`."""
    if not _library_modules.items() <= sys.modules.items():
        for name in [
            name for name, module in _library_modules.items() if sys.modules.get(name) is not module
        ]:
            del _library_modules[name]
    found = {}
    for name in list(filterfalse(_library_modules.__contains__, sys.modules)):
        module = sys.modules[name]
        if _is_own(name, module):
            found[name] = module
        else:
            _library_modules[name] = module
    return found


def forget_modules() -> dict[str, ModuleType]:
    """Takes the user's modules out of `sys.modules`, and gives them."""
    return {name: sys.modules.pop(name) for name in own_modules()}


def _content_of(file: ProjectFile) -> bytes:
    text = file["text"]
    if "base64" in file:
        content = binascii.a2b_base64(file["base64"])
        if not file["path"].endswith(".py"):
            return content
        try:
            text = decode_source(content)
        except (SyntaxError, UnicodeError, LookupError):
            return content
    if file["path"].endswith(".py"):
        # Source was decoded on the way in, so its `coding:` line no longer applies.
        text = _CODING_LINE.sub(r"\1utf-8", text, count=1)
    return text.encode(errors="replace")


def _write(files: list[ProjectFile]) -> None:
    for folder in (ROOT, folders.HOME, folders.TMP, folders.TEMPORARY):
        folders.empty(folder)
    for file in files:
        path = Path(ROOT, file["path"])
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_content_of(file))


def _is_module(folder: str, name: str) -> bool:
    """A plain folder does not hide a package of its name."""
    return name.endswith(".py") or os.path.exists(f"{folder}/{name}/__init__.py")


@contextmanager
def opened(description: ProjectDescription) -> Iterator[Project]:
    """Lays the files out afresh. `isolation.isolated` undoes what they then do to the interpreter."""
    _write(description["files"])
    roots = [os.path.normpath(f"{ROOT}/{root}") for root in description["importRoots"]]
    sys.path[:] = [*roots, *(entry for entry in sys.path if not entry.startswith(ROOT))]
    site.hide(
        {
            name.removesuffix(".py")
            for root in roots
            if os.path.isdir(root)
            for name in os.listdir(root)
            if _is_module(root, name)
        }
    )
    own_metadata.supply(description["files"])
    os.chdir(roots[0])
    tempfile.tempdir = folders.TEMPORARY
    for entry in [entry for entry in sys.path_importer_cache if entry.startswith(ROOT)]:
        del sys.path_importer_cache[entry]
    linecache.clearcache()
    source = f"{ROOT}/{description['source']}"
    yield Project(source, description["module"], Path(source).read_text(encoding="utf-8"))
