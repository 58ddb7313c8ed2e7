"""Dicts, with the keys that the code reads."""

import typing
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Hashable, Mapping, MutableMapping, Sequence
from typing import TYPE_CHECKING, Any, cast

from pathwise.solver.infer.sources import has_own_equality
from pathwise.solver.infer.usage import Derivation, View, Weight
from pathwise.solver.input_types.base import InputType, ShapeRequest
from pathwise.solver.input_types.sequences import ListOf, TupleOf
from pathwise.solver.shapes.base import (
    OMITTED,
    UNFIT,
    Node,
    OneOf,
    Record,
    Shape,
    Value,
    build,
    guess_behind,
    optional,
    replace,
    slots,
)
from pathwise.solver.shapes.rng import Rng
from pathwise.solver.side_effects import SideEffectGuard
from pathwise.solver.writing.literals import bracketed
from pathwise.solver.writing.snapshot import MAX_SNAPSHOT_ITEMS, Snapshot

if TYPE_CHECKING:
    from pathwise.solver.writing.script import Script
    from pathwise.solver.writing.snapshot_builder import SnapshotBuilder

NO_OTHER_KEYS_CHANCE = 0.9

_MAX_OTHER_KEYS = 5
_GRAPH_CHANCE = 0.6
_FEW_KEYS = 2
_MANY_KEYS = 8
"""Where the code reads this many, most are better left out."""
_ANY_KEY_CLASS = '''class {name}:
    """Gives the same value for every key."""

    def __init__(self, value):
        self.value = value

    def __getitem__(self, key):
        return self.value'''


class Entries(ListOf):
    empty_chance = 0.0

    def length(self, rng: Rng) -> int:
        return 0 if rng.chance(self.empty_chance) else min(super().length(rng), _MAX_OTHER_KEYS)


def _as_graph(value: Node, rng: Rng) -> Node:
    """Makes what its values hold into keys of its own, as in a table of neighbours."""
    keys = [entry.parts[0] for entry in value.parts[-1].parts]
    for slot in slots(value) if keys and type(keys[0]) in (int, str) else ():
        is_held = len(slot.route) > 3 and slot.route[2] == 1
        # In a pair of a neighbour and a weight, the weight stays.
        is_weight = len(slot.route) > 4 and slot.route[-1] > 0
        is_like_a_key = type(slot.value) is type(keys[0]) or (
            type(slot.value) is not Node and guess_behind(slot.shape, slot.value)
        )
        if (
            is_held
            and not is_weight
            and is_like_a_key
            and (key := slot.shape.adopt(rng.pick(keys))) is not UNFIT
        ):
            value = replace(value, slot.route, key)
    return value


class Dictionary(Record):
    """The keys that the code reads by name, each with a shape of its own, then any others."""

    are_options = False
    """They are keywords, which often rule each other out, so an input has few as often as many."""

    needed: Sequence[Hashable] = ()
    """The keys whose absence raises. Chance would seldom give all of many."""

    def __init__(self, known: dict[Hashable, Shape], key: Shape, item: Shape, kind: Any = dict) -> None:
        self.others = Entries(TupleOf([key, item]))
        self.others.empty_chance = NO_OTHER_KEYS_CHANCE if known else 0.0
        super().__init__([*known.values(), self.others])
        self.keys = list(known)
        self.item = item
        self.kind = kind

    def sample(self, rng: Rng) -> Value:
        if self.keys:
            value = self.sample_object(rng, 0)
            for index in range(len(self.keys)) if self.are_options else ():
                value = value if rng.chance(rng.profile.taste) else value.with_part(index, OMITTED)
            for key in self.needed if len(self.needed) > _FEW_KEYS and rng.regular() else ():
                index = self.keys.index(key)
                if value.parts[index] is OMITTED:
                    value = value.with_part(index, cast(OneOf, self.fields[index]).options[-1].sample(rng))
            return value
        value = super().sample(rng)
        return _as_graph(value, rng) if rng.chance(_GRAPH_CHANCE) else value

    def with_key(self, value: Node, key: object, rng: Rng) -> Value:
        if key in self.keys:
            index = self.keys.index(key)
            return value.with_part(index, self.fields[index].sample(rng))
        entry = self.others.new_item(rng)
        adopted = entry.shape.fields[0].adopt(key)
        if adopted is UNFIT:
            return value
        entries = (*value.parts[-1].parts, Node(entry.shape, (adopted, entry.parts[1])))
        return value.with_part(len(self.keys), Node(self.others, entries))

    def adopt(self, real: object) -> Value:
        if not isinstance(real, Mapping):
            return UNFIT
        others = [entry for entry in real.items() if entry[0] not in self.keys]
        return self.adopt_each([*(real.get(key, OMITTED) for key in self.keys), others])

    def entries(self, parts: tuple[Value, ...]) -> dict[Value, Value]:
        known = {key: part for key, part in zip(self.keys, parts, strict=False) if part is not OMITTED}
        return known | {entry.parts[0]: entry.parts[1] for entry in parts[-1].parts}

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        built = {build(key, guard): build(item, guard) for key, item in self.entries(parts).items()}
        return built if self.kind is dict else self.kind(built)

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        entries = [f"{script.write(key)}: {script.write(item)}" for key, item in self.entries(parts).items()]
        text = bracketed(dict, entries)
        return text if self.kind is dict else f"{script.name_of(self.kind)}({text})"


