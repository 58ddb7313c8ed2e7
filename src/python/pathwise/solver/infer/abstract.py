"""What a subclass must supply before an abstract class, or a protocol, can be instantiated."""

import ast
import inspect
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from pathwise.solver.infer.context import Context
from pathwise.solver.infer.sources import definition_of, is_user_class, plain_function
from pathwise.solver.infer.usage import Derivation, View
from pathwise.solver.shapes.base import Exactly, Shape
from pathwise.solver.shapes.subclasses import Member
from pathwise.trees import Definition, body_start

if TYPE_CHECKING:
    from pathwise.solver.infer.factory import ShapeFactory

_RESULTS: dict[str, Any] = {"__len__": int, "__iter__": Iterator[int], "__contains__": bool, "__str__": str}


def _is_left_to_subclasses(cls: type, definition: Definition | None) -> bool:
    body = (
        [ast.unparse(each) for each in definition.body[body_start(definition) :]]
        if definition
        else ["unknown"]
    )
    is_empty = body in ([], ["..."], ["pass"])
    return (is_empty and getattr(cls, "_is_protocol", False)) or (
        len(body) == 1 and body[0].startswith("raise NotImplementedError")
    )


def missing_members(cls: type) -> list[str]:
    """The abstract ones, and those that say by `raise NotImplementedError` that they are."""
    names = dict.fromkeys(name for base in cls.__mro__ if is_user_class(base) for name in vars(base))
    unwritten = [
        name
        for name in names
        if not name.startswith("__")
        and _is_left_to_subclasses(cls, definition_of(plain_function(inspect.getattr_static(cls, name))))
    ]
    return sorted({*getattr(cls, "__abstractmethods__", ()), *unwritten})


def _answer(factory: ShapeFactory, cls: type, name: str, member: object) -> Shape:
    function, signature = plain_function(member), factory.analysis.read_function(member, cls)
    definition = definition_of(function)
    use = View(factory.analysis.selves[each] for each in cls.__mro__).attributes().get(name, View())
    use = use if isinstance(member, property) else use.derivation(Derivation.RETURNED)
    use |= View([signature.returned] if signature else [])
    returns = (
        ast.unparse(definition.returns) if definition and definition.returns else _RESULTS.get(name, Any)
    )
    if returns is Any and not any(usage.is_used for usage in use.usages):
        return Exactly(None)
    return factory.shape(returns, use, Context(function.__globals__ if function else {}, name, 1))


def members_for(factory: ShapeFactory, cls: type) -> list[Member]:
    found = []
    for name in missing_members(cls):
        member = inspect.getattr_static(cls, name)
        definition = definition_of(plain_function(member))
        is_focal = definition is not None and definition is factory.focal
        if is_focal and name not in getattr(cls, "__abstractmethods__", ()):
            continue
        is_static = isinstance(member, staticmethod | classmethod)
        spec = definition.args if definition else None
        count = (
            len([*spec.posonlyargs, *spec.args, *spec.kwonlyargs, *filter(None, (spec.vararg, spec.kwarg))])
            if spec
            else 2
        )
        found.append(
            Member(
                name,
                "property"
                if isinstance(member, property)
                else "static"
                if is_static
                else "async"
                if isinstance(definition, ast.AsyncFunctionDef)
                else "method",
                not isinstance(member, property) and (is_static or count > 1),
                None if is_focal else _answer(factory, cls, name, member),
            )
        )
    return found
