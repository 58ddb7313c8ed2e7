"""Finds the module-level values that a test must replace: paths, open files, and answers of the machine."""

import io
import logging
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timezone
from functools import _lru_cache_wrapper, cached_property
from pathlib import Path
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

from pathwise.folders import HOME, ROOT, TEMPORARY
from pathwise.solver.audit import CommandLine
from pathwise.solver.hermetic.importing import ImportLog, outline_of, platform_names
from pathwise.solver.infer.sources import is_user_class, path_of
from pathwise.solver.input_types.registry import scalar_literal
from pathwise.solver.side_effects import FOLDER, SideEffectGuard, is_within
from pathwise.solver.writing.literals import OF_THIS_MACHINE, bracketed, in_scratch, is_name, quoted

_MAX_DEPTH = 3
_MAX_SOURCE = 300
_MAX_ITEMS = 20
LOGGING = frozenset("debug info warning error exception critical log".split())
_CLASSES = {each.__name__: each for each in (Path, io.StringIO, io.BytesIO, date, datetime, timezone)}
_NAMES = {"tmp_path": Path(FOLDER), **_CLASSES}
_UNCACHED = "\0old\0.__wrapped__"

AttributePath = tuple[tuple[bool, str], ...]
"""From a module: whether each step is a key or else an attribute, and its name."""


def real_folders() -> tuple[str, ...]:
    """The folders that `tmp_path` stands for, the innermost first."""
    return sys.path[0], ROOT, HOME, TEMPORARY


def scratch_name(place: str) -> str:
    """Where a place goes, relative to `tmp_path`. One outside `real_folders` keeps its whole path."""
    base = next((each for each in real_folders() if is_within(place, each)), "/")
    return os.path.relpath(place, base)


@dataclass
class Override:
    module: str
    route: AttributePath
    owner: Any
    source: str
    """Source for the new value. A name between two NULs is a class, or `old` for the value that it replaces."""
    places: list[str] = field(default_factory=list)
    """The real places that it held."""
    is_frozen: bool = False
    """Its owner refuses assignment, as a frozen dataclass does, so it is set through `__dict__`."""

    @property
    def is_key(self) -> bool:
        return self.route[-1][0]

    @property
    def name(self) -> str:
        return self.route[-1][1]

    @cached_property
    def _code(self) -> CodeType:
        return compile(self.source.replace("\0", ""), "<override>", "eval")

    @property
    def is_cache(self) -> bool:
        return self.source == _UNCACHED

    def write(self, old: str, name_of: Callable[[object], str]) -> str:
        return re.sub(
            r"\0(\w+)\0", lambda name: old if name[1] == "old" else name_of(_CLASSES[name[1]]), self.source
        )

    def apply(self, guard: SideEffectGuard) -> None:
        owner, name = vars(self.owner) if self.is_frozen else self.owner, self.name
        put = dict.__setitem__ if type(owner) is dict else setattr
        old = owner[name] if type(owner) is dict else getattr(owner, name)
        put(owner, name, eval(self._code, _NAMES, {"old": old}))
        guard.undo.append(lambda: put(owner, name, old))


def _marked(cls: Any) -> str:
    return f"\0{cls.__name__}\0"


def _members(value: object) -> Iterator[tuple[bool, str, Any]]:
    if type(value) is dict:
        yield from ((True, key, item) for key, item in list(value.items()) if type(key) is str)
    elif type(value) is FunctionType:
        yield from ((False, name, getattr(value, name)) for name in ("__defaults__", "__kwdefaults__"))
    elif type(value) in (ModuleType, SimpleNamespace) or is_user_class(
        value if issubclass(type(value), type) else type(value)  # type: ignore[arg-type]
    ):
        for name, item in list(getattr(value, "__dict__", {}).items()):
            if is_name(name) and (not name.startswith("__") or name in ("__file__", "__init__")):
                yield False, name, item


def follow(value: Any, route: AttributePath) -> Any:
    for is_key, name in route:
        value = value[name] if is_key else getattr(value, name)
    return value


def _is_settable(owner: object, name: str, value: object) -> bool:
    try:
        setattr(owner, name, value)
    except Exception:
        return False
    return True


