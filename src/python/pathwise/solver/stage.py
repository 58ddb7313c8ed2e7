"""Where one input runs: its patches, its scratch folder, and a guard on all else.

An exported test runs on a real machine. So an input that would write outside its scratch folder,
or reach for a process, a thread or the network, is thrown away.
"""

import os
import shutil
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from pathwise.project import ROOT, SCRATCH, TEMPORARY

FOLDER = f"{SCRATCH}/solver"

_CHANGES = frozenset(
    "os.remove os.rmdir os.mkdir os.rename os.link os.symlink os.chmod os.truncate os.utime os.chdir "
    "shutil.rmtree shutil.move shutil.copyfile shutil.copytree sqlite3.connect".split()
)
_REMOVALS = frozenset(("os.rmdir", "os.rename", "shutil.rmtree", "shutil.move"))
_READS = frozenset(("open", "os.listdir", "os.scandir", "os.walk", "glob.glob"))
_OUTSIDE = (
    "pathwise.process",
    "socket.",
    "_thread.start",
    "urllib.Request",
    "os.kill",
    "os.chown",
    "webbrowser.",
    "ctypes.",
)
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT
_MISSING = object()


class OutOfBounds(BaseException):
    pass


class Stage:
    current: "Stage | None" = None

    def __init__(self) -> None:
        self.undo: list[Callable[[], object]] = []
        self.used: set[object] = set()
        """The patches that were called."""
        self.paths: list[Path] = []
        self.uses_working_directory = False
        self.touched_files = False
        self.trespassed = False

    def __enter__(self) -> "Stage":
        Stage.current = self
        return self

    def __exit__(self, *_: object) -> None:
        Stage.current = None
        while self.undo:
            self.undo.pop()()
        if self.touched_files or self.paths:
            clear_folder()

    def patch(self, owner: object, name: str, value: object) -> None:
        old = vars(owner).get(name, _MISSING)
        setattr(owner, name, value)
        self.undo.append(lambda: delattr(owner, name) if old is _MISSING else setattr(owner, name, old))

    def new_path(self, suffix: str) -> Path:
        self.paths.append(Path(FOLDER, file_name(len(self.paths) + 1, suffix)))
        return self.paths[-1]

    def _check_path(self, path: object, changes: bool) -> None:
        if isinstance(path, int):
            # On a real machine, a number is somebody else's file descriptor.
            self.trespassed |= path <= 2 or not self.touched_files
            return
        if not isinstance(path, str | bytes | os.PathLike) or path == ":memory:":
            return
        name = os.fsdecode(path)
        if not changes and name.startswith(("/lib/", ROOT)):
            return
        self.touched_files = True
        place = os.path.abspath(name)
        is_given = any(f"{place}/".startswith(f"{each}/") for each in self.paths)
        is_in_folder = f"{place}/".startswith(f"{FOLDER}/")
        # However it was spelt, a path that we did not hand out came from the working directory.
        self.uses_working_directory |= is_in_folder and not (is_given and os.path.isabs(name))
        is_temporary = os.path.isabs(name) and f"{place}/".startswith(f"{TEMPORARY}/")
        self.trespassed |= not is_in_folder and not is_temporary

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _READS:
            self._check_path(
                arguments[0] if arguments[0] is not None else ".",
                event == "open" and bool(arguments[2] & _WRITING),
            )
        elif event in _CHANGES:
            # Permissions bind nobody here, but on a real machine a test must not lock itself out.
            if event in ("os.chmod", "os.mkdir") and isinstance(arguments[1], int):
                needed = 0o700 if event == "os.mkdir" or os.path.isdir(arguments[0]) else 0o600
                self.trespassed |= arguments[1] & needed != needed
            if event in _REMOVALS and isinstance(arguments[0], str | os.PathLike):
                # Pyodide refuses to remove the working directory, and a real machine does not.
                self.trespassed |= os.path.abspath(arguments[0]) in (FOLDER, TEMPORARY)
            for path in arguments[:2]:
                if not isinstance(path, int):
                    self._check_path(path, True)
        elif event.startswith(_OUTSIDE):
            self.trespassed = True
        else:
            return
        if self.trespassed:
            raise OutOfBounds


def file_name(number: int, suffix: str) -> str:
    return f"data{number if number > 1 else ''}{suffix}"


def clear_folder() -> None:
    os.chdir("/")
    shutil.rmtree(FOLDER, ignore_errors=True)
    os.makedirs(FOLDER, exist_ok=True)
    os.chdir(FOLDER)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if Stage.current is not None:
        Stage.current.audit(event, arguments)


@cache
def install_guard() -> None:
    """Once only, as an audit hook cannot be taken off again."""
    sys.addaudithook(_audit)
