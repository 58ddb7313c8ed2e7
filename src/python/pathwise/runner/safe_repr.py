"""A short text for a value, made without running any of the user's code."""

import datetime
import decimal
import enum
from collections import deque
from itertools import islice
from typing import Any

_MAX_TEXT = 60
_MAX_ITEMS = 6
_SCALARS = (bool, int, float, complex, type(None), range, type, decimal.Decimal, datetime.timedelta)
_BRACKETS: dict[Any, str] = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", deque: "[]"}


def _listed(items: list[str], brackets: str) -> str:
    return (
        f"{brackets[0]}{', '.join([*items[:_MAX_ITEMS], *['...'] * (len(items) > _MAX_ITEMS)])}{brackets[1]}"
    )


def _container(value: Any, base: Any, depth: int) -> str:
    if base is dict:
        pairs = islice(dict.items(value), _MAX_ITEMS + 1)
        return _listed([f"{safe_repr(key, depth)}: {safe_repr(each, depth)}" for key, each in pairs], "{}")
    items = [safe_repr(each, depth) for each in islice(base.__iter__(value), _MAX_ITEMS + 1)]
    if base is tuple and len(items) == 1:
        return f"({items[0]},)"
    return _listed(items, _BRACKETS[base]) if items or _BRACKETS[base] != "{}" else f"{base.__name__}()"


def _object(value: object, depth: int) -> str:
    """Its class and its public attributes."""
    try:
        attributes = object.__getattribute__(value, "__dict__")
    except AttributeError:
        attributes = {}
    public = islice(((name, each) for name, each in attributes.items() if name[:1] != "_"), _MAX_ITEMS + 1)
    shown = [f"{name}={safe_repr(each, depth - 1)}" for name, each in public] if depth > 0 else []
    return type(value).__name__ + _listed(shown, "()") if shown else f"<{type(value).__name__}>"


def safe_repr(value: Any, depth: int = 2) -> str:
    """A `__repr__` of the user's could change the test's result, and would count as covered."""
    bases: tuple[Any, ...] = type(value).__mro__
    if enum.Enum in bases:
        return f"{bases[0].__name__}.{value._name_}"
    for base in bases:
        if base is int and int.bit_length(value) > 4 * _MAX_TEXT:
            return f"<an int of {int.bit_length(value)} bits>"
        if base in _SCALARS or base is datetime.date or (base is datetime.datetime and not value.tzinfo):
            return str(base.__repr__(value))
        if base in (str, bytes):
            start = repr(base.__getitem__(value, slice(_MAX_TEXT)))
            return f"{start}..." if base.__len__(value) > _MAX_TEXT else start
        if base is dict or base in _BRACKETS:
            return _container(value, base, depth - 1) if depth > 0 else "..."
        if base is datetime.datetime:
            break
    return _object(value, depth)
