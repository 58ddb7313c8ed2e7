"""Finds the syntax tree of a function of the user's, and the objects that its names stand for."""

import ast
import builtins
import inspect
from collections.abc import Mapping
from functools import cache, cached_property, lru_cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from pathwise.folders import ROOT
from pathwise.project import is_stand_in
from pathwise.solver import audit
from pathwise.syntax import room_for_deep_trees
from pathwise.trees import Definition, definitions_in

UNKNOWN: Any = object()
PLAIN_TYPES = (list, dict, set, int, float, str, bool)
MAX_WRAPPERS = 10
"""How many layers are taken off a function or an annotation, which may refer to itself."""


def own_attributes(thing: object) -> Mapping[str, Any]:
    """A proxy, such as Flask's `request`, may raise anything when it is asked for them."""
    try:
        return vars(thing)
    except Exception:
        return {}


def plain_function(thing: object) -> FunctionType | None:
    """The function under a decorator, a property or a method."""
    for _ in range(MAX_WRAPPERS):
        if isinstance(thing, property):
            thing = thing.fget
        elif isinstance(thing, cached_property):
            thing = thing.func
        elif isinstance(thing, staticmethod | classmethod) or inspect.ismethod(thing):
            thing = thing.__func__
        elif "__wrapped__" in own_attributes(thing):
            thing = vars(thing)["__wrapped__"]
        else:
            break
    return thing if isinstance(thing, FunctionType) else None


def path_of(module: object) -> str:
    """Empty unless it is one of the user's files. `__file__` will not do, since a test may replace it."""
    loader = vars(module).get("__loader__") if type(module) is ModuleType else None
    path = str(getattr(loader, "path", ""))
    return path if path.startswith(ROOT) else ""


def is_of_a_library(names: Mapping[str, Any]) -> bool:
    """Whether the module with these globals is written for other code to call."""
    return any(map(names.get, ("__package__", "__all__", "__version__")))


def is_user_class(cls: type) -> bool:
    module = inspect.getmodule(cls)
    return bool(path_of(module)) or str(getattr(module, "__file__", "")).startswith(ROOT)


@lru_cache(maxsize=512)
def has_user_base(cls: Any) -> bool:
    """A subclass that a test defines has the state of the user's class."""
    return any(map(is_user_class, cls.__mro__[:-1]))


def has_own_equality(cls: type) -> bool:
    """Such a subclass of a container need not equal a plain one with the same items."""
    return any("__eq__" in vars(base) and is_user_class(base) for base in cls.__mro__)


@cache
@room_for_deep_trees()
def tree_of(path: str) -> ast.Module:
    """It is shared, so do not rewrite it. Like all else in memory, the cache ends with the request."""
    with audit.observing(None):
        return ast.parse(Path(path).read_bytes())


@cache
def _definitions_by_line(path: str) -> dict[int, Definition]:
    """A function's code starts at its first decorator."""
    definitions = definitions_in(tree_of(path))
    return {min(node.lineno for node in (each, *each.decorator_list)): each for each in definitions}


def definition_of_code(code: CodeType) -> Definition | None:
    return (
        _definitions_by_line(code.co_filename).get(code.co_firstlineno)
        if code.co_filename.startswith(ROOT) and code.co_name != "<module>"
        else None
    )


def definition_of(function: FunctionType | None) -> Definition | None:
    return definition_of_code(function.__code__) if function else None


def look_up(node: ast.expr, names: dict[str, Any], is_local: Any) -> Any:
    """The object that a constant or a dotted global name stands for. No code of the user's runs."""
    match node:
        case ast.Constant(value):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
            return -number
        case ast.Tuple(items) | ast.List(items) | ast.Set(items):
            values = [look_up(item, names, is_local) for item in items]
            return UNKNOWN if any(value is UNKNOWN for value in values) else tuple(values)
        case ast.BinOp(left, ast.BitOr(), right):
            sides = look_up(left, names, is_local), look_up(right, names, is_local)
            return sides if all(isinstance(side, type | tuple) for side in sides) else UNKNOWN
        case ast.Name(name) if not is_local(name):
            return names.get(name, getattr(builtins, name, UNKNOWN))
        case ast.Attribute(value, name):
            owner = look_up(value, names, is_local)
            if isinstance(owner, ModuleType | type) or is_stand_in(owner):
                return getattr(owner, name, UNKNOWN)
    return UNKNOWN
