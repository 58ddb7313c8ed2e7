"""Tells an object's states apart by all that it holds, and names them by its plain fields."""

import re
from collections import deque
from collections.abc import Collection, Iterator, Mapping
from types import FunctionType, MethodType, ModuleType
from typing import Any

from pathwise.races.learning.operations import STATISTIC
from pathwise.races.results import SIMPLE_VALUES, describe
from pathwise.threads.primitives import ScheduledLock

_MAX_PARTS = 3000
_ADDRESS = 1 << 20
"""A larger whole number is taken for the `id` of something."""
_NUMBERED = re.compile(r"(Task|Thread|ThreadPoolExecutor)[- ][\d_]+")
_BY_TYPE_ALONE = re.compile(
    r"Task$|Loop$|Thread$|^(coroutine|generator|datetime|UUID|Logger|Random|Context|local)$"
)
_MAX_ITEMS_NAMED = 3
_BOOKKEEPING = ("_loop", "_scheduled")

Field = int | bool | list[int]


def attributes_of(thing: object) -> dict[str, Any]:
    try:
        own = dict(object.__getattribute__(thing, "__dict__"))
    except AttributeError:
        own = {}
    for cls in type(thing).__mro__:
        for name, slot in vars(cls).items():
            if type(slot).__name__ == "member_descriptor" and "__slots__" in vars(cls):
                try:
                    own[name] = slot.__get__(thing)
                except AttributeError:
                    continue
    return {
        name: value for name, value in own.items() if name not in _BOOKKEEPING and not STATISTIC.search(name)
    }


def data_of(owner: type | ModuleType) -> dict[str, Any]:
    """The variables of a class or a module."""
    return {
        name: value
        for name, value in vars(owner).items()
        if not name.startswith(("__", "_abc_")) and not STATISTIC.search(name)
        if not isinstance(value, type | ModuleType | FunctionType | property | staticmethod | classmethod)
        if type(value).__module__ not in ("typing", "__future__")
    }


def fingerprint(
    roots: list[object], returned: Mapping[str, list[object]], ignored: Collection[str] = ()
) -> str:
    """Equal for two states that differ only in which objects, tasks or threads stand where."""
    numbers: dict[object, int] = {}
    kept: list[object] = []
    parts: list[str] = []
    pending = list(reversed(roots))
    while pending and len(parts) < _MAX_PARTS:
        value: Any = pending.pop()
        kind = type(value)
        if kind is int and abs(value) > _ADDRESS:
            parts.append(f"id {numbers.setdefault(('id', value), len(numbers))}")
        elif isinstance(value, SIMPLE_VALUES):
            parts.append(_NUMBERED.sub(r"\1", describe(value)))
        elif id(value) in numbers and kind is not tuple:
            parts.append(f"again {numbers[id(value)]}")
        else:
            kept.append(value)
            numbers[id(value)] = len(numbers)
            inside = list(_parts_of(value, ignored))
            seen_by = [name for name, objects in returned.items() if any(each is value for each in objects)]
            parts.append(f"{kind.__name__} {len(inside)} {seen_by}")
            pending += reversed(inside)
    return "|".join(parts)


def _parts_of(value: Any, ignored: Collection[str]) -> Iterator[object]:
    kind = type(value)
    if isinstance(value, dict):
        # An ordered dictionary's own order is the one that counts.
        ordered: Any = next(each for each in kind.__mro__ if each.__name__ in ("OrderedDict", "dict"))
        yield from (part for item in ordered.items(value) for part in item)
    elif isinstance(value, set | frozenset):
        yield from sorted(value, key=describe)
    elif isinstance(value, list | tuple | deque):
        yield from value
    elif isinstance(value, FunctionType):
        cells = (each for each in value.__closure__ or () if " empty>" not in repr(each))
        yield from (each.cell_contents for each in cells)
        return
    elif isinstance(value, MethodType):
        yield value.__self__
    if isinstance(value, type | ModuleType | MethodType) or _BY_TYPE_ALONE.search(kind.__name__):
        return
    if isinstance(value, ScheduledLock) or kind.__module__ in ("itertools", "_asyncio", "_thread"):
        yield re.sub(r" (at|owner|cb|result)\b.*", "", repr(value))
    elif hasattr(value, "cache_info") and kind.__module__ == "functools":
        yield value.cache_info().currsize
    else:
        yield from (
            part for item in sorted(attributes_of(value).items()) if item[0] not in ignored for part in item
        )


def _field(value: Any, depth: int) -> Iterator[tuple[str, Field | str]]:
    if type(value) in (int, bool) and abs(value) < _ADDRESS:
        yield "", value
    elif isinstance(value, ScheduledLock):
        yield "", repr(value) == "locked"
    elif isinstance(value, list | deque | tuple) and all(type(each) is int for each in value):
        yield "", list(value)
        yield from ((f"_{at}", each) for at, each in enumerate(value) if len(value) <= _MAX_ITEMS_NAMED)
    elif isinstance(value, (*SIMPLE_VALUES, dict, set, list, deque)):
        yield "", describe(value)
        if isinstance(value, dict | set | list | deque):
            yield "_count", len(value)
    elif depth == 0 and not _BY_TYPE_ALONE.search(type(value).__name__):
        for name, part in attributes_of(value).items():
            yield from ((f"_{name.strip('_')}{suffix}", each) for suffix, each in _field(part, 1))


def fields_of(variables: Mapping[str, Any]) -> dict[str, Field | str]:
    """What a reader would call the state. Only whole numbers, truth values and lists of numbers can become places."""
    fields: dict[str, Field | str] = {}
    for name, value in variables.items():
        short = re.sub(r"^_[A-Z]\w*?__", "", name).strip("_")
        fields |= {f"{short}{suffix}": each for suffix, each in _field(value, 0)}
        if isinstance(value, list | deque):
            fields[f"{short}_count"] = len(value)
    return fields
