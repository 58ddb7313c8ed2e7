"""Makes a shape from what is known of a value: its annotation, if it has one, and its use."""

from __future__ import annotations

import collections
import enum
import inspect
import io
import re
import types
import typing
from collections import abc
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from pathlib import PurePath
from typing import Any, get_args, get_origin
from uuid import UUID

from pathwise.solver.infer import collaborators, signatures, strings
from pathwise.solver.infer.context import Context, resolve
from pathwise.solver.infer.guesses import NoneType, guess_types
from pathwise.solver.infer.reader import UsageAnalysis
from pathwise.solver.infer.sources import is_user_class
from pathwise.solver.infer.usage import KEY, View
from pathwise.solver.shapes.base import Exactly, Lazy, OneOf, Shape, one_of, optional
from pathwise.solver.shapes.containers import Dictionary, ListOf, TupleOf
from pathwise.solver.shapes.numbers import Bool, Duration, Int, Moment, Real
from pathwise.solver.shapes.objects import ByName, Constructed, Instance
from pathwise.solver.shapes.text import Bytes, Text

_MAX_DEPTH = 6
_SEQUENCES = {
    list: list, tuple: tuple, set: set, frozenset: frozenset, collections.deque: collections.deque, abc.Set: set,
    abc.MutableSet: set, abc.Iterator: iter, abc.Generator: iter, abc.Sequence: list, abc.MutableSequence: list,
    abc.Iterable: list, abc.Collection: list, abc.Container: list, abc.Sized: list, abc.Reversible: list,
}  # fmt: skip
_MAPPINGS = {
    dict: dict,
    abc.Mapping: dict,
    abc.MutableMapping: dict,
    collections.OrderedDict: collections.OrderedDict,
    collections.Counter: collections.Counter,
}
_PLAIN = (int, float, str, list, dict, bytes)
_JSON_TYPES = (dict, list, str, int, float, bool, NoneType)


