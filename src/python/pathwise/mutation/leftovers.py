"""Tells whether a variant has left anything behind that a test which never calls it could notice."""

import hashlib
import os
import pickle
from collections.abc import Iterator
from functools import _lru_cache_wrapper
from types import FunctionType, ModuleType
from typing import Any

from pathwise import folders
from pathwise.project import own_modules

_MAX_DEPTH = 4


def _held_by(value: Any, depth: int = 0) -> Iterator[object]:
    """The data in a value. Raises for a cache that holds something, since that cannot be looked into."""
    if type(value) is _lru_cache_wrapper and value.cache_info().currsize:
        raise pickle.PicklingError
    if isinstance(value, staticmethod | classmethod | property | _lru_cache_wrapper):
        inner = getattr(value, "fget", None) or getattr(value, "__wrapped__", None)
        yield from _held_by(inner, depth + 1)
    elif isinstance(value, FunctionType):
        if value.__code__.co_filename.startswith(folders.ROOT) and depth < _MAX_DEPTH:
            cells = [
                cell.cell_contents
                for name, cell in zip(value.__code__.co_freevars, value.__closure__ or (), strict=True)
                if name != "__class__"
            ]
            for each in (
                *cells,
                *(value.__defaults__ or ()),
                *(value.__kwdefaults__ or {}).values(),
                *(each for name, each in vars(value).items() if name != "pytestmark"),
            ):
                yield from _held_by(each, depth + 1)
    elif isinstance(value, type | ModuleType):
        is_own = (
            depth == 0
            if isinstance(value, ModuleType)
            else depth < _MAX_DEPTH and value.__module__ in own_modules()
        )
        for name, each in list(vars(value).items()) if is_own else ():
            if not name.startswith(("__", "_abc_", "@")) or (
                callable(each) and isinstance(each, FunctionType)
            ):
                yield from _held_by(each, depth + 1)
    elif not type(value).__module__.startswith("_pytest"):
        yield value


def leftovers() -> str | None:
    """A digest of all that the tests so far have left for later ones to see. None if that cannot be told."""
    try:
        data = [each for _, module in sorted(own_modules().items()) for each in _held_by(module)]
        files = [
            (os.path.join(folder, name), os.path.getsize(os.path.join(folder, name)))
            for top in (folders.ROOT, folders.HOME)
            for folder, _, names in os.walk(top)
            for name in names
        ]
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST")}
        return hashlib.sha256(pickle.dumps((data, sorted(files), environment))).hexdigest()
    except Exception:
        return None
