"""An input is an immutable tree: plain scalars at the leaves, and `Node`s above them.

Each run builds fresh objects from the tree, and a test is the same tree written as source.
"""

from __future__ import annotations

import enum
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from pathwise.solver.shapes.rng import Rng

if TYPE_CHECKING:
    from pathwise.solver.side_effects import SideEffectGuard
    from pathwise.solver.writing.script import Script

Value = Any
Route = tuple[int, ...]


class Sentinel(enum.Enum):
    OMITTED = enum.auto()
    """An optional argument, key or patch that is left out."""
    UNFIT = enum.auto()
    """The answer of a shape that cannot take a value."""


OMITTED, UNFIT = Sentinel.OMITTED, Sentinel.UNFIT
MAX_DEPTH = 5
MAX_SLOTS = 150
"""Of a larger input, only the first so many parts are aimed at."""
LAST_RESORT = 0
"""The weight of an option that is not tried until the search has stalled."""

_RESAMPLE_CHANCE = 0.12
_LAST_RESORT_CHANCE = 0.2
_MAX_EXCESS_OBJECTS = 30
_PARTS_PER_OBJECT = 8
_CHARACTERS_PER_PART = 8


class TooDeep(Exception):
    """A value that cannot be made without another of its kind."""


class Node(NamedTuple):
    shape: Composite
    parts: tuple[Value, ...]

    def with_part(self, index: int, part: Value) -> Node:
        return Node(self.shape, (*self.parts[:index], part, *self.parts[index + 1 :]))

    def without(self, index: int, count: int = 1) -> Node:
        return Node(self.shape, self.parts[:index] + self.parts[index + count :])


class Shape:
    is_flat = True
    """Whether its values never hold others, so that it cannot make an input grow."""

    def sample(self, rng: Rng) -> Value:
        raise NotImplementedError

    def owns(self, value: Value) -> bool:
        raise NotImplementedError

    def mutate(self, value: Value, rng: Rng) -> Value:
        return self.sample(rng)

    def simpler(self, value: Value) -> Iterator[Value]:
        """Values that a reader would rather see, the simplest first."""
        return iter(())

    def adopt(self, real: object) -> Value:
        """The value that builds into something equal to `real`, or UNFIT."""
        return UNFIT


class Scalar(Shape):
    """Its values are the real objects, all of one immutable class."""

    kind: type[Any]

    def owns(self, value: Value) -> bool:
        return type(value) is self.kind

    def adopt(self, real: object) -> Value:
        return real if type(real) is self.kind else UNFIT


class Composite(Shape):
    is_flat = False
    is_object = False
    is_node = False
    """It is a part of a linked structure, where None would mean something else."""
    penalty = 0
    """What it adds to an input's cost, since a reader would rather see a plain value."""
    is_made_up = False
    """A real caller may never give such a thing, so what goes wrong with it says nothing of the code."""

    def owns(self, value: Value) -> bool:
        return type(value) is Node and value.shape is self

    def part_shape(self, index: int) -> Shape:
        raise NotImplementedError

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        raise NotImplementedError

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        raise NotImplementedError

    def mutate_part(self, value: Node, rng: Rng) -> Node:
        parts = value.parts
        if not parts:
            return value
        index = rng.below(len(parts))
        rng.depth += 1
        changed = self.part_shape(index).mutate(parts[index], rng)
        rng.depth -= 1
        return value.with_part(index, changed)

    def if_all_fit(self, adopted: Iterable[Value]) -> Value:
        parts = tuple(adopted)
        return UNFIT if any(part is UNFIT for part in parts) else Node(self, parts)


class Record(Composite):
    """A fixed number of parts, each with a shape of its own."""

    def __init__(self, fields: Sequence[Shape] = ()) -> None:
        self.fields = list(fields)

    def part_shape(self, index: int) -> Shape:
        return self.fields[index]

    def sample(self, rng: Rng) -> Value:
        return Node(self, tuple([field.sample(rng) for field in self.fields]))

    def adopt_each(self, reals: Iterable[object]) -> Value:
        return self.if_all_fit(field.adopt(real) for field, real in zip(self.fields, reals, strict=True))

    def sample_object(self, rng: Rng, size: int) -> Value:
        """As `sample`, for an object with `size` named parts. It counts against the input's limits."""
        if rng.depth > 2 * MAX_DEPTH or rng.room < -_MAX_EXCESS_OBJECTS:
            raise TooDeep
        rng.room -= 1 + size // _PARTS_PER_OBJECT
        rng.depth += 1
        value = Record.sample(self, rng)
        rng.depth -= 1
        return value

    def mutate(self, value: Value, rng: Rng) -> Value:
        return self.mutate_part(value, rng)


