"""Guards one run of an input: undoes its patches, empties its folder, and records what it asked of the machine.

An exported test runs on a real machine. So an input that looks outside its scratch folder, or meets
a limit of the sandbox, is refused.
"""

import logging
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pathwise import folders, limits
from pathwise.folders import HOME, ROOT, SCRATCH, SITE
from pathwise.solver import audit
from pathwise.threads import fixed
from pathwise.threads.scheduler import Deadlock, Scheduler

FOLDER = f"{SCRATCH}/solver"

_LIBRARY = ("/lib/python", "/lib/packages.zip", "/lib/pathwise.zip", SITE)
_REMOVALS = frozenset(("os.rmdir", "os.rename", "shutil.rmtree", "shutil.move"))
_MAX_WAIT = 2
_MISSING = object()
_MAX_NAME_BYTES = 140
_MAX_SHOWN_PATH = 100

Supplier = Callable[[str, audit.Access], object]
"""May make a file that the code is about to look for, and gives something true if it has."""


class SideEffectRefused(BaseException):
    """Not an `Exception`, so that the user's handlers let it through."""


def is_within(place: str, folder: str) -> bool:
    return f"{place}/".startswith(f"{folder.rstrip('/')}/")


def _log_handlers() -> dict[logging.Logger, list[logging.Handler]]:
    loggers = (logging.root, *logging.root.manager.loggerDict.values())
    return {each: each.handlers[:] for each in loggers if isinstance(each, logging.Logger) and each.handlers}


