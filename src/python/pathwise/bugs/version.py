"""The second of two versions: imported beside the first, and given the first one's inputs."""

import enum
import inspect
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache, reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from pathwise.bugs.reports import CannotJudge
from pathwise.folders import ROOT
from pathwise.project import Project, own_modules
from pathwise.protocol import CompareRequest, WrittenTest
from pathwise.solver.focal import Brief, FocalFunction
from pathwise.solver.infer.signatures import parameters_of
from pathwise.solver.infer.sources import path_of
from pathwise.solver.modules import InstrumentedImport
from pathwise.solver.search.execution import Executor, Outcome
from pathwise.solver.session import load, prepare
from pathwise.solver.shapes.base import Node
from pathwise.solver.writing.trial import passes
from pathwise.syntax import room_for_deep_trees


def _given_by_callers(focal: FocalFunction) -> list[inspect.Parameter]:
    is_static = isinstance(vars(focal.owner).get(focal.name), staticmethod)
    return parameters_of(focal.outermost)[isinstance(focal.owner, type) and not is_static :]


def _takes_the_same_calls(old: list[inspect.Parameter], new: list[inspect.Parameter]) -> bool:
    """A parameter that must be given may be renamed, and the new version may have more that need not be."""
    names = {each.name for each in old}

    def fits(one: inspect.Parameter, other: inspect.Parameter) -> bool:
        is_named_by_callers = one.kind is one.KEYWORD_ONLY or one.default is not one.empty
        is_renamed = one.name != other.name and (is_named_by_callers or other.name in names)
        is_same_kind = one.kind == other.kind or {one.kind, other.kind} == {
            one.POSITIONAL_ONLY,
            one.POSITIONAL_OR_KEYWORD,
        }
        return (
            is_same_kind and not is_renamed and (one.default is one.empty or other.default is not other.empty)
        )

    added = [
        each
        for each in new[len(old) :]
        if each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    return len(new) >= len(old) and not added and all(map(fits, old, new))


def _heading(focal: FocalFunction) -> str:
    stars: dict[object, str] = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    parts = [
        stars.get(each.kind, "") + each.name + ("" if each.default is each.empty else "=...")
        for each in _given_by_callers(focal)
    ]
    return focal.name if focal.access == "getter" else f"{focal.name}({', '.join(parts)})"


class NewVersion:
    """Both may have modules of the same names, so its own are in place only while it runs."""

    def __init__(self, old: Executor, request: CompareRequest, stack: ExitStack) -> None:
        new, description = request["new"], request["project"]
        self.old = old
        self._old_modules = own_modules()
        source = f"{ROOT}/{new['source']}"
        self.project = Project(source, new["module"], Path(source).read_text(encoding="utf-8"))
        self.executor = Executor(self.project, old.sites, old.output)
        self.executor.effort, self.executor.counterpart = (
            old.effort,
            lru_cache(maxsize=None, typed=True)(self._counterpart),
        )
        self._path = [os.path.normpath(f"{ROOT}/{root}") for root in new["importRoots"]] + [
            each for each in sys.path if not each.startswith(ROOT)
        ]
        self._import = InstrumentedImport(self.executor.probes.compile, old.isolator.plain.stand_ins)
        with self.in_place():
            with old.isolator.unisolated(), room_for_deep_trees():
                self.executor.isolator = load({**description, "module": new["module"]}, self._import)
                prepare(self.executor, new["line"], {"assume": [], "ensure": []}, Brief("comparison"))
            stack.enter_context(self.executor.isolator.searching())
        self._check_signature(old.focal, self.executor.focal)
        self.executor.focal.follow_ups = [""] * len(old.focal.follow_ups)

    def _check_signature(self, old: FocalFunction, new: FocalFunction) -> None:
        is_alike = old.access == new.access or (
            (old.access, new.access) == ("method", "function") and isinstance(new.owner, type)
        )
        if not (is_alike and _takes_the_same_calls(_given_by_callers(old), _given_by_callers(new))):
            raise CannotJudge(
                f"The signatures differ, so the two cannot be given the same arguments: {_heading(old)} and {_heading(new)}."
            )

    @contextmanager
    def in_place(self) -> Iterator[None]:
        outer, sys.path[:] = sys.path[:], self._path
        try:
            with self._import.active():
                yield
        finally:
            sys.path[:] = outer

    def _counterpart(self, real: Any) -> Any:
        """Its own module, class or member of that name. What is not the user's serves both."""
        main = sys.modules[self.project.module]
        if real is self.old.focal.owner and isinstance(real, type) == isinstance(
            self.executor.focal.owner, type
        ):
            return self.executor.focal.owner
        if isinstance(real, enum.Enum):
            return self._counterpart(type(real))[real.name]
        if isinstance(real, ModuleType):
            is_main = real.__name__ == self.old.project.module
            return main if is_main else sys.modules.get(real.__name__, real) if path_of(real) else real
        home = self._old_modules.get(getattr(real, "__module__", ""))
        if home is None:
            return real
        first, *rest = real.__qualname__.split(".")
        owner = main if first in vars(main) else self._counterpart(home)
        return reduce(getattr, [first, *rest], owner)

    def run(self, value: Node, steps: int | None = None, goes_on: bool = False) -> Outcome:
        with self.in_place():
            return self.executor.run(value, steps or self.old.steps, goes_on)

    def importing_it(self, test: WrittenTest | None) -> WrittenTest | None:
        """A test that was written for the old version, with its imports turned to this one."""
        old, new = re.escape(self.old.project.module), self.project.module

        def turned(line: str) -> str:
            line = re.sub(rf"^(from|import) {old} (import|as) ", rf"\1 {new} \2 ", line)
            line = line.replace(f'import_module("{self.old.project.module}")', f'import_module("{new}")')
            return (
                f"import {new} as {line[7:]}"
                if re.fullmatch(f"import {old}", line) and "." not in line and line[7:] != new
                else line
            )

        return test and {**test, "imports": [turned(each) for each in test["imports"]]}

    def fails(self, test: WrittenTest) -> bool:
        with self.in_place():
            return not passes(self.executor, test)
