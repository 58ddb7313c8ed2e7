"""Finds what one call leaves behind for the next: caches, mutable defaults and a module's variables."""

import copy
from collections.abc import Callable, Iterator
from functools import _lru_cache_wrapper
from types import ModuleType
from typing import Any

from pathwise.solver.infer.external import changed_by_functions
from pathwise.solver.infer.sources import PLAIN_TYPES, plain_function

_MAX_COPIED_LENGTH = 2000


def _is_small_data(value: object) -> bool:
    return (value is None or isinstance(value, PLAIN_TYPES)) and (
        not isinstance(value, list | dict | set) or len(value) < _MAX_COPIED_LENGTH
    )


def _restorer(owner: object, name: str) -> Iterator[Callable[[], object]]:
    try:
        start = copy.deepcopy(getattr(owner, name))
    except Exception:
        return

    def restore() -> None:
        if getattr(owner, name, restore) != start:
            setattr(owner, name, copy.deepcopy(start))

    yield restore


def resets_for(module: ModuleType, with_variables: bool) -> list[Callable[[], object]]:
    """Each puts something back as it was after the import, so that no run depends on those before it."""
    classes = [
        each
        for each in vars(module).values()
        if isinstance(each, type) and each.__module__ == module.__name__
    ]
    changed = changed_by_functions(module) if with_variables else set()
    resets: list[Callable[[], Any]] = []
    owners: list[Any] = [module, *classes]
    for owner in owners:
        prefixes = ("",) if owner is module else (f"{owner.__name__}.", "cls.", "self.")
        for name, member in list(vars(owner).items()):
            if type(member) is _lru_cache_wrapper:
                resets.append(member.cache_clear)
            function = plain_function(member)
            if function and any(type(each) in (list, dict, set) for each in function.__defaults__ or ()):
                resets += _restorer(function, "__defaults__")
            elif _is_small_data(member) and any(prefix + name in changed for prefix in prefixes):
                resets += _restorer(owner, name)
    return resets
