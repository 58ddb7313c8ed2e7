"""Finds the functions of the file that may make what a parameter needs, as `encode` does for `decode`."""

import ast
import inspect
import re
from collections.abc import Iterator
from functools import partial
from types import FunctionType
from typing import TYPE_CHECKING, Any

from pathwise.solver.infer.signatures import arguments_shape, parameters_of, views_of
from pathwise.solver.infer.sources import definition_of, plain_function
from pathwise.solver.shapes.base import LAST_RESORT, Lazy, OneOf, Shape
from pathwise.solver.shapes.objects import Arguments, MadeBy
from pathwise.trees import Definition

if TYPE_CHECKING:
    from pathwise.solver.infer.factory import ShapeFactory

_MAX_MAKERS = 4
_EASY = frozenset(("int", "float", "bool", "None", "Any", "object"))
"""The search makes these better by itself."""
_OPPOSITES = (
    (r"^(un|de)_?", ""), (r"(?<![a-z])de", "en"), ("load", "dump"), ("parse", "format"), ("from", "to"),
    ("verify", "sign"), ("open", "close"), ("open", "seal"),
)  # fmt: skip


def _undoes(name: str, other: str) -> bool:
    return any(re.sub(part, opposite, name, count=1) == other for part, opposite in _OPPOSITES)


def _siblings(owner: Any, focal: Definition) -> Iterator[tuple[str, FunctionType, Definition]]:
    for name, member in list(vars(owner).items()):
        function = plain_function(member)
        definition = definition_of(function)
        is_callable = callable(member) or isinstance(member, classmethod)
        if (
            function
            and isinstance(definition, ast.FunctionDef)
            and definition is not focal
            and is_callable
            and name[0] != "_"
        ):
            yield name, function, definition


def _made_by(
    factory: ShapeFactory, owner: Any, name: str, function: FunctionType, definition: Definition
) -> Shape:
    cls = owner if isinstance(owner, type) else None
    is_bound = bool(cls) and not isinstance(vars(owner)[name], staticmethod)
    views = views_of(factory.analysis.read_function(function, cls))
    arguments = arguments_shape(
        factory, parameters_of(definition)[is_bound:], views, function.__globals__, function.__doc__ or ""
    )
    return MadeBy(None if cls else owner, name, arguments)


def add_makers(factory: ShapeFactory, arguments: Arguments, owner: Any, focal: Definition) -> None:
    """One whose name is the function's opposite is tried from the start, and others once the search has stalled."""
    wanting = [
        (index, each.annotation)
        for index, each in enumerate(arguments.parameters)
        if each.kind <= each.POSITIONAL_OR_KEYWORD
        and each.default is each.empty
        and each.annotation not in _EASY
    ]
    called = {
        ast.unparse(node.func).rpartition(".")[2] for node in ast.walk(focal) if isinstance(node, ast.Call)
    }
    siblings = sorted(
        _siblings(owner, focal) if wanting else (),
        key=lambda each: (not _undoes(focal.name, each[0]), each[0] not in called),
    )
    for index, annotation in wanting:
        options = []
        for name, function, definition in siblings:
            returns = ast.unparse(definition.returns) if definition.returns else inspect.Parameter.empty
            is_opposite = index == wanting[0][0] and _undoes(focal.name, name)
            is_unknown = inspect.Parameter.empty in (returns, annotation)
            if (
                is_opposite or (name in called and index == wanting[0][0])
                if is_unknown
                else returns == annotation
            ):
                made = Lazy(partial(_made_by, factory, owner, name, function, definition))
                options.append((made, 1 if is_opposite else LAST_RESORT))
        if options:
            arguments.fields[index] = OneOf([(arguments.fields[index], 2), *options[:_MAX_MAKERS]])
