"""Takes snapshots of values: through the registry where it knows the type, or else by their attributes."""

import dataclasses
import inspect
import re
from types import SimpleNamespace
from typing import Any
from unittest.mock import NonCallableMock

from pathwise.project import is_stand_in
from pathwise.solver.infer.sources import is_user_class
from pathwise.solver.input_types.registry import scalar_literal, types_of
from pathwise.solver.side_effects import FOLDER
from pathwise.solver.writing.literals import OF_THIS_MACHINE, keyword_argument, quoted
from pathwise.solver.writing.script import Script, Unnameable
from pathwise.solver.writing.snapshot import Snapshot

_MAX_DEPTH = 5
_MAX_MESSAGE = 120
_MOCK_ARGUMENT_DEPTH = 2
_HASH_MODULES = ("_md5", "_sha1", "_sha2", "_sha3", "_blake2", "_hashlib")


class SnapshotBuilder:
    def __init__(self, script: Script, folder: str = FOLDER) -> None:
        self.script = script
        self.folder = folder
        """What `tmp_path` is in this run."""

    def name_of(self, thing: object) -> str | None:
        try:
            return self.script.name_of(thing)
        except Unnameable:
            return None

    def take(self, value: Any, depth: int = 0) -> Snapshot:
        if isinstance(value, NonCallableMock):
            return self._mock(value)
        if is_stand_in(value) or depth > _MAX_DEPTH:
            return Snapshot("opaque")
        for known in types_of(value):
            if known.snapshot and (shown := known.snapshot(value, self, depth)):
                return shown
        if (text := scalar_literal(value, self.script.name_of)) is not None:
            # NaN equals nothing, not even its own literal.
            return Snapshot("scalar", self.name_of(type(value)), text if value == value else None)
        # To `inspect`, a descriptor is a routine too.
        if isinstance(value, type) or (inspect.isroutine(value) and callable(value)):
            return Snapshot("function", literal=self.name_of(value) if isinstance(value, type) else None)
        return self._object(value, depth)

    def exception(self, error: BaseException) -> Snapshot:
        """Its class, or the nearest base that a test can name, and its message."""
        # Other systems call this one a PermissionError.
        kind = OSError if type(error) is IsADirectoryError and error.errno else type(error)
        name = next(name for cls in kind.__mro__ if (name := self.name_of(cls)))
        shown = Snapshot("object", name)
        if isinstance(error, SystemExit):
            shown.parts[".code"] = self.take(error.code)
        elif (
            len(error.args) == 1
            and 0 < len(message := str(error)) < _MAX_MESSAGE
            and not OF_THIS_MACHINE.search(message)
        ):
            pattern = re.sub(r"[\\.^$*+?{}\[\]|()]", r"\\\g<0>", message)
            is_raw = pattern != message and '"' not in pattern and pattern.isprintable()
            shown.literal = f'r"{pattern}"' if is_raw else quoted(pattern)
        return shown

    def _object(self, value: Any, depth: int) -> Snapshot:
        cls = type(value)
        if cls.__module__ in _HASH_MODULES:
            # Its class is another where Python has OpenSSL.
            digest = {} if "shake" in value.name else {".hexdigest()": self.take(value.hexdigest())}
            return Snapshot("object", parts=digest)
        shown = Snapshot("object", self.name_of(cls))
        if not is_user_class(cls) and cls is not SimpleNamespace:
            return shown
        slots = [name for base in cls.__mro__ for name in getattr(base, "__slots__", ())]
        for name in [*getattr(value, "__dict__", ()), *slots]:
            if isinstance(name, str) and not name.startswith("__") and hasattr(value, name):
                shown.parts[f".{name}"] = self.take(getattr(value, name), depth + 1)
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
