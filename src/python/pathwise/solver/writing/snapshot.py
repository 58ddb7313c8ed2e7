"""A value frozen as plain data, so that runs in different imports of a module can be compared."""

from __future__ import annotations

import collections
import dataclasses
import enum
import inspect
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from types import SimpleNamespace
from typing import Any, Literal
from unittest.mock import NonCallableMock

from pathwise.folders import SCRATCH
from pathwise.project import is_stand_in
from pathwise.solver.infer.sources import is_user_class
from pathwise.solver.side_effects import FOLDER
from pathwise.solver.writing.literals import (
    bracketed,
    in_scratch,
    is_inexact,
    keyword_argument,
    member,
    quoted,
    scalar_literal,
)
from pathwise.solver.writing.script import Script, Unnameable

_MAX_DEPTH = 5
_MAX_ITEMS = 200
_PRIME = 1_000_000_007
_HASH_MODULES = ("_md5", "_sha1", "_sha2", "_sha3", "_blake2", "_hashlib")
OF_THIS_MACHINE = re.compile(
    rf"\b0x[0-9a-f]{{4,}}|{SCRATCH}|/project\b|/home/pathwise|/lib/python|[Ee]mscripten|wasm32|Mock (name|id)="
    # Here the system's errors have other numbers, and some have other words.
    r"|\[Errno \d|OSError\(|Error\(\d+, ['\"]"
    # Emscripten's name for any time zone.
    r"|UTC[+-]\d{4}"
)
_LONG_FRACTION = re.compile(r"\d\.\d{13}")

Kind = Literal["scalar", "float", "list", "set", "dict", "object", "mock", "function", "opaque"]


@dataclass
class Snapshot:
    kind: Kind
    type_name: str | None = None
    """How a test names its class, if it can."""
    literal: str | None = None
    """Source for an equal value, if there is any."""
    parts: dict[str, Snapshot] = field(default_factory=dict)
    """By the suffix that reaches each, such as `[0]` or `.name`."""
    size: int | None = None
    number: float | None = None
    sorted_literal: str | None = None
    has_inexact: bool = False


