"""Reports to one observer all that the user's code asks of the machine.

An exported test runs on a real machine, where other files exist and other variables are set. So a
question about a file counts as much as a change to one.
"""

import os
import re
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from itertools import islice
from types import CodeType, FrameType
from typing import Any, Literal
from urllib.parse import unquote, urlsplit

import pytest

from pathwise import limits
from pathwise.folders import ROOT

Access = Literal["probe", "read", "list", "create", "destroy"]
"""`create` adds a file or adds to one. `destroy` may lose what a file held."""

ARGV = ["program"]

_ACCESSES: dict[str, tuple[Access, ...]] = {
    "os.listdir": ("list",),
    "os.scandir": ("list",),
    "os.chdir": ("list",),
    "os.mkdir": ("create",),
    "os.link": ("create", "create"),
    "os.symlink": ("create", "create"),
    "os.chmod": ("create",),
    "os.utime": ("create",),
    "os.remove": ("destroy",),
    "os.rmdir": ("destroy",),
    "os.truncate": ("destroy",),
    "os.rename": ("destroy", "destroy"),
    "shutil.rmtree": ("destroy",),
    "shutil.move": ("destroy", "create"),
}
"""For each audit event, what it does to each of its first arguments."""
_PROBES = ("stat", "lstat", "access", "readlink", "statvfs")
"""These raise no audit event."""
_REFUSED = {
    "pathwise.process": limits.PROCESSES,
    "_thread.start": limits.THREADS,
    "socket.": "uses the network",
    "urllib.Request": "uses the network",
    "webbrowser.": "opens a browser",
    "os.kill": "sends a signal",
    "os.chown": "changes a file's owner",
    "ctypes.": "calls into C",
}
_REFUSED_EVENTS = tuple(_REFUSED)
_BOOKKEEPERS = re.compile(
    r"importlib\._bootstrap|_frozen_importlib|zipimport|linecache|inspect|gettext|mimetypes|sysconfig|zoneinfo"
    r"|_pytest|importlib\.metadata"
)
"""Modules that look at the machine for their own purposes, and change nothing."""
_NEEDED_BY_THE_LIBRARY = {
    "pwd": "looks up a user of the machine",
    "grp": "looks up a group of the machine",
    "tzdata": limits.TIME_ZONES,
    "_multiprocessing": limits.PROCESSES,
}
_ONLY_ELSEWHERE = re.compile(
    r"[gs]et(e|res)[ug]id|\w*group\w*|\w*xattr|link|lchown|mkfifo|mknod|nice|openpty|pipe2|sendfile|splice"
    r"|(sched|posix|timerfd)_\w+|eventfd\w*|getrandom|p(read|write)v"
)
"""What `os` has on Linux and lacks here."""


class Observer:
    """Hears what the code asks of the machine. A method may raise, to stop the code."""

    def on_path(self, name: str, access: Access) -> None: ...

    def on_variable(self, name: str | None) -> None:
        """With no name, the whole environment is read."""

    def on_setting_variable(self, name: str) -> None: ...

    def on_missing_module(self, name: str) -> None: ...

    def on_failed_import(self, name: str) -> None:
        """An import of a standard module that the sandbox lacks has raised an error in the user's code."""

    def on_command_line(self) -> None: ...

    def on_statement(self, database: str, opener: "Observer", sql: str) -> None: ...

    def on_event(self, event: str, arguments: tuple[Any, ...]) -> None: ...

    def refuse(self, reason: str) -> None:
        """The reason is in words that follow "the code"."""

    def meet_limit(self, reason: str) -> None:
        """As `refuse`, from a place where nothing may be raised."""


observer: Observer | None = None


@contextmanager
def observing(new: Observer | None) -> Iterator[None]:
    global observer
    outer, observer = observer, new
    try:
        yield
    finally:
        observer = outer


def is_user_frame(frame: FrameType) -> bool:
    return frame.f_code.co_filename.startswith(ROOT)


