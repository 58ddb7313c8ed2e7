"""What a class has and takes, read from its source."""

import ast
import inspect
from collections.abc import Iterator
from contextlib import suppress
from types import FunctionType
from typing import Any

from pathwise.solver.infer.external import changed_in
from pathwise.solver.infer.reader import UsageAnalysis
from pathwise.solver.infer.sources import is_user_class, plain_function
from pathwise.trees import Definition


def members_of(analysis: UsageAnalysis, cls: type) -> Iterator[tuple[str, Any, FunctionType, Definition]]:
    for name in dict.fromkeys(name for base in cls.__mro__ if is_user_class(base) for name in vars(base)):
        member = inspect.getattr_static(cls, name)
        function = plain_function(member)
        definition = function and analysis.sources.definition_of(function)
        if function and definition:
            yield name, member, function, definition


def _assigned_attributes(definition: Definition) -> list[str]:
    return sorted(
        name.split(".")[1].partition("[")[0] for name in changed_in(definition) if name.startswith("self.")
    )


def attributes_of(analysis: UsageAnalysis, cls: type) -> set[str]:
    if cls not in analysis.attribute_names:
        members = (each for base in cls.__mro__ if is_user_class(base) for each in vars(base).values())
        definitions = map(analysis.sources.definition_of, filter(None, map(plain_function, members)))
        assigned = {name for each in definitions if each for name in _assigned_attributes(each)}
        analysis.attribute_names[cls] = {*dir(cls), *assigned, *getattr(cls, "__dataclass_fields__", ())}
    return analysis.attribute_names[cls]


def changes_state(definition: Definition, changers: set[str]) -> bool:
    called = {
        node.func.attr
        for node in ast.walk(definition)
        if isinstance(node, ast.Call)
        and isinstance(node.func, ast.Attribute)
        and ast.unparse(node.func.value) == "self"
    }
    return bool(_assigned_attributes(definition) or called & changers)


def arguments_to_raise(cls: type[BaseException]) -> tuple[Any, ...] | None:
    """The simplest arguments that the exception's constructor takes."""
    candidates: list[tuple[Any, ...]] = [
        (),
        ("failed",),
        (1, "failed"),
        ("failed", "", 0),
        ("", 500, "failed", None, None),
        ("utf-8", b"a", 0, 1, "failed"),
    ]
    for arguments in candidates:
        with suppress(Exception):
            cls(*arguments)
            return arguments
    return None