class OneOf(Shape):
    """A choice among shapes by their weights, which count in halves. The first is the most natural."""

    is_guessed = False
    """Nothing in the code says that the value is of one of these types."""

    def __init__(self, options: Sequence[tuple[Shape, float]], is_impartial: bool = False) -> None:
        """Deep in an input it prefers the options that hold no others, unless it is impartial."""
        self.options = [shape for shape, _ in options]
        self.usual = [shape for shape, weight in options for _ in range(round(weight * 2))] or self.options
        self.is_flat = all(shape.is_flat for shape in self.options)
        self.flat = [shape for shape in self.usual if shape.is_flat and not is_impartial] or self.usual

    def sample(self, rng: Rng) -> Value:
        if not self.is_flat and (
            rng.room <= 0 or (rng.depth > 1 and rng.below(MAX_DEPTH - 1) < rng.depth - 1)
        ):
            return rng.pick(self.flat).sample(rng)
        options = self.options if rng.stalled and rng.chance(_LAST_RESORT_CHANCE) else self.usual
        is_regular = self.is_guessed and options is self.usual and rng.regular()
        return (options[int(rng.profile.taste * len(options))] if is_regular else rng.pick(options)).sample(
            rng
        )

    def option_of(self, value: Value) -> Shape | None:
        for option in self.options:
            if option.owns(value):
                return option
        return None

    def owns(self, value: Value) -> bool:
        return self.option_of(value) is not None

    def mutate(self, value: Value, rng: Rng) -> Value:
        option = self.option_of(value)
        if option is None or rng.chance(_RESAMPLE_CHANCE) or value is None or value is OMITTED:
            return self.sample(rng)
        return option.mutate(value, rng)

    def simpler(self, value: Value) -> Iterator[Value]:
        is_object = type(value) is Node and value.shape.is_object
        if is_object and any(
            each.owns(None) for each in (self.usual if value.shape.is_node else self.options)
        ):
            yield None
        for option in self.options:
            if option.owns(value):
                yield from option.simpler(value)
                return
            if isinstance(option, Exactly):
                yield option.value
            else:
                # The same value in a more natural kind, as 3 for 3.0, or else that kind's zero.
                plain: list[object] = [value, 0, "", 1, "a", [], False, True]
                yield from (each for real in plain if (each := option.adopt(real)) is not UNFIT)

    def adopt(self, real: object) -> Value:
        return next((value for option in self.options if (value := option.adopt(real)) is not UNFIT), UNFIT)


class Exactly(Shape):
    def __init__(self, value: Value) -> None:
        self.value = value

    def sample(self, rng: Rng) -> Value:
        return self.value

    def owns(self, value: Value) -> bool:
        return type(value) is type(self.value) and bool(value == self.value)

    def adopt(self, real: object) -> Value:
        return self.value if self.owns(real) else UNFIT


class Lazy(Shape):
    """Made on first use. A value of unknown type might be a container of such values, without end."""

    is_flat = False

    def __init__(self, make: Callable[[], Shape]) -> None:
        self._make = make

    @cached_property
    def shape(self) -> Shape:
        return self._make()

    def sample(self, rng: Rng) -> Value:
        return self.shape.sample(rng)

    def owns(self, value: Value) -> bool:
        return "shape" in vars(self) and self.shape.owns(value)

    def mutate(self, value: Value, rng: Rng) -> Value:
        return self.shape.mutate(value, rng)

    def simpler(self, value: Value) -> Iterator[Value]:
        return self.shape.simpler(value)

    def adopt(self, real: object) -> Value:
        return UNFIT if type(real) in (int, str, float, bool) or real is None else self.shape.adopt(real)


def one_of(options: Sequence[tuple[Shape, float]]) -> Shape:
    return options[0][0] if len(options) == 1 else OneOf(options)


def any_of(*values: Value) -> Shape:
    return OneOf([(Exactly(each), 1) for each in values])


def optional(shape: Shape, absence: float = 1) -> Shape:
    return OneOf([(Exactly(OMITTED), absence), (shape, 2)])


def build(value: Value, guard: SideEffectGuard) -> Any:
    return value.shape.build(value.parts, guard) if type(value) is Node else value


class Slot(NamedTuple):
    route: Route
    shape: Shape
    value: Value


def slots(root: Node, route: Route = ()) -> list[Slot]:
    """Every part of a tree, parents before their children."""
    found = []
    for index, part in enumerate(root.parts):
        here = (*route, index)
        found.append(Slot(here, root.shape.part_shape(index), part))
        if type(part) is Node:
            found += slots(part, here)
    return found


def replace(root: Node, route: Route, value: Value) -> Node:
    index = route[0]
    return root.with_part(index, replace(root.parts[index], route[1:], value) if len(route) > 1 else value)


def shapes_in(root: Node) -> list[Composite]:
    return [slot.value.shape for slot in slots(root) if type(slot.value) is Node]


def is_made_up(root: Node) -> bool:
    return any(shape.is_made_up for shape in shapes_in(root))


def guess_behind(shape: Shape | None, value: Value) -> OneOf | None:
    """If the type of this value of the shape was guessed, the choice that it was guessed among."""
    while isinstance(shape, OneOf | Lazy):
        if isinstance(shape, OneOf) and shape.is_guessed:
            return shape
        shape = shape.option_of(value) if isinstance(shape, OneOf) else shape.shape
    return None


def cost(value: Value) -> float:
    """Roughly, how much there is to read."""
    if type(value) is Node:
        return 1 + value.shape.penalty + sum(map(cost, value.parts))
    return 0 if value is OMITTED else 1 + len(repr(value)) / _CHARACTERS_PER_PART
