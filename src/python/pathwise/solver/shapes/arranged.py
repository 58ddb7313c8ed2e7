"""Objects that a test puts into a state outright, as a last means of reaching a branch."""

from collections.abc import Iterator
from typing import Any

from pathwise.solver.shapes.base import OMITTED, Exactly, Node, OneOf, Record, Shape, Value, build
from pathwise.solver.shapes.rng import Rng
from pathwise.solver.side_effects import SideEffectGuard
from pathwise.solver.writing.literals import is_name, keyword_argument, snake_case
from pathwise.solver.writing.script import Script

_BLANK_PENALTY = 12


class Override(OneOf):
    """Something that is replaced, or is left as it is. One input replaces few things and another most."""

    def __init__(self, replacement: Shape) -> None:
        super().__init__([(Exactly(OMITTED), 1), (replacement, 1)])

    def sample(self, rng: Rng) -> Value:
        return self.options[rng.chance(rng.profile.taste)].sample(rng)


class Blank(Record):
    """An object whose constructor has not run."""

    penalty = _BLANK_PENALTY
    is_made_up = True

    def __init__(self, cls: Any) -> None:
        super().__init__()
        self.cls = cls

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        return object.__new__(guard.counterpart(self.cls))

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        return f"object.__new__({script.name_of(self.cls)})"


class Called(Record):
    """An object of the class that its one part gives, made with no arguments."""

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        return build(parts[0], guard)()

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        return f"{script.write(parts[0])}()"


class Arranged(Record):
    """Its first part is an object or a class, and the others are attributes that are then set on it."""

    is_object = is_made_up = True

    def __init__(self, cls: type, start: Shape, attributes: dict[str, Shape], is_class: bool = False) -> None:
        super().__init__([start, *attributes.values()])
        self.cls = cls
        self.names = list(attributes)
        self.guards_attributes = not is_class and any(
            "__setattr__" in vars(base) for base in cls.__mro__[:-1]
        )
        """As a frozen dataclass or a model does."""

    def _given(self, parts: tuple[Value, ...]) -> Iterator[tuple[str, Value]]:
        return ((name, part) for name, part in zip(self.names, parts[1:], strict=True) if part is not OMITTED)

    def sample(self, rng: Rng) -> Value:
        """Each attribute has room of its own, or those that come last would all be None."""
        rng.room, rng.depth = rng.room - 1, rng.depth + 1
        parts = rng.each_with_room(field.sample for field in self.fields)
        rng.depth -= 1
        return Node(self, parts)

    def simpler(self, value: Value) -> Iterator[Value]:
        given = enumerate(value.parts[1:], 1)
        return (value.with_part(at, OMITTED) for at, part in given if part is not OMITTED)

    def mutate(self, value: Value, rng: Rng) -> Value:
        index = rng.below(len(self.fields))
        field, part = self.fields[index], value.parts[index]
        return value.with_part(index, field.sample(rng) if part is OMITTED else field.mutate(part, rng))

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        made = build(parts[0], guard)
        values = {name: build(part, guard) for name, part in self._given(parts)}
        if self.guards_attributes:
            vars(made).update(values)
        else:
            for name, value in values.items():
                setattr(made, name, value)
        return made

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        made = script.write(parts[0])
        if not (values := {name: script.write(part) for name, part in self._given(parts)}):
            return made
        made = made if is_name(made) else script.define(snake_case(self.cls.__name__), made)
        if self.guards_attributes:
            script.lines.append(
                f"vars({made}).update({', '.join(map(keyword_argument, values, values.values()))})"
            )
        else:
            script.lines += [f"{made}.{name} = {text}" for name, text in values.items()]
        return made
