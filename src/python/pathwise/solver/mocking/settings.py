"""Other values for the settings of a module that the focal function decides on."""

import ast
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import resolve_name
from types import ModuleType

from pathwise.solver.environment import Patch
from pathwise.solver.focal import FocalFunction
from pathwise.solver.infer.external import Place
from pathwise.solver.infer.sources import look_up, path_of
from pathwise.solver.shapes.arranged import Override
from pathwise.solver.shapes.base import Shape, any_of


def _imported_within(focal: FocalFunction, module: ModuleType) -> dict[str, Place]:
    found: dict[str, Place] = {}
    for node in ast.walk(focal.outermost):
        if isinstance(node, ast.ImportFrom):
            with suppress(ImportError, KeyError):
                home = sys.modules[resolve_name("." * node.level + (node.module or ""), module.__package__)]
                found |= {each.asname or each.name: (home, each.name) for each in node.names}
    return found


def _decided_on(focal: FocalFunction, module: ModuleType) -> Iterator[Place]:
    imported = _imported_within(focal, module)
    tests = (
        node.test for node in ast.walk(focal.outermost) if isinstance(node, ast.If | ast.While | ast.IfExp)
    )
    for node in (node for test in tests for node in ast.walk(test)):
        match node:
            case ast.Name(name):
                yield imported.get(name, (module, name))
            case ast.Attribute(value, name) if (
                type(home := look_up(value, vars(module), lambda _: False)) is ModuleType
            ):
                yield home, name


def _others(value: object) -> Shape | None:
    """For a switch, or a value that is not yet set. A limit or a name is a part of the code, and stays."""
    if type(value) is bool:
        return any_of(not value)
    return any_of("a", 1) if value is None or (type(value) is str and not value) else None


def setting_patches(focal: FocalFunction, module: ModuleType) -> Iterator[Shape]:
    for home, name in dict.fromkeys(_decided_on(focal, module)):
        is_setting = path_of(home) and name in vars(home) and not name.startswith(("__", "TYPE_CHECKING"))
        if is_setting and (shape := _others(vars(home)[name])):
            yield Override(Patch(home, name, shape, is_call=False))