def callers() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe(1)
    while frame:
        yield frame
        frame = frame.f_back


def is_bookkeeping() -> bool:
    """Whether the library asks for its own sake, as an import or a traceback does."""
    for frame in callers():
        if is_user_frame(frame):
            return False
        if _BOOKKEEPERS.match(frame.f_globals.get("__name__", "")):
            return True
    return False


def _is_inside_removed_tree(name: str) -> bool:
    """`shutil.rmtree` reports its root, and then names each entry from its folder's descriptor."""
    return not os.path.isabs(name) and any(
        frame.f_code.co_name == "_rmtree_safe_fd_step" for frame in islice(callers(), 6)
    )


def _report_path(to: Observer, path: object, access: Access) -> None:
    if isinstance(path, str | bytes | os.PathLike):
        name = os.fsdecode(path)
        if (name != os.devnull or access == "destroy") and not _is_inside_removed_tree(name):
            with observing(None):
                to.on_path(name, access)


def _access_of_open(path: object, flags: int) -> Access:
    if flags & os.O_APPEND or flags & os.O_EXCL or path == os.devnull:
        return "create"
    return "destroy" if flags & (os.O_WRONLY | os.O_RDWR) else "create" if flags & os.O_CREAT else "read"


def _database_file(name: object) -> str | None:
    text = os.fsdecode(name) if isinstance(name, str | bytes | os.PathLike) else ""
    if text.startswith("file:"):
        text = "" if "mode=memory" in text else unquote(urlsplit(text).path)
    return None if text in ("", ":memory:") else text


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if (to := observer) is None:
        return
    if event == "open":
        to.on_event(event, arguments)
        _report_path(to, arguments[0], _access_of_open(arguments[0], arguments[2]))
    elif event in _ACCESSES:
        to.on_event(event, arguments)
        for path, access in zip(arguments, _ACCESSES[event], strict=False):
            _report_path(to, "." if path is None else path, access)
    elif event == "sqlite3.connect":
        _report_path(to, _database_file(arguments[0]), "create")
    elif event.startswith("tempfile."):
        to.on_event(event, arguments)
    elif event.startswith(_REFUSED_EVENTS):
        to.refuse(next(reason for start, reason in _REFUSED.items() if event.startswith(start)))


@cache
def _add_audit_hook() -> None:
    """It runs only once, since an audit hook cannot be removed."""
    sys.addaudithook(_audit)


def _preceded(original: Callable[..., Any], report: Callable[..., None]) -> Callable[..., Any]:
    @wraps(original)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        if observer is not None:
            report(observer, *args, **kwargs)
        return original(*args, **kwargs)

    return wrapper


def _probe(to: Observer, path: object = None, *_: object, dir_fd: object = None, **__: object) -> None:
    if dir_fd is None:
        _report_path(to, path, "probe")


def _reading(to: Observer, _environment: object, name: object = None) -> None:
    if not is_bookkeeping():
        to.on_variable(os.fsdecode(name) if isinstance(name, str | bytes) else None)


def _setting(to: Observer, _environment: object, name: object, *_: object) -> None:
    if isinstance(name, str | bytes) and not is_bookkeeping():
        with observing(None):
            to.on_setting_variable(os.fsdecode(name))


def _tracing(connect: Callable[..., sqlite3.Connection]) -> Callable[..., sqlite3.Connection]:
    """A connection may outlive the call that made it, and SQL can name files too."""

    @wraps(connect)
    def wrapper(database: object, *args: Any, **kwargs: Any) -> sqlite3.Connection:
        connection, opener = connect(database, *args, **kwargs), observer or Observer()
        file = _database_file(database)

        def trace(sql: str) -> None:
            if observer and re.match(r"(?i)\s*(attach\b(?!.*:memory:)|vacuum\b.*\binto\b)", sql):
                observer.meet_limit("names a database file in SQL")
            elif observer and file:
                observer.on_statement(file, opener, sql)

        connection.set_trace_callback(trace)
        return connection

    return wrapper


