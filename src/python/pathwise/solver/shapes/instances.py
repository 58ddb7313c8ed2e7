"""Objects of the user's classes, brought into a state through their constructors and methods."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, cast

from pathwise.solver.input_types.sequences import ListOf
from pathwise.solver.shapes.base import UNFIT, Node, OneOf, Record, Shape, Value, build
from pathwise.solver.shapes.linked import Linkable, may_hold, offers
from pathwise.solver.shapes.objects import Arguments
from pathwise.solver.shapes.rng import Rng
from pathwise.solver.side_effects import SideEffectGuard
from pathwise.solver.writing.literals import snake_case
from pathwise.solver.writing.script import Script

_PUBLIC_PENALTY, _PRIVATE_PENALTY = 4, 12
_RESAMPLE_CHANCE = 0.05
_FEWEST_CHANCE = 0.25


class MethodCall(Record):
    def __init__(self, name: str, arguments: Arguments) -> None:
        super().__init__([arguments])
        self.name = name

    def apply(self, target: object, parts: tuple[Value, ...], guard: SideEffectGuard) -> None:
        positional, keywords = build(parts[0], guard)
        getattr(target, self.name)(*positional, **keywords)

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        arguments = parts[0]
        if self.name == "__setitem__" and arguments.shape.are_by_position(arguments.parts, 2):
            key, item = arguments.shape.write_each(arguments.parts, lambda _, part: script.write(part))
            return f"[{key}] = {item}"
        return f".{self.name}({script.write(arguments)})"


class Assignment(Record):
    """Sets an attribute outright, for a state that no method leads to."""

    is_made_up = True

    def __init__(self, name: str, shape: Shape) -> None:
        super().__init__([shape])
        self.name = name
        self.penalty = _PRIVATE_PENALTY if name.startswith("_") else _PUBLIC_PENALTY

    def assigning(self, value: Value) -> Node:
        return Node(self, (value,))

    def apply(self, target: object, parts: tuple[Value, ...], guard: SideEffectGuard) -> None:
        setattr(target, self.name, build(parts[0], guard))

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        return f".{self.name} = {script.write(parts[0])}"


class Steps(ListOf):
    def __init__(self, step: OneOf, is_last_resort: bool) -> None:
        super().__init__(step)
        self.kinds = step.options
        self.is_last_resort = is_last_resort

    def mutate(self, value: Value, rng: Rng) -> Value:
        return value if self.is_last_resort and not rng.stalled else super().mutate(value, rng)

    def length(self, rng: Rng) -> int:
        if rng.room <= 0 or (self.is_last_resort and not rng.stalled):
            return 0
        return rng.pick((0, 0, 1, 1, 2, 3, 4)) if rng.depth <= 1 else rng.pick((0, 0, 0, 1))

    def adopt(self, real: object) -> Value:
        return UNFIT


class Instance(Linkable):
    """Its parts are the constructor's arguments and, if anything can change it, the steps taken after that."""

    def __init__(self, cls: Any, read_fields: Callable[[], list[Shape]]) -> None:
        self.cls = cls
        self._read_fields = read_fields

    @cached_property
    def fields(self) -> list[Shape]:  # type: ignore[override]
        """They are read on first use, since a class may hold others of its kind."""
        return self._read_fields()

    @property
    def arguments(self) -> Arguments:
        return cast(Arguments, self.fields[0])

    @cached_property
    def _links(self) -> list[Assignment]:
        """The assignments that give it another of its kind."""
        steps = [each for field in self.fields if isinstance(field, Steps) for each in field.kinds]
        return [each for each in steps if isinstance(each, Assignment) and may_hold(each.fields[0], self)]

    @cached_property
    def is_linked(self) -> bool:
        return bool(self._links) or any(may_hold(each, self) for each in self.arguments.fields)

    def ways_to_add(self, holder: Node, wanted: Shape) -> Iterator[Callable[[Value], Value]]:
        yield from super().ways_to_add(holder, wanted)
        if holder.shape in self.fields[1:]:
            # A constructor cannot close a cycle, and needs no help with anything else.
            given = {each.name for each in self.arguments.parameters if wanted is self}
            for link in self._links:
                is_free = link.name not in given and all(step.shape is not link for step in holder.parts)
                if is_free and offers(link.fields[0], wanted):
                    yield link.assigning

    def sample_alone(self, rng: Rng) -> Value:
        value = self.sample_object(rng, 2 * len(self.arguments.fields))
        if self.arguments.is_plain or not rng.chance(_FEWEST_CHANCE):
            return value
        # Each further argument or step is one more that may be refused.
        value = value.with_part(0, self.arguments.fewest(value.parts[0]))
        return value.with_part(1, Node(value.parts[1].shape, ())) if _steps(value.parts) else value

    def mutate(self, value: Value, rng: Rng) -> Value:
        if rng.chance(_RESAMPLE_CHANCE):
            return self.sample(rng)
        if not value.parts[0].parts and len(value.parts) > 1:
            index = rng.between(1, len(value.parts) - 1)
            return value.with_part(index, self.fields[index].mutate(value.parts[index], rng))
        return super().mutate(value, rng)

    def build_class(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        return guard.counterpart(self.cls)

    def write_class(self, parts: tuple[Value, ...], script: Script) -> str:
        return script.name_of(self.cls)

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        cls = self.build_class(parts, guard)
        positional, keywords = build(parts[0], guard)
        made = cls(*positional, **keywords)
        guard.objects.setdefault(self, []).append(made)
        for step in _steps(parts):
            step.shape.apply(made, step.parts, guard)
        return made

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        made = f"{self.write_class(parts, script)}({script.write(parts[0])})"
        if not _steps(parts) and self not in script.names_objects:
            return made
        name = script.define(snake_case(self.cls.__name__), made)
        script.objects.setdefault(self, []).append(lambda: name)
        for step in _steps(parts):
            script.lines.append(name + script.write(step))
        return name


def _steps(parts: tuple[Value, ...]) -> tuple[Value, ...]:
    return parts[1].parts if len(parts) > 1 and isinstance(parts[1].shape, Steps) else ()
