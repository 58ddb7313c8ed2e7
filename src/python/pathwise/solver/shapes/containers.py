"""Lists, tuples, sets and dicts."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from typing import Any

from pathwise.solver.shapes.base import (
    MAX_DEPTH,
    OMITTED,
    UNFIT,
    Composite,
    Node,
    Record,
    Shape,
    Value,
    build,
    descend,
)
from pathwise.solver.shapes.rng import Rng
from pathwise.solver.side_effects import SideEffectGuard
from pathwise.solver.writing.literals import bracketed
from pathwise.solver.writing.script import Script

MAX_ITEMS = 1200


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
            return rng.profile.width if rng.profile.regularity > 0.5 or rng.regular() else rng.below(4)
        return rng.profile.size if rng.regular() and rng.chance(0.8) else rng.below(7)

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
        if parts and rng.chance(0.85 if self.is_row else 0.55):
            return self.mutate_part(value, rng)
        roll, at, other = rng.random(), rng.below(len(parts)), rng.below(len(parts))
        if roll < 0.08 or len(parts) > MAX_ITEMS:
            return self.sample(rng)
        if roll < 0.35 or not parts:
            parts.insert(rng.pick((at, len(parts))), self.new_item(rng))
        elif roll < 0.5:
            del parts[at]
        elif roll < 0.62:
            parts.insert(other, parts[at])
        elif roll < 0.75:
            parts[other] = parts[at]
        elif roll < 0.92:
            parts[at], parts[other] = parts[other], parts[at]
        else:
            parts.sort(
                key=lambda part: (0, part, "") if type(part) is int else (1, 0, plain_text(part)),
                reverse=rng.chance(0.3),
            )
        return Node(self, tuple(parts))

    def resized(self, value: Node, length: int, rng: Rng) -> Value:
        extra = [self.new_item(rng) for _ in range(min(length, MAX_ITEMS) - len(value.parts))]
        return Node(self, (*value.parts[:length], *extra))

    def simpler(self, value: Value) -> Iterator[Value]:
        parts = value.parts
        if len(parts) > 1 and all(type(row) is Node and isinstance(row.shape, ListOf) for row in parts):
            # Taking a column out keeps a grid rectangular.
            for column in reversed(range(min(len(row.parts) for row in parts))):
                yield Node(
                    self,
                    tuple(Node(row.shape, row.parts[:column] + row.parts[column + 1 :]) for row in parts),
                )
        if self.is_row:
            return
        size = max(len(parts) // 2, min(len(parts), 1))
        while size:
            yield from (
                Node(self, parts[:at] + parts[at + size :]) for at in reversed(range(0, len(parts), size))
            )
            size //= 2
        if len(parts) > 6 and len(set(parts)) > 1:
            yield Node(self, parts[:1] * len(parts))

    def adopt(self, real: object) -> Value:
        if not isinstance(real, list | tuple | set | frozenset) or len(real) > MAX_ITEMS:
            return UNFIT
        parts = tuple(map(self.item.adopt, real))
        return UNFIT if any(part is UNFIT for part in parts) else Node(self, parts)

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        items = [part.shape.build(part.parts, guard) if type(part) is Node else part for part in parts]
        return items if self.kind is list else self.kind(items)

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        items = [script.write(part) for part in parts]
        if self.kind is list and len(items) > 6 and len(set(items)) == 1 and type(parts[0]) is not Node:
            return f"[{items[0]}] * {len(items)}"
        if self.kind in (list, tuple, set):
            return bracketed(self.kind, items)
        return f"{script.name_of(self.kind)}({bracketed(list, items)})"


def plain_text(value: Value) -> str:
    """A value's leaves as text, free of the addresses that would make an order differ by run."""
    return f"[{','.join(map(plain_text, value.parts))}]" if type(value) is Node else repr(value)


class TupleOf(Record):
    """A tuple or list of a fixed length."""

    def __init__(self, fields: list[Shape], kind: type = tuple) -> None:
        super().__init__(fields)
        self.kind = kind

    def adopt(self, real: object) -> Value:
        if not isinstance(real, list | tuple) or len(real) != len(self.fields):
            return UNFIT
        parts = tuple(field.adopt(item) for field, item in zip(self.fields, real, strict=True))
        return UNFIT if any(part is UNFIT for part in parts) else Node(self, parts)

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        return self.kind([build(part, guard) for part in parts])

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        return bracketed(self.kind, [script.write(part) for part in parts])


class _Entries(ListOf):
    def length(self, rng: Rng) -> int:
        return 0 if rng.chance(self.rarity) else min(super().length(rng), 4)

    rarity = 0.0


class Dictionary(Record):
    """The keys that the code reads by name, each with a shape of its own, then any others."""

    def __init__(self, known: dict[Hashable, Shape], key: Shape, item: Shape, kind: Any = dict) -> None:
        self.others = _Entries(TupleOf([key, item]))
        self.others.rarity = 0.9 if known else 0.0
        super().__init__([*known.values(), self.others])
        self.keys = list(known)
        self.kind = kind

    def sample(self, rng: Rng) -> Value:
        if not self.keys:
            return super().sample(rng)
        descend(rng, 0)
        value = super().sample(rng)
        rng.depth -= 1
        return value

    def with_key(self, value: Node, key: object, rng: Rng) -> Value:
        if key in self.keys:
            index = self.keys.index(key)
            return Node(
                self, (*value.parts[:index], self.fields[index].sample(rng), *value.parts[index + 1 :])
            )
        entry = self.others.new_item(rng)
        adopted = entry.shape.fields[0].adopt(key)
        if adopted is UNFIT:
            return value
        entries = (*value.parts[-1].parts, Node(entry.shape, (adopted, entry.parts[1])))
        return Node(self, (*value.parts[:-1], Node(self.others, entries)))

    def adopt(self, real: object) -> Value:
        if not isinstance(real, Mapping):
            return UNFIT
        parts = [
            field.adopt(real.get(key, OMITTED)) for key, field in zip(self.keys, self.fields, strict=False)
        ]
        parts.append(self.others.adopt([entry for entry in real.items() if entry[0] not in self.keys]))
        return UNFIT if any(part is UNFIT for part in parts) else Node(self, tuple(parts))

    def entries(self, parts: tuple[Value, ...]) -> dict[Value, Value]:
        known = {key: part for key, part in zip(self.keys, parts, strict=False) if part is not OMITTED}
        return known | {entry.parts[0]: entry.parts[1] for entry in parts[-1].parts}

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        built = {build(key, guard): build(item, guard) for key, item in self.entries(parts).items()}
        return built if self.kind is dict else self.kind(built)

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        text = bracketed(
            dict, [f"{script.write(key)}: {script.write(item)}" for key, item in self.entries(parts).items()]
        )
        return text if self.kind is dict else f"{script.name_of(self.kind)}({text})"