def _reading_arguments(to: Observer, *_: object) -> None:
    if not is_bookkeeping():
        to.on_command_line()


class CommandLine(list[str]):
    """At home `sys.argv` holds pytest's own arguments, which a parser would take for the program's."""

    __getitem__ = _preceded(list.__getitem__, _reading_arguments)
    __iter__ = _preceded(list.__iter__, _reading_arguments)
    __len__ = _preceded(list.__len__, _reading_arguments)
    __contains__ = _preceded(list.__contains__, _reading_arguments)


def _missing_from_os(name: str) -> None:
    if observer and _ONLY_ELSEWHERE.fullmatch(name) and is_user_frame(sys._getframe(1)):
        observer.meet_limit(limits.lacking(f"os.{name}"))
    raise AttributeError(f"module 'os' has no attribute {name!r}", name=name, obj=os)


class _LastFinder:
    """It is asked for a module only when every other finder has failed."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if observer is None:
            return
        frames = (each for each in callers() if each.f_globals is not globals())
        importer = next(each for each in frames if "importlib" not in each.f_code.co_filename)
        if is_user_frame(importer):
            observer.on_missing_module(name)
        elif name in _NEEDED_BY_THE_LIBRARY and importer.f_code.co_name != "<module>":
            observer.meet_limit(_NEEDED_BY_THE_LIBRARY[name])


def _on_raise(code: CodeType, _offset: int, error: BaseException) -> None:
    """The code may catch what only the sandbox raised, and then return as if that were its behaviour."""
    if observer and code.co_filename.startswith(ROOT):
        is_exhausted = isinstance(error, RecursionError | MemoryError)
        if reason := "runs out of stack or memory" if is_exhausted else limits.limit_behind(error):
            observer.meet_limit(reason)
        elif isinstance(error, ModuleNotFoundError) and error.name in sys.stdlib_module_names:
            observer.on_failed_import(error.name)


@contextmanager
def _monitoring_raises() -> Iterator[None]:
    monitoring = sys.monitoring
    tool = next(each for each in range(6) if monitoring.get_tool(each) is None)
    monitoring.use_tool_id(tool, "pathwise.guard")
    monitoring.register_callback(tool, monitoring.events.RAISE, _on_raise)
    monitoring.set_events(tool, monitoring.events.RAISE)
    try:
        yield
    finally:
        monitoring.free_tool_id(tool)


def replace_os_function(patch: pytest.MonkeyPatch, name: str, new: Callable[..., Any]) -> None:
    """`shutil` looks a function up in these sets to learn which keywords it takes."""
    for abilities in ("supports_dir_fd", "supports_fd", "supports_follow_symlinks"):
        if getattr(os, name) in getattr(os, abilities):
            patch.setattr(os, abilities, getattr(os, abilities) | {new})
    patch.setattr(os, name, new)


@contextmanager
def installed() -> Iterator[None]:
    """Enter it before the user's files are imported, since they may bind these functions."""
    _add_audit_hook()
    with pytest.MonkeyPatch.context() as patch, _monitoring_raises():
        for name in _PROBES:
            replace_os_function(patch, name, _preceded(getattr(os, name), _probe))
        patch.setattr(os, "getcwd", _preceded(os.getcwd, lambda to: _report_path(to, ".", "probe")))
        patch.setattr(os, "__getattr__", _missing_from_os, raising=False)
        for name, report in (
            ("__getitem__", _reading),
            ("__iter__", _reading),
            ("__setitem__", _setting),
            ("__delitem__", _setting),
        ):
            patch.setattr(os._Environ, name, _preceded(getattr(os._Environ, name), report))
        connect = _tracing(sqlite3.connect)
        patch.setattr(sqlite3, "connect", connect)
        patch.setattr(sqlite3.dbapi2, "connect", connect)
        patch.setattr(sys, "argv", CommandLine(ARGV))
        patch.setattr(sys, "meta_path", [*sys.meta_path, _LastFinder])
        yield
