"""Lists, tuples, sets, deques and iterators."""

from collections import abc, deque
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple

from pathwise.solver.infer.sources import has_own_equality, is_user_class
from pathwise.solver.input_types.base import InputType, ShapeRequest
from pathwise.solver.shapes.base import (
    LAST_RESORT,
    MAX_DEPTH,
    UNFIT,
    Composite,
    Node,
    Record,
    Shape,
    Value,
    build,
    one_of,
)
from pathwise.solver.shapes.rng import Rng, shares
from pathwise.solver.side_effects import SideEffectGuard
from pathwise.solver.writing.literals import bracketed
from pathwise.solver.writing.snapshot import MAX_SNAPSHOT_ITEMS, Snapshot

if TYPE_CHECKING:
    from pathwise.solver.writing.script import Script
    from pathwise.solver.writing.snapshot_builder import SnapshotBuilder

MAX_ITEMS = 1200

_MUTATION = shares(resample=8, insert=27, delete=15, repeat=12, overwrite=13, swap=17)
_CHANCE = SimpleNamespace(profile_size=0.8, mutate_item=0.55, mutate_cell=0.85, descending=0.3)
_GRID_REGULARITY = 0.5
"""In a profile that is more regular than this, all rows have one width."""
_MAX_LISTED_REPEATS = 6
_MAX_PAIRED = 12
_MAX_UNPACKINGS = 4
_MAX_SORTED_DEPTH = 2
_SORTABLE = ("str", "int", "tuple", "list")
_PAIR_CLASS = """class {name}(NamedTuple):
    first: object
    second: object"""


class _Pair(NamedTuple):
    first: object
    second: object


