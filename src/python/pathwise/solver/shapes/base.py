"""An input is an immutable tree: plain scalars at the leaves, and `Node`s above them.

Each run builds fresh objects from the tree, and a test is the same tree written as source.
"""

from __future__ import annotations

import enum
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from pathwise.solver.shapes.dice import Dice

if TYPE_CHECKING:
    from pathwise.solver.stage import Stage
    from pathwise.solver.writing.script import Script

Value = Any
Route = tuple[int, ...]


class Mark(enum.Enum):
    OMITTED = enum.auto()
    """An optional argument, key or patch that is left out."""
    UNFIT = enum.auto()
    """The answer of a shape that cannot take a value."""


OMITTED, UNFIT = Mark.OMITTED, Mark.UNFIT
MAX_DEPTH = 5


class TooDeep(Exception):
    """A value that cannot be made without another of its kind."""


class Node(NamedTuple):
    shape: Composite
    parts: tuple[Value, ...]


class Shape:
    is_flat = True
    """Whether its values never hold others, so that it cannot make an input grow."""

    def sample(self, dice: Dice) -> Value:
        raise NotImplementedError

    def owns(self, value: Value) -> bool:
        raise NotImplementedError

    def mutate(self, value: Value, dice: Dice) -> Value:
        return self.sample(dice)

    def simpler(self, value: Value) -> Iterator[Value]:
        """Values that a reader would rather see, the simplest first."""
        return iter(())

    def adopt(self, real: object) -> Value:
        """The value that builds into something equal to `real`, or UNFIT."""
        return UNFIT


class Composite(Shape):
    is_flat = False
    is_object = False
    oddness = 0
    """How much a reader minds meeting one, against a plain value."""

    def owns(self, value: Value) -> bool:
        return type(value) is Node and value.shape is self

    def part_shape(self, index: int) -> Shape:
        raise NotImplementedError

    def build(self, parts: tuple[Value, ...], stage: Stage) -> Any:
        raise NotImplementedError

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        raise NotImplementedError

    def mutate_part(self, value: Node, dice: Dice) -> Node:
        parts = value.parts
        if not parts:
            return value
        index = dice.below(len(parts))
        dice.depth += 1
        changed = self.part_shape(index).mutate(parts[index], dice)
        dice.depth -= 1
        return Node(self, (*parts[:index], changed, *parts[index + 1 :]))


class Record(Composite):
    """A fixed number of parts, each with a shape of its own."""

    def __init__(self, fields: Sequence[Shape] = ()) -> None:
        self.fields = list(fields)

    def part_shape(self, index: int) -> Shape:
        return self.fields[index]

    def sample(self, dice: Dice) -> Value:
        return Node(self, tuple([field.sample(dice) for field in self.fields]))

    def mutate(self, value: Value, dice: Dice) -> Value:
        return self.mutate_part(value, dice)


class OneOf(Shape):
    """The first option is the most natural. Those of no weight wait until the search has stalled."""

    def __init__(self, options: Sequence[tuple[Shape, float]]) -> None:
        self.options = [shape for shape, _ in options]
        self.usual = [shape for shape, weight in options for _ in range(round(weight * 2))] or self.options
        self.is_flat = all(shape.is_flat for shape in self.options)
        self.flat = [shape for shape in self.usual if shape.is_flat] or self.usual

    def sample(self, dice: Dice) -> Value:
        if not self.is_flat and (
            dice.room <= 0 or (dice.depth > 1 and dice.below(MAX_DEPTH - 1) < dice.depth - 1)
        ):
            return dice.pick(self.flat).sample(dice)
        return dice.pick(self.options if dice.stalled and dice.chance(0.2) else self.usual).sample(dice)

    def option_of(self, value: Value) -> Shape | None:
        for option in self.options:
            if option.owns(value):
                return option
        return None

    def owns(self, value: Value) -> bool:
        return self.option_of(value) is not None

    def mutate(self, value: Value, dice: Dice) -> Value:
        option = self.option_of(value)
        if option is None or dice.chance(0.12) or value is None or value is OMITTED:
            return self.sample(dice)
        return option.mutate(value, dice)

    def simpler(self, value: Value) -> Iterator[Value]:
        if type(value) is Node and value.shape.is_object and self.owns(None):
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

    def sample(self, dice: Dice) -> Value:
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

    def sample(self, dice: Dice) -> Value:
        return self.shape.sample(dice)

    def owns(self, value: Value) -> bool:
        return "shape" in vars(self) and self.shape.owns(value)

    def mutate(self, value: Value, dice: Dice) -> Value:
        return self.shape.mutate(value, dice)

    def simpler(self, value: Value) -> Iterator[Value]:
        return self.shape.simpler(value)

    def adopt(self, real: object) -> Value:
        return UNFIT if type(real) in (int, str, float, bool) or real is None else self.shape.adopt(real)


def one_of(options: list[tuple[Shape, float]]) -> Shape:
    return options[0][0] if len(options) == 1 else OneOf(options)


def descend(dice: Dice, size: int) -> None:
    """Enters a value that holds `size` named parts. The caller steps back out by `dice.depth -= 1`."""
    if dice.depth > 2 * MAX_DEPTH or dice.room < -30:
        raise TooDeep
    dice.room -= 1 + size // 8
    dice.depth += 1


def optional(shape: Shape, absence: float = 1) -> Shape:
    return OneOf([(Exactly(OMITTED), absence), (shape, 2)])


def build(value: Value, stage: Stage) -> Any:
    return value.shape.build(value.parts, stage) if type(value) is Node else value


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
    index, parts = route[0], root.parts
    changed = replace(parts[index], route[1:], value) if len(route) > 1 else value
    return Node(root.shape, (*parts[:index], changed, *parts[index + 1 :]))


def cost(value: Value) -> float:
    """Roughly, how much there is to read."""
    if type(value) is Node:
        return 1 + value.shape.oddness + sum(map(cost, value.parts))
    return 0 if value is OMITTED else 1 + len(repr(value)) / 8
