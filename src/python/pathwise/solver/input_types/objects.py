"""The user's own classes, and values that go by a name: None, members of enums, classes and functions."""

import enum
import inspect
from collections.abc import Callable
from types import EllipsisType, NoneType
from typing import TYPE_CHECKING, Any

from pathwise.solver.infer.context import resolve
from pathwise.solver.infer.sources import is_user_class
from pathwise.solver.infer.usage import Derivation, View, Weight
from pathwise.solver.input_types.base import InputType, ShapeRequest
from pathwise.solver.input_types.reflection import defined_classes, hint_shape
from pathwise.solver.shapes.base import LAST_RESORT, Exactly, Lazy, OneOf, Shape, one_of
from pathwise.solver.shapes.doubles import Identity, failure_of
from pathwise.solver.shapes.linked import Linkable
from pathwise.solver.shapes.objects import ByName, Constructed
from pathwise.solver.writing.literals import member
from pathwise.solver.writing.snapshot import Snapshot

if TYPE_CHECKING:
    from pathwise.solver.writing.snapshot_builder import SnapshotBuilder

_MAX_SUBCLASSES = 12
_MAX_UNRELATED_CLASSES = 3


def constant_shape(value: Any) -> Shape:
    return ByName(value) if isinstance(value, enum.Enum | type) else Exactly(value)


def _member_shape(request: ShapeRequest) -> Shape:
    return one_of([(constant_shape(each), 1) for each in request.cls.__members__.values() or [None]])


def _member_snapshot(value: enum.Enum, builder: SnapshotBuilder, _: int) -> Snapshot | None:
    owner = value.name in type(value).__members__ and builder.name_of(type(value))
    return Snapshot("scalar", owner, member(owner, value.name)) if owner else None


def objects_of(kinds: list[tuple[Linkable, float]], view: View, *others: tuple[Shape, float]) -> Shape:
    """A new object, or one that is in the input already. That is likelier if the code compares it with others."""
    weight = 0.5 if view.gather(lambda usage: usage.peers) else LAST_RESORT
    return OneOf([*kinds, *others, *((each.reference, weight) for each, _ in kinds[:1])])


def _instance_shape(request: ShapeRequest) -> Shape:
    """An instance of the class or of a subclass. The test writes a small one where all of them are abstract."""
    factory, cls, _, view, context = request
    kinds: list[tuple[Linkable, float]] = [
        (factory.instance(each, view), 3.0 if each is cls else 1.0)
        for each in factory.family_of(cls)
        if not inspect.isabstract(each)
    ]
    del kinds[_MAX_SUBCLASSES:]
    if inspect.isabstract(cls):
        kinds.append((factory.subclass(cls, view), LAST_RESORT if kinds else 1))
    return objects_of(kinds, view, (Lazy(lambda: factory.namespace(view, context)), LAST_RESORT))


def _exception_shape(request: ShapeRequest) -> Shape:
    """Of the class, or of one that the code tests for. Some of Python's own take only certain arguments."""
    factory, cls, _, view, _ = request
    tested = [each for each in view.gather(lambda usage: usage.classes) if issubclass(each, cls)]
    options: list[tuple[Shape, float]] = []
    for each in dict.fromkeys([Exception if cls is BaseException else cls, *tested]):
        arguments = () if is_user_class(each) else getattr(failure_of(each), "arguments", ())
        options.append(
            (Constructed(each, *map(Exactly, arguments)) if arguments else factory.instance(each, view), 1)
        )
    return one_of(options)


def _class_shape(request: ShapeRequest) -> Shape:
    bound = resolve(next(iter(request.arguments), Any), request.context.names)
    base = bound if isinstance(bound, type) and bound is not Any else None
    family = request.factory.family_of(base) if base else []
    unrelated = [int, str, object, *request.factory.classes[:_MAX_UNRELATED_CLASSES]]
    options = [
        (one_of([(ByName(each), 1) for each in family or unrelated]), 2.0),
        *defined_classes(request, base),
    ]
    if request.view.derivation(Derivation.TYPE_ARGUMENTS).usages:
        options.append((hint_shape(request), 4))
    return OneOf(options)


def _callable_shape(request: ShapeRequest) -> Shape:
    factory, _, arguments, view, context = request
    returns = arguments[-1] if arguments else Any
    identity = Identity(), 1 if resolve(returns, context.names) is Any else LAST_RESORT
    named = [(ByName(each), 1) for each in view.constants if inspect.isfunction(each)]
    return OneOf([identity, (factory.stub(view, context, returns, is_plain=True), 2), *named])


NONE = InputType(
    NoneType, lambda _: Exactly(None), (EllipsisType,), is_guessed=True, literal=lambda value, _: repr(value)
)
ENUM = InputType(
    None, _member_shape, covers=lambda cls: issubclass(cls, enum.Enum), snapshot=_member_snapshot
)
USER_CLASS = InputType(
    None, _instance_shape, covers=lambda cls: is_user_class(cls) and not getattr(cls, "_is_protocol", False)
)
CLASS = InputType(type, _class_shape)
EXCEPTION = InputType(
    Exception,
    _exception_shape,
    covers=lambda cls: issubclass(cls, BaseException),
    names=r"(\w+_)?(exc|exception)",
    is_guessed=True,
)
CALLABLE = InputType(
    Callable,
    _callable_shape,
    words=("function", "callable"),
    names=r"(\w+_)?(fn|func|function|callback|predicate|mapper|handler|reducer)",
    evidence=lambda view: Weight.DECISIVE if view.derivation(Derivation.RETURNED).usages else 0,
)
