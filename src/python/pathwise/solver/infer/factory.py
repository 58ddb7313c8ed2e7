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
from pathlib import Path, PurePath
from typing import Any, NamedTuple, get_args, get_origin
from uuid import UUID

from pathwise.solver.infer import blueprints
from pathwise.solver.infer.guesses import NoneType, guess_types
from pathwise.solver.infer.reader import Knowledge
from pathwise.solver.infer.sources import is_users
from pathwise.solver.infer.usage import AS_PATH, DECODED, ENTERED, KEY, OPENED, PIECES, RETURNED, View
from pathwise.solver.shapes.base import Exactly, Lazy, OneOf, Shape, optional
from pathwise.solver.shapes.containers import Dictionary, Many, Row
from pathwise.solver.shapes.doubles import Entered, Failure, Identity, Intruder, Namespace, Responder
from pathwise.solver.shapes.numbers import Bool, Duration, Int, Moment, Real
from pathwise.solver.shapes.objects import Converted, Instance, Named
from pathwise.solver.shapes.text import Bytes, JsonText, Text
from pathwise.solver.shapes.world import FileSystemEntry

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
_JSON_TYPES = (dict, list, str, int, float, bool, NoneType)
_TOUCHES_DISK = re.compile(
    r"exists|is_(?!absolute|relative)\w+|read_\w+|write_\w+|open|stat|iterdir|r?glob|mkdir|unlink|touch|rmdir"
)


class Context(NamedTuple):
    """Where a value stands."""

    names: dict[str, Any]
    """The globals in which its annotation is to be read."""
    name: str = ""
    depth: int = 0
    in_sequence: bool = False
    json_only: bool = False
    hashable: bool = False

    def inside(self, name: str = "", in_sequence: bool = False, hashable: bool = False) -> Context:
        return Context(
            self.names, name, self.depth + 1, in_sequence, self.json_only, hashable or self.hashable
        )


def resolve(annotation: Any, names: dict[str, Any]) -> Any:
    """Strips an annotation down to a type, a generic, a union or `Any`."""
    for _ in range(10):
        if isinstance(annotation, str | typing.ForwardRef):
            try:
                text = annotation if isinstance(annotation, str) else annotation.__forward_arg__
                annotation = eval(text, {**vars(typing), **names})
            except Exception:
                return Any
        elif isinstance(annotation, typing.TypeVar):
            annotation = annotation.__bound__ or next(iter(annotation.__constraints__), Any)
        elif isinstance(annotation, typing.TypeAliasType):
            annotation = annotation.__value__
        elif isinstance(annotation, typing.NewType):
            annotation = annotation.__supertype__
        elif get_origin(annotation) in (
            typing.Annotated,
            typing.Final,
            typing.Required,
            typing.NotRequired,
            typing.ClassVar,
        ):
            annotation = get_args(annotation)[0]
        else:
            break
    if annotation is None:
        return NoneType
    is_usable = isinstance(annotation, type) or get_origin(annotation) is not None
    return (
        annotation
        if is_usable and annotation is not object and annotation is not inspect.Parameter.empty
        else Any
    )


def _unpacked_as(view: View, length: int) -> re.Pattern[str]:
    """A string that is unpacked into names has a character for each, going by what that is compared with."""
    compared = (
        [each for each in view.at(index).gather(lambda usage: usage.constants) if type(each) is str]
        for index in range(length)
    )
    return re.compile(
        "".join(f"[{re.escape(''.join(known))}]" if any(known) else "[a-c]" for known in compared)
    )


def one_of(options: list[tuple[Shape, float]]) -> Shape:
    return options[0][0] if len(options) == 1 else OneOf(options)


