"""The shapes of values that the code calls or looks into, without saying what they are."""

import inspect
from contextlib import nullcontext, suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from pathwise.solver.infer.context import Context
from pathwise.solver.infer.external import assigned_attributes
from pathwise.solver.infer.sources import definition_of, is_user_class, plain_function
from pathwise.solver.infer.usage import Role, View
from pathwise.solver.input_types.numbers import Int
from pathwise.solver.input_types.sequences import ListOf
from pathwise.solver.input_types.text import Bytes, Text
from pathwise.solver.shapes.base import Exactly, OneOf, Shape, one_of
from pathwise.solver.shapes.doubles import Failure, Namespace, Stub, WrongType
from pathwise.solver.shapes.objects import Constructed

if TYPE_CHECKING:
    from pathwise.solver.infer.factory import ShapeFactory

_EXCEPTION_ARGUMENTS: list[tuple[Any, ...]] = [
    (),
    ("failed",),
    (1, "failed"),
    ("failed", "", 0),
    ("", 500, "failed", None, None),
    ("utf-8", b"a", 0, 1, "failed"),
]
_MAX_FITTING_CLASSES = 5


@cache
def _attributes_of(cls: type) -> set[str]:
    members = (each for base in cls.__mro__ if is_user_class(base) for each in vars(base).values())
    definitions = (definition_of(plain_function(each)) for each in members)
    assigned = {name for each in definitions if each for name in assigned_attributes(each)}
    return {*dir(cls), *assigned, *getattr(cls, "__dataclass_fields__", ())}


def _failure(cls: type[BaseException]) -> Failure | None:
    """It is raised with the simplest arguments that its constructor takes."""
    for arguments in _EXCEPTION_ARGUMENTS:
        with suppress(Exception):
            cls(*arguments)
            return Failure(cls, arguments)
    return None


def stub(
    factory: ShapeFactory, view: View, context: Context, returns: Any = Any, is_plain: bool = False
) -> Stub:
    result = view.role(Role.RETURNED)
    is_ignored = returns is Any and not is_plain and not any(usage.is_used for usage in result.usages)
    if (entered := result.role(Role.ENTERED)).usages:
        answer: Shape = Constructed(nullcontext, namespace(factory, entered, context.inside()))
    else:
        answer = Exactly(None) if is_ignored else factory.shape(returns, result, context.inside())
    failures = filter(None, map(_failure, view.gather(lambda usage: usage.failures)))
    answers = one_of([(answer, 3), *((each, 1.0) for each in failures)])
    return Stub(answers, bool(result.votes["awaited"]), is_plain)


def namespace(factory: ShapeFactory, view: View, context: Context) -> Shape:
    attributes: dict[str, Shape] = {}
    for name, use in view.attributes().items():
        if name.isidentifier() and not name.startswith("__"):
            if use.role(Role.RETURNED).usages:
                attributes[name] = stub(factory, use, context.inside())
            else:
                attributes[name] = factory.shape(Any, use, context.inside(name))
    return Namespace(attributes)


def double(factory: ShapeFactory, view: View, context: Context) -> Shape:
    """For a name that stands for something missing: a callable, or an object, as it is used."""
    if view.role(Role.RETURNED).usages:
        return stub(factory, view, context)
    return namespace(factory, view, context) if view.attributes() else factory.guessed(view, context)


def duck(factory: ShapeFactory, view: View, context: Context, weight: float) -> Shape:
    """Something with these attributes: one of the user's classes if any has them, else a double."""
    wanted = {name for name in view.attributes() if not name.startswith("__")}
    concrete = (cls for cls in factory.classes if not inspect.isabstract(cls))
    fitting = [cls for cls in concrete if wanted <= _attributes_of(cls)]
    options = [(factory.instance(cls, view), 2.0) for cls in fitting[:_MAX_FITTING_CLASSES] if weight > 1]
    return one_of([*options, (namespace(factory, view, context), 0.5 if options else 1)])


def wrong_type(factory: ShapeFactory, view: View, context: Context) -> Shape:
    """A value against the annotation, for code that checks its argument's type."""
    tested = [factory.of_type(each, (), view, context) for each in view.gather(lambda usage: usage.classes)]
    plain = [Exactly(None), Int(), Text(), Bytes(Text()), ListOf(Int(), tuple)]
    return WrongType([OneOf([(each, 1) for each in (*plain, *tested)])])
