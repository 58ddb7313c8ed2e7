"""Calls, and objects brought into a state through their constructors and methods."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from inspect import Parameter
from typing import Any

from pathwise.solver.shapes.base import (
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
from pathwise.solver.shapes.containers import ListOf
from pathwise.solver.shapes.rng import Rng
from pathwise.solver.side_effects import SideEffectGuard
from pathwise.solver.writing.literals import is_name
from pathwise.solver.writing.script import Script


class Arguments(Record):
    def __init__(self, parameters: list[Parameter], fields: list[Shape]) -> None:
        super().__init__(fields)
        self.parameters = parameters
        self.examples: list[Node] = []
        """Whole calls that the docstring shows."""
        self.is_plain = all(
            each.default is each.empty and each.kind <= each.POSITIONAL_OR_KEYWORD for each in parameters
        )

    def sample(self, rng: Rng) -> Value:
        return rng.pick(self.examples) if self.examples and rng.chance(0.2) else super().sample(rng)

    def placed(self, parts: tuple[Value, ...]) -> Iterator[tuple[Parameter, Value, bool]]:
        """Each argument that is given, and whether it goes by keyword."""
        pairs = list(zip(self.parameters, parts, strict=True))
        has_rest = any(each.kind is each.VAR_POSITIONAL and part.parts for each, part in pairs)
        skipped = False
        for parameter, part in pairs:
            if part is OMITTED:
                skipped = True
            elif parameter.kind is parameter.VAR_POSITIONAL:
                yield from ((parameter, item, False) for item in part.parts if not skipped)
            elif parameter.kind is parameter.VAR_KEYWORD:
                for key, item in part.shape.entries(part.parts).items():
                    if (
                        type(key) is str
                        and is_name(key)
                        and all(key != each.name for each in self.parameters)
                    ):
                        yield _keyword(key), item, True
            elif parameter.kind is parameter.POSITIONAL_ONLY:
                if not skipped:
                    yield parameter, part, False
            else:
                has_default = parameter.default is not parameter.empty
                yield (
                    parameter,
                    part,
                    skipped or parameter.kind is parameter.KEYWORD_ONLY or (has_default and not has_rest),
                )

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        if self.is_plain:
            return [part.shape.build(part.parts, guard) if type(part) is Node else part for part in parts], {}
        positional, keywords = [], {}
        for parameter, part, by_keyword in self.placed(parts):
            if by_keyword:
                keywords[parameter.name] = build(part, guard)
            else:
                positional.append(build(part, guard))
        return positional, keywords

    def write_each(self, parts: tuple[Value, ...], write: Callable[[str, Value], str]) -> list[str]:
        return [
            f"{parameter.name}={write(parameter.name, part)}" if by_keyword else write(parameter.name, part)
            for parameter, part, by_keyword in self.placed(parts)
        ]

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        return ", ".join(self.write_each(parts, lambda _, part: script.write(part)))

    def are_by_position(self, parts: tuple[Value, ...], count: int) -> bool:
        return [by_keyword for _, _, by_keyword in self.placed(parts)] == [False] * count


def _keyword(name: str) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY)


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

    def __init__(self, name: str, shape: Shape) -> None:
        super().__init__([shape])
        self.name = name
        self.penalty = 12 if name.startswith("_") else 4

    def apply(self, target: object, parts: tuple[Value, ...], guard: SideEffectGuard) -> None:
        setattr(target, self.name, build(parts[0], guard))

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        return f".{self.name} = {script.write(parts[0])}"


class Steps(ListOf):
    def __init__(self, step: Shape, is_last_resort: bool) -> None:
        super().__init__(step)
        self.is_last_resort = is_last_resort

    def mutate(self, value: Value, rng: Rng) -> Value:
        return value if self.is_last_resort and not rng.stalled else super().mutate(value, rng)

    def length(self, rng: Rng) -> int:
        if rng.room <= 0 or (self.is_last_resort and not rng.stalled):
            return 0
        return rng.pick((0, 0, 1, 1, 2, 3, 4)) if rng.depth <= 1 else rng.pick((0, 0, 0, 1))

    def adopt(self, real: object) -> Value:
        return UNFIT


@dataclass
class Blueprint:
    arguments: Arguments
    steps: Steps | None = None


class Instance(Composite):
    """Its blueprint is drawn up on first use, since a class may hold others of its kind."""

    is_object = True

    def __init__(self, cls: Any, instance_fields: Callable[[], Blueprint]) -> None:
        self.cls = cls
        self._draw_up = instance_fields

    @cached_property
    def _blueprint(self) -> Blueprint:
        return self._draw_up()

    @property
    def arguments(self) -> Arguments:
        return self._blueprint.arguments

    @cached_property
    def fields(self) -> list[Shape]:
        return [self.arguments, *filter(None, [self._blueprint.steps])]

    def part_shape(self, index: int) -> Shape:
        return self.fields[index]

    def sample(self, rng: Rng) -> Value:
        descend(rng, 2 * len(self.arguments.fields))
        parts = tuple([field.sample(rng) for field in self.fields])
        rng.depth -= 1
        return Node(self, parts)

    def mutate(self, value: Value, rng: Rng) -> Value:
        if rng.chance(0.05):
            return self.sample(rng)
        if not value.parts[0].parts and len(value.parts) > 1:
            return Node(self, (value.parts[0], self.fields[1].mutate(value.parts[1], rng)))
        return self.mutate_part(value, rng)

    def simpler(self, value: Value) -> Iterator[Value]:
        """A subtree in place of the tree."""
        return (part for part in value.parts[0].parts if self.owns(part))

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        positional, keywords = build(parts[0], guard)
        made = self.cls(*positional, **keywords)
        for step in _steps(parts):
            step.shape.apply(made, step.parts, guard)
        return made

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        made = f"{script.name_of(self.cls)}({script.write(parts[0])})"
        if not _steps(parts):
            return made
        name = script.define(snake_case(self.cls.__name__), made)
        for step in _steps(parts):
            script.lines.append(name + script.write(step))
        return name


def _steps(parts: tuple[Value, ...]) -> tuple[Value, ...]:
    return parts[1].parts if len(parts) > 1 else ()


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower().strip("_")


class ByName(Composite):
    """A value that is reached by its name: a class, a function, or a member of an enum."""

    def __init__(self, real: object, owner: object = None, attribute: str = "") -> None:
        self.real = real
        self.owner = owner
        self.attribute = attribute

    def sample(self, rng: Rng) -> Value:
        return Node(self, ())

    def adopt(self, real: object) -> Value:
        return Node(self, ()) if real is self.real else UNFIT

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        return self.real

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        if self.owner is None:
            return script.name_of(self.real)
        return script.attribute_of(self.owner, self.attribute)


class Constructed(Record):
    """A library's type, made by a call such as `UUID(text)` or `StringIO(text)`."""

    def __init__(self, maker: Any, *fields: Shape) -> None:
        super().__init__(fields)
        self.maker = maker

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        return self.maker(*[build(part, guard) for part in parts])

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        return f"{script.name_of(self.maker)}({', '.join(map(script.write, parts))})"