class Factory:
    def __init__(self, knowledge: Knowledge, classes: list[type]) -> None:
        self.knowledge = knowledge
        self.classes = classes
        """The user's own, which an unannotated value may be an instance of."""
        self.instances: dict[type, Instance] = {}

    def shape(self, annotation: Any, view: View, context: Context) -> Shape:
        annotation = resolve(annotation, context.names)
        if context.depth > _MAX_DEPTH:
            return Exactly(None) if annotation is not int else Int()
        if annotation is Any:
            return self._guessed(view, context)
        origin, arguments = get_origin(annotation) or annotation, get_args(annotation)
        if origin is typing.Literal:
            return one_of([(self._constant(each), 1) for each in arguments])
        if origin in (typing.Union, types.UnionType):
            ordered = sorted(arguments, key=lambda each: each is not NoneType)
            return OneOf(
                [(self.shape(each, view, context), 1 if each is NoneType else 2) for each in ordered]
            )
        return self._of_type(origin, arguments, view, context)

    def _constant(self, value: Any) -> Shape:
        if isinstance(value, enum.Enum):
            return Named(value, type(value), value.name)
        return Named(value) if isinstance(value, type) else Exactly(value)

    def _guessed(self, view: View, context: Context) -> Shape:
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
        return one_of(options + [(Named(each), 1) for each in sentinels if not context.json_only])

    def _option(self, kind: Any, weight: float, view: View, context: Context) -> Shape:
        if kind is object:
            return Lazy(lambda: self._duck(view, context, weight))
        if kind in (NoneType, bool, int, float, str, bytes) or issubclass(kind, enum.Enum):
            return self._of_type(kind, (), view, context)
        return Lazy(lambda: self._of_type(kind, (), view, context))

    def _of_type(self, kind: Any, arguments: tuple[Any, ...], view: View, context: Context) -> Shape:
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
            return self._string(view, context)
        if kind is bytes or kind is bytearray:
            return Bytes(self.text(view, context)) if kind is bytes else Converted(bytearray, Bytes(Text()))
        if kind in _SEQUENCES:
            return self._sequence(_SEQUENCES[kind], arguments, view, context)
        if kind in _MAPPINGS or kind is collections.defaultdict or typing.is_typeddict(kind):
            return self._mapping(kind, arguments, view, context)
        if kind is abc.Callable:
            return self.function(view, context, arguments[-1] if arguments else Any)
        if kind is type:
            return one_of(
                [
                    (Named(each), 1)
                    for base in arguments[:1]
                    if isinstance(base, type)
                    for each in dict.fromkeys((base, *self.classes))
                    if issubclass(each, base)
                ]
                or [(Named(each), 1) for each in (int, str, *self.classes[:3])]
            )
        return self._of_class(kind, view, context) if isinstance(kind, type) else self._guessed(view, context)

    def _of_class(self, cls: type, view: View, context: Context) -> Shape:
        if issubclass(cls, enum.Enum):
            return one_of(
                [(self._constant(member), 1) for member in cls.__members__.values()] or [(Exactly(None), 1)]
            )
        if is_users(cls) and not getattr(cls, "_is_protocol", False):
            family = [
                each
                for each in (cls, *self.classes)
                if issubclass(each, cls) and not inspect.isabstract(each)
            ]
            options = [
                (self.instance(each, view), 3.0 if each is cls else 1.0) for each in dict.fromkeys(family)
            ]
            return (
                one_of([*options[:12], (Lazy(lambda: self._namespace(view, context)), 0)])
                if options
                else self._namespace(view, context)
            )
        if issubclass(cls, PurePath) or cls.__name__ == "PathLike":
            return self._path(view, context, as_text=False)
        if cls is typing.BinaryIO or issubclass(cls, io.BufferedIOBase):
            return Converted(io.BytesIO, Bytes(Text()))
        if cls in (typing.IO, typing.TextIO) or issubclass(cls, io.IOBase):
            return Converted(io.StringIO, self.content(view, context))
        if issubclass(cls, BaseException):
            return Converted(cls, Exactly("it failed"))
        makers: dict[type, Shape] = {
            UUID: Converted(UUID, Exactly("12345678-1234-4678-9234-567812345678")),
            complex: Converted(complex, Int(), Int()),
            range: Converted(range, Int()),
            slice: Converted(slice, Int(), Int()),
            re.Pattern: Converted(re.compile, OneOf([(Exactly(each), 1) for each in ("a", "^a+$", r"\d")])),
        }
        if cls.__module__ == "numbers" or cls is abc.Hashable:
            return OneOf([(Int(), 2), (Real(), 1)])
        return makers.get(cls) or self._namespace(view, context)

    def instance(self, cls: type, view: View) -> Instance:
        own = self.knowledge.self_of(cls)
        own.flows += [usage for usage in view.usages if usage is not own]
        if cls not in self.instances:
            self.instances[cls] = Instance(cls, lambda: blueprints.draw_up(self, cls))
        return self.instances[cls]

    def text(self, view: View, context: Context) -> Text:
        pieces = view.role(PIECES).items()
        parts = view | pieces | pieces.role(PIECES).items() | view.items()
        strings = [each for each in parts.gather(lambda usage: usage.constants) if type(each) is str]
        favourites = [each for each in view.gather(lambda usage: usage.constants) if type(each) is str]
        fragments = parts.gather(lambda usage: usage.fragments) + [
            each for each in strings if each and each not in favourites
        ]
        patterns = parts.gather(lambda usage: usage.patterns)
        patterns += [_unpacked_as(view, length) for length in view.gather(lambda usage: usage.lengths)]
        return Text(favourites, fragments, patterns, bool(parts.votes["numeric"]), context.in_sequence)

    def plain_string(self, view: View, context: Context) -> Shape:
        text, decoded = self.text(view, context), view.role(DECODED)
        if not decoded.usages:
            return text
        return OneOf(
            [(text, 1), (JsonText([self._guessed(decoded, context.inside()._replace(json_only=True))]), 3)]
        )

    def _string(self, view: View, context: Context) -> Shape:
        as_path = view.role(AS_PATH)
        if not context.json_only and (
            view.votes["path"] or any(map(_TOUCHES_DISK.fullmatch, as_path.attributes()))
        ):
            return self._path(view | as_path, context, as_text=True)
        return self.plain_string(view, context)

    def content(self, file: View, context: Context, read: View | None = None) -> Shape:
        """What a file should hold, going by how it is read."""
        file |= file.role(ENTERED)
        text = (
            file.result_of("read", "readline")
            | file.items()
            | file.result_of("readlines").items()
            | (read or View())
        )
        if file.role(DECODED).usages:
            text |= View(usage for usage in file.usages if DECODED in usage.roles)
        return self.plain_string(text, context.inside())

    def _path(self, view: View, context: Context, as_text: bool) -> Shape:
        content = self.content(
            view.role(OPENED) | view.result_of("open"), context, view.result_of("read_text")
        )
        suffixes = [
            each.lstrip("*")
            for each in self.knowledge.constants.strings
            if re.fullmatch(r"\*?\.\w{1,8}", each)
        ]
        entry = FileSystemEntry(content, suffixes[:8], as_text)
        name = Text(["a.txt", "a/b.txt"], ["/", ".", *suffixes])
        if as_text or view.votes["path"] or any(map(_TOUCHES_DISK.fullmatch, view.attributes())):
            return OneOf([(entry, 1), (name, 0)]) if as_text else entry
        return OneOf([(Converted(Path, name), 2), (entry, 0.5)])

    def _sequence(self, kind: Any, arguments: tuple[Any, ...], view: View, context: Context) -> Shape:
        inner = context.inside(
            context.name.removesuffix("s") if context.name.endswith("s") else "",
            True,
            kind in (set, frozenset),
        )
        if kind is tuple and arguments and arguments[-1] is not ...:
            return Row([self.shape(each, view.at(index), inner) for index, each in enumerate(arguments)])
        annotation = arguments[0] if arguments else Any
        lengths = view.gather(lambda usage: usage.lengths) if kind in (list, tuple) else []
        rows = [
            Row(
                [self.shape(annotation, view.at(index), inner) for index in range(length)],
                kind if arguments or context.json_only or view.votes[list] else tuple,
            )
            for length in lengths[:4]
        ]
        many = Many(self.shape(annotation, view.items(), inner), kind, is_row=context.in_sequence)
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
                else optional(shape, 0.5 if len(used) < 8 else 6)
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
        return Many(self.shape(annotation, view.items(), context.inside()))

    def keywords(self, annotation: Any, view: View, context: Context) -> Shape:
        """`**kwargs`"""
        shape = self._mapping(dict, (str, annotation), view, context)
        shape.others.rarity = 0.9
        return shape

    def intruder(self, view: View, context: Context) -> Shape:
        """A value against the annotation, for code that checks its argument's type."""
        tested = [self._of_type(each, (), view, context) for each in view.gather(lambda usage: usage.classes)]
        return Intruder(
            [
                OneOf(
                    [
                        (each, 1)
                        for each in (Exactly(None), Int(), Text(), Bytes(Text()), Many(Int(), tuple), *tested)
                    ]
                )
            ]
        )

    def responder(
        self, view: View, context: Context, returns: Any = Any, is_plain: bool = False
    ) -> Responder:
        result = view.role(RETURNED)
        is_ignored = (
            returns is Any
            and not is_plain
            and all(
                not (
                    usage.votes or usage.attributes or usage.keys or usage.roles or usage.flows or usage.peers
                )
                for usage in result.usages
            )
        )
        if result.role(ENTERED).usages:
            answer: Shape = Entered([self._namespace(result.role(ENTERED), context.inside())])
        else:
            answer = Exactly(None) if is_ignored else self.shape(returns, result, context.inside())
        failures = [
            Failure(cls, made)
            for cls in view.gather(lambda usage: usage.failures)
            if (made := blueprints.arguments_to_raise(cls)) is not None
        ]
        return Responder(
            one_of([(answer, 3), *((each, 1.0) for each in failures)]),
            bool(result.votes["awaited"]),
            is_plain,
        )

    def function(self, view: View, context: Context, returns: Any) -> Shape:
        return OneOf(
            [
                (Identity(), 1 if resolve(returns, context.names) is Any else 0),
                (self.responder(view, context, returns, is_plain=True), 2),
            ]
        )

    def _namespace(self, view: View, context: Context) -> Shape:
        attributes = {}
        for name, use in view.attributes().items():
            if name.isidentifier() and not name.startswith("__"):
                is_called = bool(use.role(RETURNED).usages)
                attributes[name] = (
                    self.responder(use, context.inside())
                    if is_called
                    else self.shape(Any, use, context.inside(name))
                )
        return Namespace(attributes)

    def double(self, view: View, context: Context) -> Shape:
        """For a name that stands for something missing: a callable, or an object, as it is used."""
        if view.role(RETURNED).usages:
            return self.responder(view, context)
        return self._namespace(view, context) if view.attributes() else self._guessed(view, context)

    def _duck(self, view: View, context: Context, weight: float) -> Shape:
        """Something with these attributes: one of the user's classes if any has them, else a double."""
        wanted = {name for name in view.attributes() if not name.startswith("__")}
        fitting = [
            cls
            for cls in self.classes
            if wanted <= blueprints.attributes_of(self.knowledge, cls) and not inspect.isabstract(cls)
        ]
        options: list[tuple[Shape, float]] = (
            [(self.instance(cls, view), 2) for cls in fitting[:5]] if weight > 1 else []
        )
        return one_of([*options, (self._namespace(view, context), 0.5 if options else 1)])
