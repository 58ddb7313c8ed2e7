"""Makes a shape from what is known of a value: its annotation, if it has one, and its use."""

import enum
import typing
from types import NoneType
from typing import Any, get_args, get_origin

from pathwise.solver.infer import collaborators, signatures
from pathwise.solver.infer.context import Context, resolve
from pathwise.solver.infer.guesses import guess_types
from pathwise.solver.infer.reader import UsageAnalysis
from pathwise.solver.infer.usage import View
from pathwise.solver.input_types.base import ShapeRequest
from pathwise.solver.input_types.numbers import Int
from pathwise.solver.input_types.objects import constant_shape
from pathwise.solver.input_types.registry import type_for_annotation
from pathwise.solver.shapes.base import LAST_RESORT, Exactly, Lazy, OneOf, Shape, one_of
from pathwise.solver.shapes.instances import Instance
from pathwise.solver.shapes.objects import ByName

_MAX_DEPTH = 6
_DEEP = 3
"""From this depth on, a container is guessed only where there is evidence for one."""
_TESTED_WEIGHT, _CERTAIN_WEIGHT = 3.0, 4.0
_FLAT = (NoneType, bool, int, float, str, bytes)
_PLAIN = (int, float, str, list, dict, bytes)
_JSON_TYPES = (dict, list, str, int, float, bool, NoneType)


def _plain_kinds_of(cls: type) -> list[tuple[type, float]]:
    """The plain types that satisfy an abstract class or a protocol, such as `Real` or `SupportsInt`, with their weights."""
    if getattr(cls, "_is_protocol", False):
        # A named method, such as `get`, stands for a collaborator, which a double imitates better.
        members = typing.get_protocol_members(cls)
        if not members or not all(name.startswith("__") for name in members):
            return []
        kinds = [kind for kind in _PLAIN if all(name in dir(kind) for name in members)]
    else:
        kinds = [kind for kind in _PLAIN if issubclass(kind, cls)]
    return list(zip(kinds, (2, 1), strict=False))


class ShapeFactory:
    def __init__(self, analysis: UsageAnalysis, classes: list[type]) -> None:
        self.analysis = analysis
        self.classes = classes
        """The user's classes, which an unannotated value may be an instance of."""
        self._guesses: dict[object, Shape] = {}
        self._instances: dict[type, Instance] = {}

    def shape(self, annotation: Any, view: View, context: Context) -> Shape:
        annotation = resolve(annotation, context.names)
        if context.depth > _MAX_DEPTH:
            return Exactly(None) if annotation is not int else Int()
        if annotation is Any:
            return self.guessed(view, context)
        origin, arguments = get_origin(annotation) or annotation, get_args(annotation)
        if origin is typing.Literal:
            return one_of([(constant_shape(each), 1) for each in arguments])
        if origin is typing.Union:
            ordered = sorted(arguments, key=lambda each: each is not NoneType)
            return OneOf(
                [(self.shape(each, view, context), 1 if each is NoneType else 2) for each in ordered]
            )
        return self.of_type(origin, arguments, view, context)

    def guessed(self, view: View, context: Context) -> Shape:
        """The result is cached, since a recursive function uses the parts of a value just as it uses the whole."""
        context = context._replace(depth=min(context.depth, _DEEP))
        key = (frozenset(view.usages), *context[1:])
        if key not in self._guesses:
            self._guesses[key] = self._guess(view, context)
        return self._guesses[key]

    def _guess(self, view: View, context: Context) -> Shape:
        for text, names in view.gather(lambda usage: usage.annotations):
            if resolve(text, names) is not Any:
                return self.shape(text, view, context._replace(names=names))
        weights = guess_types(view, context.name)
        tested = view.gather(lambda usage: usage.classes)
        enums = [type(each) for each in view.constants if isinstance(each, enum.Enum)]
        weights = dict.fromkeys([*enums, *tested], _TESTED_WEIGHT) | {
            kind: max(weight, _TESTED_WEIGHT * (kind in tested)) for kind, weight in weights.items()
        }
        if view.votes[type]:
            weights = {type: _CERTAIN_WEIGHT, **weights}
        if view.votes["path"]:
            weights = {str: _CERTAIN_WEIGHT, **weights}
        for kind in (NoneType, int, str, list, float, bool):
            weights.setdefault(kind, 0.5 if tested and kind in (NoneType, int, str) else LAST_RESORT)
        if context.json_only:
            weights = {kind: weight for kind, weight in weights.items() if kind in _JSON_TYPES}
        if context.hashable or context.depth >= _DEEP:
            weights = {
                kind: weight
                for kind, weight in weights.items()
                if kind not in (list, dict, set) or (weight > 1 and not context.hashable)
            }
        options = [(self._option(kind, weight, view, context), weight) for kind, weight in weights.items()]
        if context.hashable and view.gather(lambda usage: usage.lengths):
            options.insert(0, (self.of_type(tuple, (), view, context), _CERTAIN_WEIGHT))
        sentinels = [each for each in view.constants if isinstance(each, type)]
        return one_of(options + [(ByName(each), 1) for each in sentinels if not context.json_only])

    def _option(self, kind: Any, weight: float, view: View, context: Context) -> Shape:
        if kind is object:
            return Lazy(lambda: collaborators.duck(self, view, context, weight))
        if kind in _FLAT or issubclass(kind, enum.Enum):
            return self.of_type(kind, (), view, context)
        return Lazy(lambda: self.of_type(kind, (), view, context))

    def of_type(self, kind: Any, arguments: tuple[Any, ...], view: View, context: Context) -> Shape:
        if not isinstance(kind, type):
            return self.guessed(view, context)
        if known := type_for_annotation(kind):
            return known.shape(ShapeRequest(self, kind, arguments, view, context))
        plain = [(self.of_type(each, (), view, context), weight) for each, weight in _plain_kinds_of(kind)]
        return one_of(plain) if plain else collaborators.namespace(self, view, context)

    def family_of(self, cls: type) -> list[type]:
        return [each for each in dict.fromkeys((cls, *self.classes)) if cls in each.__mro__]

    def instance(self, cls: type, view: View) -> Instance:
        own = self.analysis.selves[cls]
        own.flows += [usage for usage in view.usages if usage is not own]
        if cls not in self._instances:
            self._instances[cls] = Instance(cls, lambda: signatures.instance_fields(self, cls))
        return self._instances[cls]
