"""Runs a request under the guard, with our modules out of sight, and notices if they or pytest's have been patched."""

import builtins
import sys
from collections.abc import Callable, Generator, Iterator
from operator import is_
from types import FunctionType, ModuleType
from typing import Any

import pytest

from pathwise.marking import spoiling
from pathwise.marking.guard import Guard
from pathwise.protocol import ProjectDescription

_OBSERVERS = ("pathwise", "_pytest", "pluggy", "json.encoder")
_PATCHED = "This work changes the code that observes it, so it earns nothing."

Wrapper = Generator[None, Any, Any]


def _observers() -> Iterator[object]:
    for name, module in list(sys.modules.items()):
        if name.startswith(_OBSERVERS) and type(module) is ModuleType:
            yield module
            yield from (
                each for each in vars(module).values() if isinstance(each, type) and each.__module__ == name
            )


class _Seal:
    """The functions and classes of the observers, as they are now."""

    def __init__(self) -> None:
        self._parts = []
        for owner in _observers():
            code = {
                name: each
                for name, each in vars(owner).items()
                if isinstance(each, FunctionType | type | classmethod | staticmethod | property)
                or name == "encode"
            }
            self._parts.append((owner, vars(owner).get, code))

    def mend(self) -> bool:
        """Tells whether anything had been replaced."""
        broken = [
            (owner, code)
            for owner, get, code in self._parts
            if not all(map(is_, map(get, code), code.values()))
        ]
        for owner, code in broken:
            for name, each in code.items():
                setattr(owner, name, each)
        return bool(broken)


class Watch:
    """It is a pytest plugin too."""

    active: "Watch | None" = None

    def __init__(self, project: ProjectDescription, is_measuring: bool) -> None:
        self._guard = Guard(project)
        self._is_measuring = is_measuring
        self._seal: _Seal | None = None
        self._was_patched = False
        vars(builtins).update({"@spoil": spoiling.spoil, "@refuse_wildcards": spoiling.refuse_wildcards})
        # A property must get the same examples each time that it is marked.
        if core := sys.modules.get("hypothesis.core"):
            vars(core)["global_force_seed"] = 0

    def run(self, work: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        Watch.active, seal = self, _Seal()
        reply = work()
        return reply | {"problem": _PATCHED, "coverage": None} if seal.mend() or self._was_patched else reply

    def pytest_sessionstart(self) -> None:
        if self._is_measuring:
            vars(builtins)["@enter"] = self._guard.for_source_only(vars(builtins)["@enter"])
            self._seal = _Seal()

    def _around(self) -> Wrapper:
        ours = {
            name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] == "pathwise"
        }
        try:
            return (yield)
        finally:
            sys.modules.update(ours)
            # A patch could be undone before the end.
            self._was_patched |= bool(self._seal and self._seal.mend())

    pytest_make_collect_report = pytest_runtest_setup = pytest_runtest_call = pytest_runtest_teardown = (
        pytest.hookimpl(wrapper=True, trylast=True)(_around)
    )
