"""Keeps a student's code from the version under test, and from the code that observes it.

Both share one interpreter with it, so this closes the known ways in, and is no proof that there is none.
"""

import builtins
import os
import sys
from collections.abc import Callable, Iterator
from types import CodeType, FrameType
from typing import Any

from pathwise.folders import ROOT
from pathwise.protocol import ProjectDescription
from pathwise.variants import codes_in

_NAMES = frozenset(
    "__globals__ __closure__ __subclasses__ f_back f_globals f_locals getclosurevars pluginmanager get_hookimpls "
    "_hookimpls @enter @pathwise_checked".split()
)
_EVENTS = frozenset(
    "sys._getframe sys._current_frames sys.settrace sys.setprofile sys.addaudithook sys.monitoring.register_callback "
    "gc.get_objects gc.get_referrers gc.get_referents code.__new__ function.__new__ ctypes.cdata "
    "ctypes.PyObj_FromPtr".split()
)
_ON_FILES = frozenset({"open", "os.rename", "os.link"})
_WATCHED = _EVENTS | _ON_FILES | {"exec", "import", "object.__getattr__"}
_HIDDEN_MODULES = ("pathwise", "pyodide", "pyodide_js", "js")
_SEE_THROUGH = frozenset({"inspect", "dis", "importlib", "pkgutil", "pdb", "bdb", "trace"})
"""What these do counts as their caller's doing."""
_HARMLESS = frozenset(
    {"signature", "_signature_from_function", "_has_code_flag", "_signature_is_functionlike"}
)
_READERS = frozenset({"pathwise", "coverage", "hypothesis"})
"""They read a file for ends of their own, even in the middle of a test."""
_LOADERS = frozenset({"get_code", "_get_code_from_file", "_read_directory"})
"""Whatever they read, it is the version under test that then runs."""


class OffLimits(PermissionError):
    def __init__(self, what: str) -> None:
        super().__init__(f"work that is marked may not {what}")


def _frames(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def _package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


class Guard:
    """It is made inside the isolation, which is what removes its audit hook."""

    def __init__(self, project: ProjectDescription) -> None:
        rules = project["guard"]
        self._source = f"{ROOT}/{project['source']}"
        self._own = {f"{ROOT}/{path}" for path in rules["own"]}
        self._secret = {f"{ROOT}/{path}" for path in rules["secret"]}
        self._given = {f"{ROOT}/{file['path']}" for file in project["files"]} - self._own
        here = os.path.dirname(os.path.dirname(__file__))
        self._libraries = (
            "<frozen ",
            here,
            *(each for each in sys.path if each.startswith("/") and not each.startswith(ROOT)),
        )
        self._made: dict[int, CodeType] = {}
        """The code that the student's has run with `exec`, whatever file it claims."""
        self._is_busy = False
        self._getattr = getattr
        sys.addaudithook(self._hear)

    def _is_students(self, frame: FrameType) -> bool:
        code = frame.f_code
        return id(code) in self._made or not (
            code.co_filename in self._given or code.co_filename.startswith(self._libraries)
        )

    def _asked_by_student(self, frame: FrameType | None) -> bool:
        for each in _frames(frame):
            if self._is_students(each):
                return True
            if _package_of(each) not in _SEE_THROUGH or each.f_code.co_name in _HARMLESS:
                return False
        return False

    def _may_open(self, path: str, frame: FrameType | None) -> bool:
        for each in _frames(frame):
            if self._is_students(each):
                return False
            if _package_of(each) in _READERS or (
                each.f_code.co_name in _LOADERS and path not in self._secret
            ):
                return True
        return True

    def _hear(self, event: str, args: tuple[Any, ...]) -> None:
        if event not in _WATCHED or self._is_busy:
            return
        self._is_busy = True
        try:
            self._judge(event, args, sys._getframe().f_back)
        finally:
            self._is_busy = False

    def _judge(self, event: str, args: tuple[Any, ...], frame: FrameType | None) -> None:
        if event == "exec":
            if args[0].co_filename in self._own or (frame and self._is_students(frame)):
                self._admit(args[0])
        elif event in _ON_FILES:
            path = (
                os.path.realpath(os.fsdecode(args[0]))
                if isinstance(args[0], str | bytes | os.PathLike)
                else ""
            )
            if (path in self._secret or path == self._source) and not self._may_open(path, frame):
                raise OffLimits(f"read {os.path.basename(path)}")
        elif (what := self._offence(event, args)) and self._asked_by_student(frame):
            raise OffLimits(what)

    def _offence(self, event: str, args: tuple[Any, ...]) -> str | None:
        if event == "import":
            return f"import {args[0]}" if args[0].partition(".")[0] in _HIDDEN_MODULES else None
        if event != "object.__getattr__":
            return f"use {event}"
        if args[1].endswith("_frame"):
            return "look at frames"
        file = getattr(getattr(args[0], args[1]), "co_filename", None)
        return "look into the code under test" if file == self._source or file in self._secret else None

    def _admit(self, module: CodeType) -> None:
        for code in codes_in(module):
            names = [name for name in code.co_names if not name.startswith("@")]
            if found := _NAMES.intersection(
                [*names, *(each for each in code.co_consts if type(each) is str)]
            ):
                raise OffLimits(f"use {min(found)}")
            self._made[id(code)] = code
            if "getattr" in names:
                vars(builtins)["getattr"] = self._checked_getattr()

    def _checked_getattr(self) -> Callable[..., Any]:
        """A name can be put together at run time."""

        def checked(thing: object, name: str, *default: object) -> Any:
            if name in _NAMES and self._is_students(sys._getframe(1)):
                raise OffLimits(f"use {name}")
            return self._getattr(thing, name, *default)

        return checked

    def for_source_only[T](self, probe: Callable[[int], T]) -> Callable[[int], T]:
        def checked(line: int) -> T:
            self._is_busy = True
            code = sys._getframe(1).f_code
            self._is_busy = False
            if code.co_filename != self._source or (id(code) in self._made and self._source not in self._own):
                raise OffLimits("call a probe")
            return probe(line)

        return checked
