"""Finds the syntax tree of a function of the user's, and the objects that its names stand for."""

import ast
import builtins
import inspect
from functools import cached_property
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from pathwise.folders import ROOT
from pathwise.project import is_stand_in
from pathwise.trees import Definition

UNKNOWN: Any = object()
PLAIN_TYPES = (list, dict, set, int, float, str, bool)
MAX_WRAPPERS = 10
"""How many layers are taken off a function or an annotation, which may refer to itself."""


def plain_function(thing: object) -> FunctionType | None:
    """The function under a decorator, a property or a method."""
    for _ in range(MAX_WRAPPERS):
        if isinstance(thing, property):
            thing = thing.fget
        elif isinstance(thing, cached_property):
            thing = thing.func
        elif isinstance(thing, staticmethod | classmethod) or inspect.ismethod(thing):
            thing = thing.__func__
        elif "__wrapped__" in getattr(thing, "__dict__", {}):
            thing = vars(thing)["__wrapped__"]
        else:
            break
    return thing if isinstance(thing, FunctionType) else None


def path_of(module: object) -> str:
    """Empty unless it is one of the user's files. `__file__` will not do, since a test may replace it."""
    loader = vars(module).get("__loader__") if type(module) is ModuleType else None
    path = str(getattr(loader, "path", ""))
    return path if path.startswith(ROOT) else ""


def is_user_class(cls: type) -> bool:
    module = inspect.getmodule(cls)
    return bool(path_of(module)) or str(getattr(module, "__file__", "")).startswith(ROOT)


def has_own_equality(cls: type) -> bool:
    """Such a subclass of a container need not equal a plain one with the same items."""
    return any("__eq__" in vars(base) and is_user_class(base) for base in cls.__mro__)


def first_line(definition: Definition) -> int:
    return min([definition.lineno, *(decorator.lineno for decorator in definition.decorator_list)])


class Sources:
    def __init__(self) -> None:
        self._trees: dict[str, ast.Module] = {}
        self._definitions: dict[tuple[str, int], Definition] = {}

    def tree(self, path: str) -> ast.Module:
        if path not in self._trees:
            self._trees[path] = ast.parse(Path(path).read_text(encoding="utf-8"))
            for node in ast.walk(self._trees[path]):
                if isinstance(node, Definition):
                    self._definitions[path, first_line(node)] = node
        return self._trees[path]

    def definition_of(self, function: FunctionType) -> Definition | None:
        path = function.__code__.co_filename
        if not path.startswith(ROOT):
            return None
        self.tree(path)
        return self._definitions.get((path, function.__code__.co_firstlineno))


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
