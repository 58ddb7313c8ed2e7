"""Puts back what a run leaves in modules and classes, so that no run depends on those before it."""

import sys
from collections import deque
from collections.abc import Callable, Iterator
from functools import _lru_cache_wrapper, partial
from types import CellType, FunctionType, ModuleType
from typing import Any

from pathwise.folders import ROOT
from pathwise.threads.preemption import library_of

_MAX_OBJECTS = 3000
_MAX_LENGTH = 5000


def _is_own(name: str | None) -> bool:
    return str(getattr(sys.modules.get(name or ""), "__file__", "")).startswith(ROOT)


def _is_same(now: Any, then: list[Any]) -> bool:
    return len(now) == len(then) and all(map(lambda a, b: a is b, now, then))


def _restore_dict(live: dict[Any, Any], keys: list[Any], values: list[Any]) -> None:
    if not (_is_same(dict.values(live), values) and _is_same(dict.keys(live), keys)):
        # An ordered dictionary keeps its order apart from its items.
        kind: Any = next(
            each
            for each in type(live).__mro__
            if each.__module__ in ("builtins", "collections") and "__setitem__" in vars(each)
        )
        kind.clear(live)
        for key, value in zip(keys, values, strict=True):
            kind.__setitem__(live, key, value)


def _restore_items(live: Any, items: list[Any]) -> None:
    if not _is_same(live, items):
        live.clear()
        live.update(items) if isinstance(live, set) else live.extend(items)


def _restore_class(cls: type, members: dict[str, Any]) -> None:
    for name in vars(cls).keys() - members.keys():
        if not name.startswith("__"):
            delattr(cls, name)
    for name, value in members.items():
        if vars(cls).get(name, members) is not value:
            setattr(cls, name, value)


def _restore_cell(cell: CellType, value: object) -> None:
    cell.cell_contents = value


class ModuleState:
    """It follows the subject's variables through containers, closures, and the classes and objects of the user's files."""

    def __init__(self, subject: ModuleType) -> None:
        self._restorers: list[Callable[[], object]] = []
        self._classes = library_of(subject)
        own = [
            each for name, each in list(sys.modules.items()) if _is_own(name) and name != "pathwise_adapter"
        ]
        pending: deque[object] = deque(vars(each) for each in own)
        # Of a library that it imports, only the plain containers count, such as a cache.
        for name in self._classes & sys.stdlib_module_names:
            variables = vars(sys.modules[name]).items() if name in sys.modules else ()
            self._restorers += [
                partial(_restore_dict, value, list(value), list(value.values()))
                for key, value in variables
                if type(value) is dict and not key.startswith("__") and name not in ("sys", "builtins")
            ]
        seen: dict[int, object] = {id(vars(sys.modules["builtins"])): None}
        while pending and len(seen) < _MAX_OBJECTS:
            thing = pending.popleft()
            if id(thing) not in seen and not isinstance(thing, str | int | float | ModuleType):
                seen[id(thing)] = thing
                pending += self._remember(thing)

    def _remember(self, thing: Any) -> Iterator[object]:
        """Gives the parts."""
        kind = type(thing)
        if issubclass(kind, dict) and len(thing) < _MAX_LENGTH:
            self._restorers.append(
                partial(_restore_dict, thing, list(dict.keys(thing)), list(dict.values(thing)))
            )
            yield from (value for key, value in dict.items(thing) if not str(key).startswith("__"))
        elif kind in (list, set, deque) and len(thing) < _MAX_LENGTH:
            self._restorers.append(partial(_restore_items, thing, list(thing)))
            yield from thing
        elif kind is tuple:
            yield from thing[:_MAX_LENGTH]
        elif issubclass(kind, type):
            if _is_own(thing.__module__):
                self._restorers.append(partial(_restore_class, thing, dict(vars(thing))))
                yield from (value for name, value in vars(thing).items() if name != "_abc_impl")
        elif kind is _lru_cache_wrapper:
            self._restorers.append(thing.cache_clear)
        elif kind in (classmethod, staticmethod):
            yield thing.__func__
        elif kind is FunctionType and _is_own(thing.__module__):
            yield thing.__defaults__
            for cell in thing.__closure__ or ():
                if " empty>" not in repr(cell):
                    self._restorers.append(partial(_restore_cell, cell, cell.cell_contents))
                    yield cell.cell_contents
        top = kind.__module__.partition(".")[0]
        is_followed = top not in (*sys.stdlib_module_names, "pathwise") or top in (
            "threading",
            "queue",
            "asyncio",
        )
        if (
            is_followed
            and not issubclass(kind, type)
            and hasattr(kind, "__dictoffset__")
            and kind.__dictoffset__
        ):
            yield object.__getattribute__(thing, "__dict__")

    def restore(self) -> None:
        for restore in self._restorers:
            restore()