class SideEffectGuard(audit.Observer):
    def __init__(self, folder: str = FOLDER, counterpart: Callable[[Any], Any] = lambda real: real) -> None:
        self.folder = folder
        self.counterpart = counterpart
        """From a module, class or function of the input's, the one of the version that is run."""
        self.subject: Any = None
        """The object, class or module on which the function is called."""
        self.objects: dict[object, list[Any]] = {}
        """By their shape, the objects built so far, to which a later part of the input may refer."""
        self.variables_in_view: list[Callable[[], object]] = []
        """Each reads a variable of a module that the input has set."""
        self.calls_of_doubles: list[tuple[Any, ...]] = []
        self.undo: list[Callable[[], object]] = []
        self.used: set[object] = set()
        """The patches that were called."""
        self.paths: list[Path] = []
        """The paths that were handed to the code."""
        self.touched: dict[str, None] = {}
        """The places in the folder that the code asked about or changed."""
        self.touched_files = False
        self.traps_floats = False
        self.modes: dict[str, int] = {}
        """The permissions that the code gave, by the path from the folder."""
        self.suppliers: list[Supplier] = []
        self.supplied: list[Callable[[Any], None]] = []
        """For each thing that the suppliers made, a function that adds to a `Script` the lines that make it."""
        self.variables: dict[str, None] = {}
        """The variables that the code read from the environment."""
        self.uses_whole_environment = False
        self.reads_command_line = False
        self.missing_modules: dict[str, None] = {}
        self.loggers: dict[str, bool] = {}
        """The loggers whose handlers the code changed, and whether each had any before."""
        self.refusal: str | None = None
        """Why no test can hold this input, in words that follow "the code"."""
        self.outside: str | None = None
        """The place that it was refused for."""
        self.scheduler: Scheduler | None = fixed.FixedScheduler() if fixed.scheduled else None
        """The run's threads end with it."""

    def __enter__(self) -> "SideEffectGuard":
        self._handlers = _log_handlers()
        audit.observer = self
        if self.scheduler:
            self.scheduler.__enter__()
        return self

    def __exit__(self, _kind: object, error: object, _traceback: object) -> None:
        if isinstance(error, Deadlock):
            self.meet_limit("can hang under some schedules of its threads, which Find races shows")
        if self.scheduler:
            self._end_threads(self.scheduler)
        audit.observer = None
        while self.undo:
            self.undo.pop()()
        self._restore_log_handlers()
        if self.touched or self.paths:
            clear_folder(self.folder)

    def _end_threads(self, scheduler: Scheduler) -> None:
        """At home, a test would wait in earnest, and a thread would outlive the patches that keep it from the machine."""
        left = scheduler.threads[1:]
        if scheduler.now > _MAX_WAIT:
            self.meet_limit(f"waits for more than {_MAX_WAIT} s")
        elif any(not each.is_background for each in left) or (left and (self.undo or self.touched_files)):
            self.meet_limit("leaves a thread running")
        scheduler.__exit__()

    def _restore_log_handlers(self) -> None:
        """Loggers outlive a run. After `if not log.handlers:` has added one, no other run would open its file."""
        for logger in _log_handlers().keys() | self._handlers.keys():
            before = self._handlers.get(logger, [])
            if logger.handlers != before:
                self.loggers[logger.name] = bool(before)
                logger.handlers = before

    def patch(self, owner: object, name: str, value: object) -> None:
        old = vars(owner).get(name, _MISSING)
        setattr(owner, name, value)
        self.undo.append(lambda: delattr(owner, name) if old is _MISSING else setattr(owner, name, old))

    def new_path(self, suffix: str) -> Path:
        self.paths.append(Path(self.folder, file_name(len(self.paths) + 1, suffix)))
        return self.paths[-1]

    def is_given(self, place: str) -> bool:
        return any(is_within(place, str(each)) for each in self.paths)

    def meet_limit(self, reason: str) -> None:
        self.refusal = self.refusal or reason

    def refuse(self, reason: str) -> None:
        self.meet_limit(reason)
        raise SideEffectRefused

    def on_path(self, name: str, access: audit.Access) -> None:
        place = os.path.abspath(name)
        if is_within(place, self.folder):
            self._enter_folder(name, place, access)
        elif access in ("create", "destroy"):
            self._refuse_place("changes", name, place)
        elif not (place.startswith(_LIBRARY) or audit.is_bookkeeping()):
            # The project's own files are there at home too, but other files lie among them.
            is_known = is_within(self.folder, place) or (is_within(place, ROOT) and os.path.exists(place))
            if not is_known or access == "list":
                self._refuse_place("looks at", name, place)
            self.touched_files = True

    def _enter_folder(self, name: str, place: str, access: audit.Access) -> None:
        if len(os.fsencode(max(name.split("/"), key=len))) > _MAX_NAME_BYTES:
            self.refuse("uses a file name that is too long for some systems")
        self.touched_files = True
        if place not in self.touched:
            self.touched[place] = None
            if self.suppliers and not os.path.lexists(place) and not self.is_given(place):
                any(supply(name, access) for supply in self.suppliers)

    def _refuse_place(self, verb: str, name: str, place: str) -> None:
        self.outside = self.outside or place
        shown = os.path.relpath(place, ROOT) if is_within(place, ROOT) else name.replace(HOME, "~")
        if is_within(place, os.path.dirname(self.folder)) or is_within(self.folder, place):
            shown = "a place above its own folder"
        elif is_within(place, SCRATCH):
            shown = "a place that it remembers from an earlier call"
        self.refuse(f"{verb} {shown[:_MAX_SHOWN_PATH]}, which a test cannot send to tmp_path")

    def on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        path = arguments[0]
        if isinstance(path, int):
            if path <= 2 or not self.touched:
                self.refuse("uses a file descriptor that it did not open")
        elif event in ("os.chmod", "os.mkdir") and isinstance(arguments[1], int):
            # Permissions bind nobody here, but on a real machine a test must not lock itself out.
            needed = 0o700 if event == "os.mkdir" or os.path.isdir(path) else 0o600
            if arguments[1] & needed != needed:
                self.refuse("takes away its own right to a file")
            if event == "os.chmod":
                self.modes[os.path.relpath(os.fsdecode(path), self.folder)] = arguments[1] & 0o777
        elif event in _REMOVALS and os.path.abspath(os.fsdecode(path)) == self.folder:
            # Pyodide refuses this, and a real machine does not.
            self.refuse("removes the folder that it runs in")

    def on_variable(self, name: str | None) -> None:
        if name is None:
            self.uses_whole_environment = True
        elif not re.fullmatch(r"_\w+_COMPLETE", name):
            # A shell sets that one for click only while it completes a word.
            self.variables[name] = None

    def on_setting_variable(self, name: str) -> None:
        self.uses_whole_environment = True
        self.restore_variable(name)

    def restore_variable(self, name: str) -> None:
        old = os.environ.get(name)
        self.undo.append(lambda: set_variable(name, old))

    def on_missing_module(self, name: str) -> None:
        self.missing_modules[name] = None

    def on_failed_import(self, name: str) -> None:
        """A test hides what the code itself asked for, and nothing that the library needs."""
        if name not in self.missing_modules and name not in sys.modules:
            self.meet_limit(limits.lacking(name))

    def on_command_line(self) -> None:
        self.reads_command_line = True

    def on_statement(self, database: str, opener: audit.Observer, sql: str) -> None:
        if opener is not self:
            self.meet_limit(f"uses a connection to {os.path.basename(database)} that is already open")


def set_variable(name: str, text: str | None) -> None:
    if text is not None:
        os.environ[name] = text
    elif name in os.environ:
        del os.environ[name]


def file_name(number: int, suffix: str) -> str:
    return f"data{number if number > 1 else ''}{suffix}"


def clear_folder(folder: str = FOLDER) -> None:
    os.chdir("/")
    folders.empty(folder)
    os.chdir(folder)


def folder_contents(root: str) -> dict[str, bytes | None]:
    paths = sorted(Path(folder, name) for folder, folders, files in os.walk(root) for name in folders + files)
    return {str(path.relative_to(root)): path.read_bytes() if path.is_file() else None for path in paths}