def _plain_kinds_of(cls: type) -> list[tuple[type, float]]:
    """Those that satisfy an abstract class or a protocol, such as `Real` or `SupportsInt`, with their weights."""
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
        """The user's own, which an unannotated value may be an instance of."""
        self._guesses: dict[object, Shape] = {}
        self.instances: dict[type, Instance] = {}

    def shape(self, annotation: Any, view: View, context: Context) -> Shape:
        annotation = resolve(annotation, context.names)
        if context.depth > _MAX_DEPTH:
            return Exactly(None) if annotation is not int else Int()
        if annotation is Any:
            return self.guessed(view, context)
        origin, arguments = get_origin(annotation) or annotation, get_args(annotation)
        if origin is typing.Literal:
            return one_of([(self._constant(each), 1) for each in arguments])
        if origin in (typing.Union, types.UnionType):
            ordered = sorted(arguments, key=lambda each: each is not NoneType)
            return OneOf(
                [(self.shape(each, view, context), 1 if each is NoneType else 2) for each in ordered]
            )
        return self.of_type(origin, arguments, view, context)

    def _constant(self, value: Any) -> Shape:
        if isinstance(value, enum.Enum):
            return ByName(value, type(value), value.name)
        return ByName(value) if isinstance(value, type) else Exactly(value)

    def guessed(self, view: View, context: Context) -> Shape:
        """Remembered, since a recursive function uses the parts of a value just as it uses the whole."""
        context = context._replace(depth=min(context.depth, 3))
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
        enums = [
            type(each) for each in view.gather(lambda usage: usage.constants) if isinstance(each, enum.Enum)
        ]
        weights = dict.fromkeys([*enums, *tested], 3.0) | {
            kind: max(weight, 3 * (kind in tested)) for kind, weight in weights.items()
        }
        if view.votes[type]:
            weights = {type: 4, **weights}
        if view.votes["path"]:
            weights = {str: 4, **weights}
        for kind in (NoneType, int, str, list, float, bool):
            weights.setdefault(kind, 0.5 if tested and kind in (NoneType, int, str) else 0)
        if context.json_only:
            weights = {kind: weight for kind, weight in weights.items() if kind in _JSON_TYPES}
        if context.hashable or context.depth > 2:
            weights = {
                kind: weight
                for kind, weight in weights.items()
                if kind not in (list, dict, set) or (weight > 1 and not context.hashable)
            }
        options = [(self._option(kind, weight, view, context), weight) for kind, weight in weights.items()]
        if context.hashable and view.gather(lambda usage: usage.lengths):
            options.insert(0, (self._sequence(tuple, (), view, context), 4))
        sentinels = [each for each in view.gather(lambda usage: usage.constants) if isinstance(each, type)]
        return one_of(options + [(ByName(each), 1) for each in sentinels if not context.json_only])

    def _option(self, kind: Any, weight: float, view: View, context: Context) -> Shape:
        if kind is object:
            return Lazy(lambda: collaborators.duck(self, view, context, weight))
        if kind in (NoneType, bool, int, float, str, bytes) or issubclass(kind, enum.Enum):
            return self.of_type(kind, (), view, context)
        return Lazy(lambda: self.of_type(kind, (), view, context))

    def of_type(self, kind: Any, arguments: tuple[Any, ...], view: View, context: Context) -> Shape:
        if kind is NoneType:
            return Exactly(None)
        if kind is bool:
            return Bool()
        if kind is int:
            return Int(
                [each for each in view.gather(lambda usage: usage.constants) if type(each) is int],
                context.in_sequence,
            )
        if kind in (float, Decimal, Fraction):
            return Real(kind)
        if kind in (date, datetime, time):
            return Moment(kind)
        if kind is timedelta:
            return Duration()
        if kind is str:
            return strings.string_shape(self, view, context)
        if kind is bytes or kind is bytearray:
            return (
                Bytes(strings.text_shape(view, context))
                if kind is bytes
                else Constructed(bytearray, Bytes(Text()))
            )
        if kind in _SEQUENCES:
            return self._sequence(_SEQUENCES[kind], arguments, view, context)
        if kind in _MAPPINGS or kind is collections.defaultdict or typing.is_typeddict(kind):
            return self._mapping(kind, arguments, view, context)
        if kind is abc.Callable:
            return collaborators.function_shape(self, view, context, arguments[-1] if arguments else Any)
        if kind is type:
            return one_of(
                [
                    (ByName(each), 1)
                    for base in arguments[:1]
                    if isinstance(base, type)
                    for each in dict.fromkeys((base, *self.classes))
                    if issubclass(each, base)
                ]
                or [(ByName(each), 1) for each in (int, str, object, *self.classes[:3])]
            )
        return self._of_class(kind, view, context) if isinstance(kind, type) else self.guessed(view, context)

    def _of_class(self, cls: type, view: View, context: Context) -> Shape:
        if issubclass(cls, enum.Enum):
            return one_of(
                [(self._constant(member), 1) for member in cls.__members__.values()] or [(Exactly(None), 1)]
            )
        if is_user_class(cls) and not getattr(cls, "_is_protocol", False):
            family = [
                each
                for each in (cls, *self.classes)
                if issubclass(each, cls) and not inspect.isabstract(each)
            ]
            options = [
                (self.instance(each, view), 3.0 if each is cls else 1.0) for each in dict.fromkeys(family)
            ]
            return (
                one_of([*options[:12], (Lazy(lambda: collaborators.namespace(self, view, context)), 0)])
                if options
                else collaborators.namespace(self, view, context)
            )
        if issubclass(cls, PurePath) or cls.__name__ == "PathLike":
            return strings.path_shape(self, view, context, as_text=False)
        if cls is typing.BinaryIO or issubclass(cls, io.BufferedIOBase):
            return Constructed(io.BytesIO, Bytes(Text()))
        if cls in (typing.IO, typing.TextIO) or issubclass(cls, io.IOBase):
            return Constructed(io.StringIO, strings.file_content(self, view, context))
        if issubclass(cls, BaseException):
            return Constructed(cls, Exactly("it failed"))
        makers: dict[type, Shape] = {
            UUID: Constructed(UUID, Exactly("12345678-1234-4678-9234-567812345678")),
            complex: Constructed(complex, Int(), Int()),
            range: Constructed(range, Int()),
            slice: Constructed(slice, Int(), Int()),
            re.Pattern: Constructed(re.compile, OneOf([(Exactly(each), 1) for each in ("a", "^a+$", r"\d")])),
        }
        plain = [(self.of_type(kind, (), view, context), weight) for kind, weight in _plain_kinds_of(cls)]
        return makers.get(cls) or (one_of(plain) if plain else collaborators.namespace(self, view, context))

    def instance(self, cls: type, view: View) -> Instance:
        own = self.analysis.self_of(cls)
        own.flows += [usage for usage in view.usages if usage is not own]
        if cls not in self.instances:
            self.instances[cls] = Instance(cls, lambda: signatures.instance_fields(self, cls))
        return self.instances[cls]

    def _sequence(self, kind: Any, arguments: tuple[Any, ...], view: View, context: Context) -> Shape:
        inner = context.inside(
            context.name.removesuffix("s") if context.name.endswith("s") else "",
            True,
            kind in (set, frozenset),
        )
        if kind is tuple and arguments and arguments[-1] is not ...:
            return TupleOf([self.shape(each, view.at(index), inner) for index, each in enumerate(arguments)])
        annotation = arguments[0] if arguments else Any
        lengths = view.gather(lambda usage: usage.lengths) if kind in (list, tuple) else []
        rows = [
            TupleOf(
                [self.shape(annotation, view.at(index), inner) for index in range(length)],
                kind if arguments or context.json_only or view.votes[list] else tuple,
            )
            for length in lengths[:4]
        ]
        many = ListOf(self.shape(annotation, view.items(), inner), kind, is_row=context.in_sequence)
        return one_of([*((row, 4.0) for row in rows), (many, 1 if view.votes[list] or not rows else 0)])

    def _mapping(self, kind: Any, arguments: tuple[Any, ...], view: View, context: Context) -> Dictionary:
        key_type, item_type = (*arguments, int)[:2] if arguments else (Any, Any)
        pairs = view.result_of("items").items()
        key_view = view.role(KEY) | view.result_of("keys").items() | pairs.at(0)
        item_view = (
            view.result_of("values").items()
            | pairs.at(1)
            | (view.items() if view.role(KEY).usages else View())
        )
        fields: dict[Any, Any] = typing.get_type_hints(kind) if typing.is_typeddict(kind) else {}
        used = {
            key: each
            for key, each in view.keys().items()
            if type(key) is (str if key_type is Any else key_type)
        }
        known = {}
        for key in fields or used:
            shape = self.shape(
                fields.get(key, item_type), used.get(key, View()) | item_view, context.inside(str(key))
            )
            known[key] = (
                shape
                if key in getattr(kind, "__required_keys__", ())
                else optional(shape, 0.5 if len(used) < 8 else len(used))
            )
        is_vague = key_type is Any and not any(key_view.votes[each] >= 2 for each in (int, list))
        key_shape = self.shape(
            str if is_vague or context.json_only else key_type,
            key_view,
            context.inside(in_sequence=True, hashable=True),
        )
        return Dictionary(
            known,
            key_shape,
            self.shape(item_type, item_view, context.inside(in_sequence=True)),
            _MAPPINGS.get(kind, dict),
        )

    def rest(self, annotation: Any, view: View, context: Context) -> Shape:
        """`*args`"""
        return ListOf(self.shape(annotation, view.items(), context.inside()))

    def keywords(self, annotation: Any, view: View, context: Context) -> Shape:
        """`**kwargs`"""
        shape = self._mapping(dict, (str, annotation), view, context)
        shape.others.rarity = 0.9
        return shape
