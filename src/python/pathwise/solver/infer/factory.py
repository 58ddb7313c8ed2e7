"""Makes a shape from what is known of a value: its annotation, if it has one, and its use."""

import enum
import inspect
import typing
from contextlib import nullcontext
from functools import cache
from types import FunctionType, NoneType
from typing import Any, get_args, get_origin

from pathwise.solver.infer import signatures
from pathwise.solver.infer.abstract import members_for
from pathwise.solver.infer.context import Context, resolve
from pathwise.solver.infer.external import assigned_attributes
from pathwise.solver.infer.guesses import guess_types
from pathwise.solver.infer.links import links_of, node_fields
from pathwise.solver.infer.reader import UsageAnalysis
from pathwise.solver.infer.sources import definition_of, is_user_class, plain_function
from pathwise.solver.infer.usage import Derivation, View
from pathwise.solver.input_types.base import ShapeRequest
from pathwise.solver.input_types.numbers import Int
from pathwise.solver.input_types.objects import constant_shape, objects_of
from pathwise.solver.input_types.registry import type_for_annotation
from pathwise.solver.input_types.sequences import ListOf
from pathwise.solver.input_types.text import Bytes, Text
from pathwise.solver.shapes.base import LAST_RESORT, Exactly, Lazy, OneOf, Shape, one_of
from pathwise.solver.shapes.doubles import Namespace, Stub, WrongType, failure_of
from pathwise.solver.shapes.instances import Instance
from pathwise.solver.shapes.linked import Linkable, LinkedNode
from pathwise.solver.shapes.objects import ByName, Constructed
from pathwise.solver.shapes.subclasses import Subclass
from pathwise.trees import Definition

_MAX_DEPTH = 6
_DEEP = 3
"""From this depth on, a container is guessed only where there is evidence for one."""
_TESTED_WEIGHT, _CERTAIN_WEIGHT = 3.0, 4.0
_FLAT = (NoneType, bool, int, float, str, bytes)
_PLAIN = (int, float, str, list, dict, bytes)
_JSON_TYPES = (dict, list, str, int, float, bool, NoneType)
_MAX_FITTING_CLASSES = 5


