"""Values as short text, and the variables of a frame."""

import dis
import inspect
import itertools
import re
import reprlib
import sys
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FrameType, ModuleType
from typing import Any

from pathwise.folders import ROOT

_MAX_LENGTH = 240
_MAX_VARIABLES = 40
_MAX_ATTRIBUTES = 12


def _attributes_of(value: object) -> dict[str, Any] | None:
    """Only for an instance of one of the user's classes."""
    kind = type(value)
    if not str(getattr(sys.modules.get(kind.__module__), "__file__", "")).startswith(ROOT):
        return None
    slots = {
        name: member
        for base in kind.__mro__
        for name, member in vars(base).items()
        if inspect.ismemberdescriptor(member)
    }
    found = dict(getattr(value, "__dict__", {})) if kind.__dictoffset__ else {}
    for name, member in slots.items():
        with suppress(AttributeError):
            found[name] = member.__get__(value)
    return found


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlevel = 4
        self.maxlist = self.maxtuple = self.maxset = self.maxfrozenset = self.maxdeque = self.maxdict = 20
        self.maxstring = self.maxother = self.maxlong = 120

    def _pairs(self, pairs: list[str], total: int) -> str:
        return ", ".join(pairs + ["..."] * (total > len(pairs)))

    def repr_dict(self, value: dict[Any, Any], level: int) -> str:
        """In its own order, where `reprlib` would sort it."""
        shown = itertools.islice(value.items(), self.maxdict if level > 0 else 0)
        pairs = [f"{self.repr1(key, level - 1)}: {self.repr1(item, level - 1)}" for key, item in shown]
        return f"{{{self._pairs(pairs, len(value))}}}"

    def repr1(self, value: Any, level: int) -> str:
        """`reprlib` would sort the whole of a large set, at every step."""
        if type(value) in (set, frozenset) and len(value) > self.maxset:
            value = type(value)(itertools.islice(value, self.maxset + 1))
        return super().repr1(value, level)

    def repr_instance(self, value: Any, level: int) -> str:
        has_repr = any("__repr__" in vars(base) for base in type(value).__mro__[:-1])
        attributes = None if has_repr else _attributes_of(value)
        if attributes is None:
            return super().repr_instance(value, level)
        shown = itertools.islice(attributes.items(), _MAX_ATTRIBUTES if level > 0 else 0)
        pairs = [f"{name}={self.repr1(item, level - 1)}" for name, item in shown]
        return f"{type(value).__name__}({self._pairs(pairs, len(attributes))})"


_brief = _Brief()


def show(value: object) -> str:
    try:
        text = _brief.repr(value)
    except Exception:
        # The user's `__repr__` may raise anything, as it does on an object that is half made.
        return f"<{type(value).__name__}>"
    text = re.sub(r" at 0x[0-9a-f]+(?=>)", "", text)
    return text if len(text) <= _MAX_LENGTH else f"{text[: _MAX_LENGTH - 3]}..."


def show_error(error: BaseException) -> str:
    try:
        message = str(error)[:_MAX_LENGTH]
    except Exception:
        message = ""
    return f"{type(error).__name__}: {message}" if message else type(error).__name__


@lru_cache(maxsize=64)
def _globals_used_by(code: CodeType) -> list[str]:
    return list(dict.fromkeys(each.argval for each in dis.get_instructions(code) if "_GLOBAL" in each.opname))


def _is_data(value: object) -> bool:
    return not callable(value) and not isinstance(value, ModuleType)


def variables_of(frame: FrameType) -> list[tuple[str, str]]:
    """The locals, with `self` spread into its attributes, then the module's data that the function names."""
    found: dict[str, Any] = {}
    for name, value in frame.f_locals.items():
        if name == "self" and (attributes := _attributes_of(value)):
            found |= {f"self.{attribute}": each for attribute, each in attributes.items()}
        elif frame.f_locals is frame.f_globals and (name.startswith("__") or not _is_data(value)):
            continue
        elif name.isidentifier() and name != "__class__":
            found[name] = value
    for name in _globals_used_by(frame.f_code):
        value = frame.f_globals.get(name, show)
        if _is_data(value):
            found[name] = value
    return [(name, show(value)) for name, value in itertools.islice(found.items(), _MAX_VARIABLES)]
