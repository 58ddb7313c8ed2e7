"""Takes snapshots of values: through the registry where it knows the type, or else by their attributes."""

import dataclasses
import inspect
import re
import sys
from typing import Any
from unittest.mock import NonCallableMock

from pathwise.project import is_stand_in
from pathwise.solver.infer.sources import has_user_base, is_user_class
from pathwise.solver.input_types.registry import scalar_literal, types_of
from pathwise.solver.side_effects import FOLDER
from pathwise.solver.state import message_of, state_of
from pathwise.solver.writing.literals import OF_THIS_MACHINE, keyword_argument, quoted
from pathwise.solver.writing.script import Script, Unnameable
from pathwise.solver.writing.snapshot import Snapshot

_MAX_DEPTH = 10
_MAX_MESSAGE = 120
_MOCK_ARGUMENT_DEPTH = _MAX_DEPTH - 3
_HASH_MODULES = ("_md5", "_sha1", "_sha2", "_sha3", "_blake2", "_hashlib")


class SnapshotBuilder:
    def __init__(self, script: Script, folder: str = FOLDER) -> None:
        self.script = script
        self.folder = folder
        """What `tmp_path` is in this run."""
        self._objects: dict[int, tuple[object, Snapshot]] = {}
        """Those met so far in one value, so that a cycle ends."""

    def name_of(self, thing: object) -> str | None:
        try:
            return self.script.name_of(thing)
        except Unnameable:
            return None

    def take(self, value: Any, depth: int = 0) -> Snapshot:
        if depth == 0:
            self._objects.clear()
        if isinstance(value, NonCallableMock):
            return self._mock(value)
        # pytest puts streams of its own in their place.
        is_standard = any(value is each for each in (sys.stdin, sys.stdout, sys.stderr))
        if is_stand_in(value) or is_standard or depth > _MAX_DEPTH:
            return Snapshot("opaque")
        for known in types_of(value):
            if known.snapshot and (shown := known.snapshot(value, self, depth)):
                if known.cls not in (None, type(value)) and is_user_class(type(value)):
                    shown.subclass = self.name_of(type(value))
                return shown
        if (text := scalar_literal(value, self.script.name_of)) is not None:
            # NaN equals nothing, not even its own literal.
            return Snapshot("scalar", self.name_of(type(value)), text if value == value else None)
        # To `inspect`, a descriptor is a routine too.
        if isinstance(value, type) or (inspect.isroutine(value) and callable(value)):
            return Snapshot("function", literal=self.name_of(value) if isinstance(value, type) else None)
        if id(value) in self._objects:
            earlier = self._objects[id(value)][1]
            return earlier if earlier.literal else Snapshot("opaque")
        return self._object(value, depth)

    def exception(self, error: BaseException) -> Snapshot:
        """Its class, or the nearest base that a test can name, its message, and its attributes."""
        # Other systems call this one a PermissionError.
        kind: Any = OSError if type(error) is IsADirectoryError and error.errno else type(error)
        name = next(name for cls in kind.__mro__ if (name := self.name_of(cls)))
        shown = Snapshot("object", name)
        if isinstance(error, SystemExit):
            shown.parts[".code"] = self.take(error.code)
            return shown
        if has_user_base(kind):
            shown.parts = {
                f".{name}": self.take(each) for name, each in vars(error).items() if name[:2] != "__"
            }
        if (message := message_of(error)) and not OF_THIS_MACHINE.search(message):
            start = message[:_MAX_MESSAGE]
            pattern = re.sub(r"[\\.^$*+?{}\[\]|()]", r"\\\g<0>", start)
            is_raw = pattern != start and '"' not in pattern and pattern.isprintable()
            shown.literal = f'r"{pattern}"' if is_raw else quoted(pattern)
        return shown

    def _object(self, value: Any, depth: int) -> Snapshot:
        cls = type(value)
        if cls.__module__ in _HASH_MODULES:
            # Its class is another where Python has OpenSSL.
            digest = (
                {} if "shake" in value.name else {".hexdigest()": self.take(value.hexdigest(), depth + 1)}
            )
            return Snapshot("object", parts=digest)
        shown = Snapshot("object", self.name_of(cls))
        self._objects[id(value)] = value, shown
        shown.parts = {f".{name}": self.take(each, depth + 1) for name, each in state_of(value).items()}
        is_plain_data = dataclasses.is_dataclass(cls) and cls.__dataclass_params__.eq  # type: ignore[attr-defined]
        if is_plain_data and shown.type_name and not hasattr(cls, "__post_init__"):
            names = [each.name for each in dataclasses.fields(cls) if each.init]
            given = [(name, shown.parts.get(f".{name}", Snapshot("opaque"))) for name in names]
            if len(given) == len(shown.parts) and (arguments := _arguments(given)) is not None:
                shown.literal = f"{shown.type_name}({arguments})"
        return shown

    def _mock(self, mock: Any) -> Snapshot:
        """Its literal is the arguments of its only call."""
        shown = Snapshot("mock", size=mock.call_count)
        if mock.call_count == 1:
            positional, keywords = mock.call_args
            given = [*(("", each) for each in positional), *keywords.items()]
            shown.literal = _arguments(
                [(name, self.take(each, _MOCK_ARGUMENT_DEPTH)) for name, each in given]
            )
        return shown


def _arguments(given: list[tuple[str, Snapshot]]) -> str | None:
    """The source of a call's arguments, if each has an exact literal. One with no name goes by position."""
    if any(each.literal is None or each.has_inexact for _, each in given):
        return None
    literals = [(name, str(each.literal)) for name, each in given]
    return ", ".join(keyword_argument(name, literal) if name else literal for name, literal in literals)