class SnapshotBuilder:
    def __init__(self, script: Script, folder: str = FOLDER) -> None:
        self.script = script
        self.folder = folder
        """What `tmp_path` is in this run."""

    def _name(self, thing: object) -> str | None:
        try:
            return self.script.name_of(thing)
        except Unnameable:
            return None

    def take(self, value: Any, depth: int = 0) -> Snapshot:
        kind = type(value)
        if isinstance(value, NonCallableMock):
            return self._mock(value)
        if is_stand_in(value) or depth > _MAX_DEPTH:
            return Snapshot("opaque")
        if isinstance(value, enum.Enum) and value.name in kind.__members__ and (owner := self._name(kind)):
            return Snapshot("scalar", owner, member(owner, value.name))
        if kind is float:
            return Snapshot(
                "float",
                "float",
                scalar_literal(value, self.script.name_of),
                number=value,
                has_inexact=is_inexact(value),
            )
        if kind is complex and (is_inexact(value.real) or is_inexact(value.imag)):
            parts = {".real": self.take(value.real), ".imag": self.take(value.imag)}
            return Snapshot("object", "complex", parts=parts)
        if isinstance(value, PurePath):
            return self._path(value)
        if (text := scalar_literal(value, self.script.name_of)) is not None:
            return self._scalar(value, text)
        if kind is int:
            return self._huge(value)
        # To `inspect`, a descriptor is a routine too.
        if isinstance(value, type) or (inspect.isroutine(value) and callable(value)):
            return Snapshot("function", literal=self._name(value) if isinstance(value, type) else None)
        if isinstance(value, list | tuple | set | frozenset | collections.deque | dict):
            shown = self._mapping(value, depth) if isinstance(value, dict) else self._collection(value, depth)
            if any(is_user_class(base) and "__eq__" in vars(base) for base in kind.__mro__):
                # It need not equal a plain container of the same items.
                shown.literal = shown.sorted_literal = None
            return shown
        if isinstance(value, str | int):
            return self.take(str.__str__(value) if isinstance(value, str) else int(value), depth)
        return self._object(value, depth)

    def exception(self, error: BaseException) -> Snapshot:
        """Its class, or the nearest base that a test can name, and its message."""
        # Other systems call this one a PermissionError.
        kind = OSError if type(error) is IsADirectoryError and error.errno else type(error)
        name = next(name for cls in kind.__mro__ if (name := self._name(cls)))
        shown = Snapshot("object", name)
        if isinstance(error, SystemExit):
            shown.parts[".code"] = self.take(error.code)
        elif (
            len(error.args) == 1
            and 0 < len(message := str(error)) < 120
            and not OF_THIS_MACHINE.search(message)
        ):
            pattern = re.sub(r"[\\.^$*+?{}\[\]|()]", r"\\\g<0>", message)
            is_raw = pattern != message and '"' not in pattern and pattern.isprintable()
            shown.literal = f'r"{pattern}"' if is_raw else quoted(pattern)
        return shown

    def _scalar(self, value: Any, text: str) -> Snapshot:
        is_path = isinstance(value, str) and value.startswith(self.folder) and "\n" not in value
        if is_path and str(PurePath(value)) == value and (path := self._path(PurePath(value)).literal):
            return Snapshot("scalar", "str", f"str({path})")
        is_local = isinstance(value, str | bytes) and OF_THIS_MACHINE.search(text)
        is_nan = value != value
        # A float's last digit can change how long it is written.
        has_length = isinstance(value, str | bytes) and not is_local and not _LONG_FRACTION.search(text)
        size = len(value) if has_length else None
        return Snapshot("scalar", self._name(type(value)), None if is_local or is_nan else text, size=size)

    def _huge(self, number: int) -> Snapshot:
        """Too long to write out, so it is known by its length and a remainder."""
        parts = {".bit_length()": number.bit_length(), f" % {_PRIME:_}": number % _PRIME}
        return Snapshot("scalar", "int", parts={suffix: self.take(part) for suffix, part in parts.items()})

    def _path(self, path: PurePath) -> Snapshot:
        name = self.script.name_of(Path)
        if path.is_relative_to(self.folder) and "tmp_path" in self.script.fixtures:
            rest = str(path.relative_to(self.folder))
            return Snapshot("scalar", name, None if OF_THIS_MACHINE.search(rest) else in_scratch(rest))
        return Snapshot(
            "scalar", name, None if OF_THIS_MACHINE.search(str(path)) else f"{name}({quoted(str(path))})"
        )

    def _collection(self, value: Any, depth: int) -> Snapshot:
        is_set = isinstance(value, set | frozenset)
        base = set if is_set else tuple if isinstance(value, tuple) else list
        shown = Snapshot(
            "set" if is_set else "list",
            self._name(type(value)) if is_user_class(type(value)) else base.__name__,
            size=len(value),
        )
        if isinstance(value, frozenset | collections.deque):
            shown.type_name = self._name(frozenset if is_set else collections.deque)
        if len(value) > _MAX_ITEMS:
            return shown
        items = [self.take(item, depth + 1) for item in value]
        shown.has_inexact = any(item.has_inexact for item in items)
        shown.parts = {} if is_set else {f"[{index}]": item for index, item in enumerate(items)}
        literals = [item.literal for item in items if item.literal is not None]
        if len(literals) == len(items):
            shown.literal = bracketed(base, sorted(literals) if is_set else literals)
            if isinstance(value, collections.deque):
                shown.literal = f"{shown.type_name}({shown.literal})"
            if len({item.type_name for item in items}) == 1 and items[0].type_name in (
                "str",
                "int",
                "tuple",
                "list",
            ):
                shown.sorted_literal = self._sorted(value, depth)
        return shown

    def _sorted(self, value: Any, depth: int) -> str | None:
        try:
            return (
                bracketed(list, [self.take(item, depth + 1).literal or "" for item in sorted(value)])
                if depth < 2
                else None
            )
        except TypeError:
            return None

    def _mapping(self, value: Mapping[Any, Any], depth: int) -> Snapshot:
        shown = Snapshot("dict", "dict", size=len(value))
        keys = [self.take(key, depth + 1).literal for key in list(value)[:_MAX_ITEMS]]
        if len(value) > _MAX_ITEMS or None in keys:
            return shown
        items = [self.take(item, depth + 1) for item in value.values()]
        shown.parts = {f"[{key}]": item for key, item in zip(keys, items, strict=True)}
        shown.has_inexact = any(item.has_inexact for item in items)
        if all(item.literal is not None for item in items):
            entries = [f"{key}: {item.literal}" for key, item in zip(keys, items, strict=True)]
            shown.literal, shown.sorted_literal = bracketed(dict, entries), bracketed(dict, sorted(entries))
        return shown

    def _object(self, value: Any, depth: int) -> Snapshot:
        cls = type(value)
        if cls.__module__ in _HASH_MODULES:
            # Its class is another where Python has OpenSSL.
            digest = {} if "shake" in value.name else {".hexdigest()": self.take(value.hexdigest())}
            return Snapshot("object", parts=digest)
        shown = Snapshot("object", self._name(cls))
        if not is_user_class(cls) and cls is not SimpleNamespace:
            if cls.__name__ in ("StringIO", "BytesIO") and not value.closed:
                shown.parts[".getvalue()"] = self.take(value.getvalue(), depth + 1)
            return shown
        slots = [
            name
            for base in cls.__mro__
            for name in getattr(base, "__slots__", ())
            if len(name) > 1 or hasattr(value, name)
        ]
        for name in [*getattr(value, "__dict__", ()), *slots]:
            if isinstance(name, str) and not name.startswith("__") and hasattr(value, name):
                shown.parts[f".{name}"] = self.take(getattr(value, name), depth + 1)
        if (
            dataclasses.is_dataclass(value)
            and shown.type_name
            and cls.__dataclass_params__.eq
            and not hasattr(cls, "__post_init__")
        ):
            fields = [
                (each.name, shown.parts.get(f".{each.name}"))
                for each in dataclasses.fields(value)
                if each.init
            ]
            if len(fields) == len(shown.parts) and all(
                part and part.literal and not part.has_inexact for _, part in fields
            ):
                shown.literal = f"{shown.type_name}({', '.join(keyword_argument(name, part.literal or '') for name, part in fields if part)})"
        return shown

    def _mock(self, mock: Any) -> Snapshot:
        """Its literal is the arguments of its only call."""
        shown = Snapshot("mock", size=mock.call_count)
        if mock.call_count == 1:
            positional, keywords = mock.call_args
            given = [("", self.take(each, 2)) for each in positional] + [
                (name, self.take(each, 2)) for name, each in keywords.items()
            ]
            if all(each.literal is not None and not each.has_inexact for _, each in given):
                shown.literal = ", ".join(
                    keyword_argument(name, str(each.literal)) if name else str(each.literal)
                    for name, each in given
                )
        return shown