class ListOf(Composite):
    """Any number of items of one shape. `kind` makes the real thing from a list."""

    def __init__(self, item: Shape, kind: Any = list, is_row: bool = False) -> None:
        self.item = item
        self.kind = kind
        self.is_row = is_row

    def part_shape(self, index: int) -> Shape:
        return self.item

    def length(self, rng: Rng) -> int:
        if rng.depth >= MAX_DEPTH or rng.room <= 0:
            return 0
        if rng.depth > 1 + self.is_row:
            return rng.below(3)
        if self.is_row:
            is_grid = rng.profile.regularity > _GRID_REGULARITY or rng.regular()
            return rng.profile.width if is_grid else rng.below(4)
        return rng.profile.size if rng.regular() and rng.chance(_CHANCE.profile_size) else rng.below(7)

    def sample(self, rng: Rng) -> Value:
        length, sample = self.length(rng), self.item.sample
        rng.depth += 1
        parts = tuple([sample(rng) for _ in range(length) if rng.room > 0])
        rng.depth -= 1
        return Node(self, parts)

    def new_item(self, rng: Rng) -> Value:
        rng.depth += 1
        item = self.item.sample(rng)
        rng.depth -= 1
        return item

    def mutate(self, value: Value, rng: Rng) -> Value:
        parts = list(value.parts)
        if parts and rng.chance(_CHANCE.mutate_cell if self.is_row else _CHANCE.mutate_item):
            return self.mutate_part(value, rng)
        roll, at, other = rng.random(), rng.below(len(parts)), rng.below(len(parts))
        if roll < _MUTATION.resample or len(parts) > MAX_ITEMS:
            return self.sample(rng)
        if roll < _MUTATION.insert or not parts:
            parts.insert(rng.pick((at, len(parts))), self.new_item(rng))
        elif roll < _MUTATION.delete:
            del parts[at]
        elif roll < _MUTATION.repeat:
            parts.insert(other, parts[at])
        elif roll < _MUTATION.overwrite:
            parts[other] = parts[at]
        elif roll < _MUTATION.swap:
            parts[at], parts[other] = parts[other], parts[at]
        else:
            parts.sort(key=_sort_key, reverse=rng.chance(_CHANCE.descending))
        return Node(self, tuple(parts))

    def resized(self, value: Node, length: int, rng: Rng) -> Value:
        extra = [self.new_item(rng) for _ in range(min(length, MAX_ITEMS) - len(value.parts))]
        return Node(self, (*value.parts[:length], *extra))

    def simpler(self, value: Value) -> Iterator[Value]:
        parts = value.parts
        if len(parts) > 1 and all(type(row) is Node and isinstance(row.shape, ListOf) for row in parts):
            # Taking a column out keeps a grid rectangular.
            for column in reversed(range(min(len(row.parts) for row in parts))):
                yield Node(self, tuple(row.without(column) for row in parts))
        if self.is_row:
            return
        if len(parts) > _MAX_LISTED_REPEATS and len(set(parts)) > 1:
            yield Node(self, (next(filter(None, parts), parts[0]),) * len(parts))
        size = max(len(parts) // 2, min(len(parts), 1))
        while size:
            yield from (value.without(at, size) for at in reversed(range(0, len(parts), size)))
            size //= 2
        if 2 < len(parts) <= _MAX_PAIRED:
            # What needs an even length, or an odd one, can lose items only two at a time.
            yield from (value.without(at, 2) for at in range(len(parts) - 1))

    def adopt(self, real: object) -> Value:
        if not isinstance(real, list | tuple | set | frozenset) or len(real) > MAX_ITEMS:
            return UNFIT
        return self.if_all_fit(map(self.item.adopt, real))

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        items = [part.shape.build(part.parts, guard) if type(part) is Node else part for part in parts]
        return items if self.kind is list else self.kind(items)

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        items = [script.write(part) for part in parts]
        is_repeated = len(items) > _MAX_LISTED_REPEATS and len(set(items)) == 1
        if self.kind is list and is_repeated and type(parts[0]) is not Node:
            return f"[{items[0]}] * {len(items)}"
        if self.kind in (list, tuple, set):
            return bracketed(self.kind, items)
        return f"{script.name_of(self.kind)}({bracketed(list, items)})"


def is_list(value: Value) -> bool:
    """Whether it is a plain sequence of the user's data. Subclasses of `ListOf` stand for other things."""
    return type(value) is Node and type(value.shape) is ListOf


def _sort_key(part: Value) -> tuple[int, int, str]:
    return (0, part, "") if type(part) is int else (1, 0, _plain_text(part))


def _plain_text(value: Value) -> str:
    """A value's leaves as text, free of the addresses that would make an order differ by run."""
    return f"[{','.join(map(_plain_text, value.parts))}]" if type(value) is Node else repr(value)


class TupleOf(Record):
    """A tuple or list of a fixed length."""

    def __init__(self, fields: list[Shape], kind: type = tuple) -> None:
        super().__init__(fields)
        self.kind = kind

    def adopt(self, real: object) -> Value:
        if not isinstance(real, list | tuple) or len(real) != len(self.fields):
            return UNFIT
        return self.adopt_each(real)

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        return self.kind([build(part, guard) for part in parts])

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        return bracketed(self.kind, [script.write(part) for part in parts])


class NamedPair(Record):
    """For code that asks whether a sequence is a named tuple."""

    penalty = 2

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        return _Pair(*[build(part, guard) for part in parts])

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        script.name_of(NamedTuple)
        return f"{script.helper('Pair', _PAIR_CLASS)}({', '.join(map(script.write, parts))})"


def _shape(request: ShapeRequest, kind: Any) -> Shape:
    factory, _, arguments, view, context = request
    name = context.name.removesuffix("s") if context.name.endswith("s") else ""
    inner = context.inside(name, in_sequence=True, hashable=kind in (set, frozenset))
    if kind is tuple and arguments and arguments[-1] is not ...:
        return TupleOf([factory.shape(each, view.at(index), inner) for index, each in enumerate(arguments)])
    annotation = arguments[0] if arguments else Any
    lengths = view.gather(lambda usage: usage.lengths) if kind in (list, tuple) else []
    row_kind = kind if arguments or context.json_only or view.votes[list] else tuple
    rows = [
        TupleOf([factory.shape(annotation, view.at(index), inner) for index in range(length)], row_kind)
        for length in lengths[:_MAX_UNPACKINGS]
    ]
    many = ListOf(factory.shape(annotation, view.items(), inner), kind, is_row=context.in_sequence)
    options: list[tuple[Shape, float]] = [(row, 4) for row in rows]
    options.append((many, 1 if view.votes[list] or not rows else LAST_RESORT))
    if kind in (list, tuple) and view.attributes().keys() & {"_fields", "_asdict", "_replace"}:
        options.append((NamedPair([many.item] * 2), 0.5))
    return one_of(options)


def _snapshot(value: Any, builder: SnapshotBuilder, depth: int) -> Snapshot:
    is_set, kind = isinstance(value, set | frozenset), type(value)
    base = set if is_set else tuple if isinstance(value, tuple) else list
    named = next((each for each in (frozenset, deque) if isinstance(value, each)), None)
    name = builder.name_of(named or (kind if is_user_class(kind) else base))
    shown = Snapshot("set" if is_set else "list", name, size=len(value))
    if len(value) > MAX_SNAPSHOT_ITEMS:
        return shown
    items = [builder.take(item, depth + 1) for item in value]
    shown.has_inexact = any(item.has_inexact for item in items)
    shown.parts = {} if is_set else {f"[{index}]": item for index, item in enumerate(items)}
    literals = [item.literal for item in items if item.literal is not None]
    if len(literals) < len(items) or has_own_equality(kind):
        return shown
    shown.literal = bracketed(base, sorted(literals) if is_set else literals)
    if named is deque:
        shown.literal = f"{name}({shown.literal})"
    elif shown.has_inexact and not is_set:
        shown.approximate = bracketed(base, [str(item.approximate or item.literal) for item in items])
    is_uniform = len({item.type_name for item in items}) == 1
    if is_uniform and items[0].type_name in _SORTABLE and depth < _MAX_SORTED_DEPTH:
        with suppress(TypeError):
            in_order = [builder.take(item, depth + 1).literal or "" for item in sorted(value)]
            shown.sorted_literal = bracketed(list, in_order)
    return shown


def _collection(kind: type, *aliases: type, **more: Any) -> InputType:
    return InputType(kind, partial(_shape, kind=kind), aliases, snapshot=_snapshot, **more)


_LIST_LIKE = (
    abc.Sequence, abc.MutableSequence, abc.Iterable, abc.Collection, abc.Container, abc.Sized, abc.Reversible,
)  # fmt: skip
LIST = _collection(list, *_LIST_LIKE, names=r"(\w+_)?(arr|array|list|lst|seq|grid|matrix)", is_guessed=True)
SET = _collection(set, abc.Set, abc.MutableSet, is_guessed=True)
DEQUE = _collection(deque, is_guessed=True)
TUPLE = _collection(tuple)
FROZENSET = _collection(frozenset)
ITERATOR = InputType(abc.Iterator, partial(_shape, kind=iter), aliases=(abc.Generator,))