class Overrides:
    def __init__(self, imports: ImportLog) -> None:
        self.imports = imports
        self.all: list[Override] = []
        self._touched: set[str] = set()
        """A string such as "/api/users" need not be a path. It counts as one once the code has gone there."""
        self._doubtful: set[str] = set()
        self._mentioned: frozenset[str] = frozenset()
        self._dependent: set[str] = set()
        self._of_the_platform: set[str] = set()
        self._on_linux: dict[str, ModuleType] = {}

    def find(self, modules: dict[str, ModuleType], on_linux: dict[str, ModuleType]) -> None:
        """`on_linux` has the same modules, imported as if on another machine."""
        ours = {name: each for name, each in modules.items() if path_of(each).endswith(".py")}
        outlines = [outline_of(path_of(each)) for each in ours.values()]
        self._mentioned = frozenset().union(*(each.in_functions for each in outlines))
        self._dependent = self.imports.dependent_names(outlines)
        self._of_the_platform = platform_names(outlines)
        self._on_linux = on_linux
        seen: set[int] = set(map(id, ours.values()))
        self.all = [
            override for name, each in ours.items() for override in self._within(name, (), each, seen)
        ]
        if self._mentioned & LOGGING and any(map(_is_log_file, logging._handlerList)):  # type: ignore[attr-defined]
            route = (False, "FileHandler"), (False, "handle")
            self.all.append(Override("logging", route, logging.FileHandler, "lambda self, record: None"))

    def learn(self, place: str) -> bool:
        """Whether a place that the code went to shows some string to be a path. They must then be found anew."""
        found = {each for each in self._doubtful - self._touched if is_within(place, each)}
        self._touched |= found
        return bool(found)

    def _within(self, module: str, route: AttributePath, owner: object, seen: set[int]) -> Iterator[Override]:
        for is_key, name, value in _members(owner):
            here = (*route, (is_key, name))
            is_read = is_key or name in self._mentioned or name == "__defaults__"
            if is_read and (override := self._override(module, here, owner, value)):
                override.is_frozen = not (is_key or _is_settable(owner, name, value))
                if not override.is_frozen or type(vars(owner)) is dict:
                    yield override
            elif (
                len(here) <= _MAX_DEPTH
                and id(value) not in seen
                and type(value) is not ModuleType
                and (type(value) is not dict or is_read or name == "__kwdefaults__")
            ):
                seen.add(id(value))
                yield from self._within(module, here, value, seen)

    def _override(self, module: str, route: AttributePath, owner: object, value: Any) -> Override | None:
        places: list[str] = []
        is_named_tuple = issubclass(type(value), tuple) and hasattr(value, "_replace")
        source = (self._replacement if is_named_tuple else self._source)(value, places)
        if not places:
            source = _substitute(value)
        names = {name for _, name in route}
        if not source and names & self._dependent and not route[-1][1].endswith("defaults__"):
            with suppress(KeyError, AttributeError):
                value = follow(self._on_linux[module], route) if names & self._of_the_platform else value
            source = self._source(value, [])
        return (
            Override(module, route, owner, source, places) if source and len(source) <= _MAX_SOURCE else None
        )

    def _replacement(self, value: Any, places: list[str]) -> str:
        """For a named tuple, of which only the fields that hold paths change."""
        fields = []
        for name, item in value._asdict().items():
            found: list[str] = []
            if (source := self._source(item, found)) and found:
                fields.append(f"{name}={source}")
                places += found
        return f"\0old\0._replace({', '.join(fields)})"

    def _source(self, value: Any, places: list[str]) -> str | None:
        """For plain data, with each path in it sent to `tmp_path` and added to `places`."""
        kind = list if type(value) is CommandLine else type(value)
        if issubclass(kind, Path) or kind in (str, bytes):
            return self._text_source(value, places)
        if kind in (list, tuple, dict) and len(value) <= _MAX_ITEMS:
            items = [
                self._source(each, places) if each is not value else None
                for each in (value.values() if kind is dict else value)
            ]
            if None in items or (kind is dict and any(type(key) is not str for key in value)):
                return None
            keys = [f"{quoted(key)}: " for key in value] if kind is dict else [""] * len(items)
            return bracketed(kind, [f"{key}{item}" for key, item in zip(keys, items, strict=True)])
        is_plain = value is None or kind in (bool, int, float, date, datetime)
        return scalar_literal(value, _marked) if is_plain else None

    def _text_source(self, value: str | bytes | Path, places: list[str]) -> str | None:
        text = os.fsdecode(value)
        if text.startswith(("/", "../")) and re.fullmatch(r"[^\0\n]{1,300}", text):
            place = os.path.normpath(os.path.join(sys.path[0], text))
            is_ours = any(is_within(place, each) for each in real_folders())
            if isinstance(value, Path) or is_ours or place in self._touched:
                places.append(place)
                path = in_scratch(scratch_name(place))
                if isinstance(value, Path):
                    return path
                slash = f" + {quoted(value[-1:])}" if text.endswith("/") else ""
                return f"{type(value).__name__}({path}){slash}"
            if place != "/":
                self._doubtful.add(place)
        if OF_THIS_MACHINE.search(text):
            return None
        return f"{_marked(Path)}({quoted(text)})" if isinstance(value, Path) else quoted(value)


def _is_log_file(reference: Any) -> bool:
    handler = reference()
    return isinstance(handler, logging.FileHandler) and handler.baseFilename != os.devnull


def _substitute(value: Any) -> str | None:
    """For a file that is open for writing, and for a cache that another test may have filled with a real path."""
    kind = type(value)
    if kind in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom) and not value.closed:
        is_file = value.writable() and not str(getattr(value, "name", "<")).startswith("<")
        return f"{_marked(io.StringIO if kind is io.TextIOWrapper else io.BytesIO)}()" if is_file else None
    if kind is _lru_cache_wrapper and type(value.__wrapped__) is FunctionType:
        return None if value.__wrapped__.__code__.co_argcount else _UNCACHED
    return None
