"""Several imports of the user's files side by side, each rewritten in its own way."""

import ast
import logging
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, chdir, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from types import CodeType, ModuleType

from pathwise import deadline
from pathwise.file_cache import remembered
from pathwise.folders import ROOT
from pathwise.probes.loader import replacing
from pathwise.project import forget_modules, own_modules
from pathwise.scripts.importing import import_module
from pathwise.syntax import room_for_deep_trees

STAND_IN_HOME = "stand_ins"
_IMPORT_SECONDS = 10
_OF_LOGGING = {home: set(vars(home)) for home in (logging, logging.Logger)}

Compiler = Callable[[str], CodeType]
"""Gives the code to run for a file's path."""


@room_for_deep_trees()
def _compile(path: str, source: str | ast.Module) -> CodeType:
    with warnings.catch_warnings(action="ignore"):
        return compile(source, path, "exec", dont_inherit=True)


@room_for_deep_trees()
def compile_rewritten(path: str, text: str, rewrite: Callable[[ast.Module], object]) -> CodeType:
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(text, path)
    rewrite(tree)
    return _compile(path, ast.fix_missing_locations(tree))


def as_written(path: str) -> CodeType:
    return remembered("as written", path, partial(_compile, path))


@contextmanager
def _without_added_levels() -> Iterator[None]:
    """The usual recipe for a new level of logging refuses to run twice."""
    added = [
        (home, name, vars(home)[name])
        for home, own in _OF_LOGGING.items()
        for name in vars(home).keys() - own
    ]
    hidden = [each for each in added if not isinstance(each[2], ModuleType)]
    for home, name, _ in hidden:
        delattr(home, name)
    try:
        yield
    finally:
        for home, name, value in hidden:
            setattr(home, name, value)


@dataclass(eq=False)
class InstrumentedImport:
    """One import of the user's files, compiled by `compiler`. Only the active one is in `sys.modules`."""

    compiler: Compiler
    stand_ins: str
    importing: Callable[[], AbstractContextManager[object]] = nullcontext
    before_import: Callable[[str], None] = lambda _path: None
    modules: dict[str, ModuleType] = field(default_factory=dict)

    def _code_for(self, path: str) -> CodeType | None:
        if not path.startswith(f"{ROOT}/"):
            return None
        self.before_import(path)
        return self.compiler(path)

    @contextmanager
    def active(self) -> Iterator[None]:
        outer = forget_modules()
        sys.modules.update(self.modules)
        try:
            with replacing(self._code_for):
                yield
        finally:
            self.modules = forget_modules()
            sys.modules.update(outer)

    def load(self, name: str) -> ModuleType:
        """Call it while this import is active. As under pytest, the import root is the working directory."""
        with deadline.limit(_IMPORT_SECONDS), chdir(sys.path[0]), self.importing():
            if own_modules():
                return import_module(name)
            with _without_added_levels():
                exec(self.stand_ins, {"__name__": STAND_IN_HOME})
                return import_module(name)
