"""Where in an input a value stands, and what its annotation comes down to."""

from __future__ import annotations

import ast
import inspect
import os
import typing
from contextlib import suppress
from types import NoneType
from typing import Any, NamedTuple, get_args, get_origin

from pathwise import deadline
from pathwise.folders import ROOT
from pathwise.packages.site import library
from pathwise.solver.infer.sources import MAX_WRAPPERS, tree_of

_TYPE_IMPORT_SECONDS = 5

_type_checking_names: dict[str, dict[str, Any]] = {}
_QUALIFIERS = (typing.Annotated, typing.Final, typing.Required, typing.NotRequired, typing.ClassVar)


class Context(NamedTuple):
    names: dict[str, Any]
    """The globals in which its annotation is to be read."""
    name: str = ""
    depth: int = 0
    in_sequence: bool = False
    json_only: bool = False
    hashable: bool = False
    as_text: bool = False
    """It is a path that the code takes as a string."""

    def inside(self, name: str = "", in_sequence: bool = False, hashable: bool = False) -> Context:
        return Context(
            self.names, name, self.depth + 1, in_sequence, self.json_only, hashable or self.hashable
        )


def _with_type_checking_names(path: str, names: dict[str, Any]) -> dict[str, Any]:
    """Runs each statement under `if TYPE_CHECKING` in a copy of the globals, and passes over those that fail."""
    copy = dict(names)
    for node in tree_of(path).body:
        if isinstance(node, ast.If) and ast.unparse(node.test).rpartition(".")[2] == "TYPE_CHECKING":
            for statement in node.body:
                code = compile(ast.Module([statement], []), path, "exec")
                with suppress(BaseException), deadline.limit(_TYPE_IMPORT_SECONDS):
                    exec(code, copy)
    return copy


def _type_names(names: dict[str, Any]) -> dict[str, Any]:
    """The names that annotations can use in the module with these globals."""
    path = str(names.get("__file__"))
    if path.startswith(ROOT) and path not in _type_checking_names and os.path.isfile(path):
        _type_checking_names[path] = _with_type_checking_names(path, names)
    return {**vars(typing), **names, **_type_checking_names.get(path, {})}


def resolve(annotation: Any, names: dict[str, Any]) -> Any:
    """Strips an annotation down to a type, a generic, a union or `Any`."""
    for _ in range(MAX_WRAPPERS):
        if isinstance(annotation, str | typing.ForwardRef):
            text = annotation if isinstance(annotation, str) else annotation.__forward_arg__
            known = _type_names(names)
            try:
                annotation = eval(text, known)
            except Exception:
                return Any
        elif isinstance(annotation, typing.TypeVar):
            annotation = annotation.__bound__ or next(iter(annotation.__constraints__), Any)
        elif (numpy := library("numpy")) and annotation is getattr(library("numpy.typing"), "ArrayLike", ...):
            annotation = numpy.ndarray
        elif isinstance(alias := get_origin(annotation), typing.TypeAliasType):
            try:
                annotation = alias.__value__[get_args(annotation)]
            except TypeError:
                annotation = alias.__value__
        elif isinstance(annotation, typing.TypeAliasType):
            annotation = annotation.__value__
        elif isinstance(annotation, typing.NewType):
            annotation = annotation.__supertype__
        elif get_origin(annotation) in _QUALIFIERS:
            annotation = get_args(annotation)[0]
        else:
            break
    if annotation is None:
        return NoneType
    is_usable = isinstance(annotation, type) or get_origin(annotation) is not None
    says_nothing = annotation is object or annotation is inspect.Parameter.empty
    return annotation if is_usable and not says_nothing else Any