class _AnyKey:
    def __init__(self, value: object) -> None:
        self.value = value

    def __getitem__(self, key: object) -> object:
        return self.value


class AnyKey(Record):
    """For a table whose keys hold the objects of another argument, as that of a graph's edges does."""

    is_made_up = True

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        return _AnyKey(build(parts[0], guard))

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        return f"{script.helper('AnyKey', _ANY_KEY_CLASS)}({script.write(parts[0])})"


def _dict_shape(request: ShapeRequest) -> Shape:
    table, view = mapping_shape(request), request.view
    key = view.derivation(Derivation.KEY)
    if view.attributes() or not (key.at(0).attributes() or key.at(1).attributes()):
        return table
    return OneOf([(table, 1), (AnyKey([table.item]), 2)])


def mapping_shape(request: ShapeRequest) -> Dictionary:
    factory, kind, arguments, view, context = request
    key_type, item_type = (*arguments, int)[:2] if arguments else (Any, Any)
    pairs = view.result_of("items").items()
    key_view = view.derivation(Derivation.KEY) | view.result_of("keys").items() | pairs.at(0)
    item_view = view.result_of("values").items() | pairs.at(1)
    # What a loop over a dict gives is its keys, and what a subscript gives is its values.
    is_looped_over = _has_tuples_as_keys(view) and view.items().gather(lambda usage: usage.lengths)
    item_view |= view.items() if view.derivation(Derivation.KEY).usages and not is_looped_over else View()
    fields: dict[Any, Any] = typing.get_type_hints(kind) if typing.is_typeddict(kind) else {}
    named_by = str if key_type is Any else key_type
    used = {key: each for key, each in view.keys().items() if type(key) is named_by}
    absence = 0.5 if len(used) < _MANY_KEYS else len(used)
    known = {}
    required = getattr(kind, "__required_keys__", ())
    # The keys that nothing reads may lead to a whole family of other such classes.
    wanted = [key for key in fields if key in required or key in used or not (used or context.depth > 1)]
    for key in wanted if fields else used:
        use = used.get(key, View()) | item_view
        shape = factory.shape(fields.get(key, item_type), use, context.inside(str(key)))
        known[key] = shape if key in required else optional(shape, absence)
    if context.json_only or (
        key_type is Any
        and not key_view.gather(lambda usage: usage.lengths)
        and all(key_view.votes[each] < Weight.GOOD for each in (int, list))
    ):
        key_type = str
    key_shape = factory.shape(key_type, key_view, context.inside(in_sequence=True, hashable=True))
    item_shape = factory.shape(item_type, item_view, context.inside(in_sequence=True))
    table = Dictionary(known, key_shape, item_shape, kind if kind in (OrderedDict, Counter) else dict)
    table.needed = [key for key in known if key in used and used[key].votes["subscripted"]]
    return table


def _snapshot(value: dict[Any, Any], builder: SnapshotBuilder, depth: int) -> Snapshot:
    shown = Snapshot("dict", "dict", size=len(value))
    keys = [builder.take(key, depth + 1).literal for key in list(value)[:MAX_SNAPSHOT_ITEMS]]
    if len(value) > MAX_SNAPSHOT_ITEMS or None in keys:
        return shown
    items = [builder.take(item, depth + 1) for item in value.values()]
    shown.parts = {f"[{key}]": item for key, item in zip(keys, items, strict=True)}
    shown.has_inexact = any(item.has_inexact for item in items)
    if all(item.literal is not None for item in items) and not has_own_equality(type(value)):
        entries = [f"{key}: {item.literal}" for key, item in zip(keys, items, strict=True)]
        shown.literal, shown.sorted_literal = bracketed(dict, entries), bracketed(dict, sorted(entries))
        if shown.has_inexact:
            pairs = zip(keys, items, strict=True)
            shown.approximate = bracketed(
                dict, [f"{key}: {item.approximate or item.literal}" for key, item in pairs]
            )
    return shown


def _has_tuples_as_keys(view: View) -> float:
    """No list takes such an index."""
    return Weight.DECISIVE if view.derivation(Derivation.KEY).gather(lambda usage: usage.lengths) else 0


DICT = InputType(
    dict,
    _dict_shape,
    aliases=(Mapping, MutableMapping, OrderedDict, Counter, defaultdict),
    words=("dictionary",),
    names=r"(\w+_)?(config|options|mapping|headers|params|settings|dict|map|graph|adj|adjacency)|\w+_by_\w+",
    evidence=_has_tuples_as_keys,
    is_guessed=True,
    snapshot=_snapshot,
)
TYPED_DICT = InputType(None, mapping_shape, covers=typing.is_typeddict)