@cache
def _attributes_of(cls: type) -> set[str]:
    members = (each for base in cls.__mro__ if is_user_class(base) for each in list(vars(base).values()))
    definitions = (definition_of(plain_function(each)) for each in members)
    assigned = {name for each in definitions if each for name in assigned_attributes(each)}
    return {
        *dir(cls),
        *assigned,
        *getattr(cls, "__dataclass_fields__", ()),
        *getattr(cls, "__pydantic_fields__", ()),
    }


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
    def __init__(self, analysis: UsageAnalysis, classes: list[type], focal: Definition | None = None) -> None:
        self.analysis = analysis
        self.focal = focal
        self.classes = classes
        """The user's classes, which an unannotated value may be an instance of."""
        self._guesses: dict[object, Shape] = {}
        self._instances: dict[type, Instance] = {}
        self._subclasses: dict[type, Subclass] = {}
        self._nodes: list[LinkedNode] = []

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
        if not view.attributes() and not view.votes.keys() - {"tested", "subscripted", NoneType}:
            # What is only compared with an object is most likely such an object too.
            peers = View(view.gather(lambda usage: usage.peers))
            view |= peers if links_of(peers)[1] else View()
        sums = View(view.gather(lambda usage: usage.sums))
        # What is joined into a string or a list is one itself.
        view |= sums if sums.votes["iterable"] or sums.votes[str] else View()
        weights = guess_types(view, context.name, context.in_sequence)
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
        # The uses of a key may flow back into those of its parts, so this must end at some depth.
        if context.hashable and context.depth < _DEEP and view.gather(lambda usage: usage.lengths):
            options.insert(0, (self.of_type(tuple, (), view, context), _CERTAIN_WEIGHT))
        sentinels = [
            each for each in view.constants if isinstance(each, type) or type(each) in (object, FunctionType)
        ]
        guess = OneOf(options + [(ByName(each), 1) for each in sentinels if not context.json_only])
        guess.is_guessed = True
        return guess

    def _option(self, kind: Any, weight: float, view: View, context: Context) -> Shape:
        if kind is object:
            return Lazy(lambda: self._duck(view, context, weight))
        if kind in _FLAT or issubclass(kind, enum.Enum):
            return self.of_type(kind, (), view, context)
        return Lazy(lambda: self.of_type(kind, (), view, context))

    def of_type(self, kind: Any, arguments: tuple[Any, ...], view: View, context: Context) -> Shape:
        if not isinstance(kind, type):
            return self.guessed(view, context)
        if known := type_for_annotation(kind):
            return known.shape(ShapeRequest(self, kind, arguments, view, context))
        plain = [(self.of_type(each, (), view, context), weight) for each, weight in _plain_kinds_of(kind)]
        return one_of(plain) if plain else self.namespace(view, context)

    def family_of(self, cls: type) -> list[type]:
        return [each for each in dict.fromkeys((cls, *self.classes)) if cls in each.__mro__]

    def instance(self, cls: type, view: View) -> Instance:
        own = self.analysis.selves[cls]
        own.flows += [usage for usage in view.usages if usage is not own]
        if cls not in self._instances:
            self._instances[cls] = Instance(cls, lambda: signatures.instance_fields(self, cls))
        return self._instances[cls]

    def subclass(self, cls: type, view: View) -> Subclass:
        base = self.instance(cls, view)
        if cls not in self._subclasses:
            self._subclasses[cls] = Subclass(base, lambda: members_for(self, cls))
        return self._subclasses[cls]

    def stub(self, view: View, context: Context, returns: Any = Any, is_plain: bool = False) -> Stub:
        """For a value that the code calls."""
        result = view.derivation(Derivation.RETURNED)
        is_ignored = returns is Any and not is_plain and not any(usage.is_used for usage in result.usages)
        if (entered := result.derivation(Derivation.ENTERED)).usages:
            answer: Shape = Constructed(nullcontext, self.namespace(entered, context.inside()))
        else:
            answer = Exactly(None) if is_ignored else self.shape(returns, result, context.inside())
        failures = filter(None, map(failure_of, view.gather(lambda usage: usage.failures)))
        answers = one_of([(answer, 3), *((each, 1.0) for each in failures)])
        return Stub(answers, bool(result.votes["awaited"]), is_plain)

    def namespace(self, view: View, context: Context) -> Shape:
        """For a value that the code looks into, without saying what it is."""
        uses = view.named_attributes()
        return Namespace({name: self.member(use, context.inside(name)) for name, use in uses.items()})

    def member(self, use: View, context: Context, annotation: Any = Any) -> Shape:
        """For an attribute of a double."""
        if not use.derivation(Derivation.RETURNED).usages:
            return self.shape(annotation, use, context)
        stub = self.stub(use, context._replace(name=""))
        may_be_none = use.votes["tested"] or use.votes[NoneType] or use.gather(lambda usage: usage.classes)
        return OneOf([(stub, 2), (Exactly(None), 1)]) if may_be_none else stub

    def _node(self, view: View, context: Context) -> LinkedNode | None:
        """For one that leads to others like it. Parameters that are used alike get the same kind of node."""
        view, links = links_of(view)
        names = list(view.named_attributes())
        if not links:
            return None
        if known := next((each for each in self._nodes if set(names) <= set(each.names)), None):
            return known
        self._nodes.append(node := LinkedNode(names))
        node.fields = node_fields(self, node, view, links, context._replace(depth=0))
        return node

    def double(self, view: View, context: Context) -> Shape:
        """For a name that stands for something missing: a callable, or an object, as it is used."""
        if view.derivation(Derivation.RETURNED).usages:
            return self.stub(view, context)
        return self.namespace(view, context) if view.attributes() else self.guessed(view, context)

    def _duck(self, view: View, context: Context, weight: float) -> Shape:
        """Something with these attributes: one of the user's classes if any has them, else a node or a double."""
        wanted = {name for name in view.attributes() if not name.startswith("__")}
        concrete = (cls for cls in self.classes if not inspect.isabstract(cls))
        fitting = [cls for cls in concrete if wanted <= _attributes_of(cls)][:_MAX_FITTING_CLASSES]
        kinds: list[Linkable] = [self.instance(cls, view) for cls in fitting if weight > 1]
        if not kinds and (node := self._node(view, context)):
            return objects_of([(node, 2.0)], view)
        double = self.namespace(view, context)
        return (
            objects_of(
                [(each, 2.0) for each in kinds], view, (double, LAST_RESORT if links_of(view)[1] else 0.5)
            )
            if kinds
            else double
        )

    def wrong_type(self, view: View, context: Context) -> Shape:
        """A value against the annotation, for code that checks its argument's type."""
        tested = [self.of_type(each, (), view, context) for each in view.gather(lambda usage: usage.classes)]
        plain = [Exactly(None), Int(), Text(), Bytes(Text()), ListOf(Int(), tuple)]
        return WrongType([OneOf([(each, 1) for each in (*plain, *tested)])])
