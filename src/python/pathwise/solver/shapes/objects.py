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
from pathwise.solver.shapes.containers import Many
from pathwise.solver.shapes.dice import Dice
from pathwise.solver.stage import Stage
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

    def sample(self, dice: Dice) -> Value:
        return dice.pick(self.examples) if self.examples and dice.chance(0.2) else super().sample(dice)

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

    def build(self, parts: tuple[Value, ...], stage: Stage) -> Any:
        if self.is_plain:
            return [part.shape.build(part.parts, stage) if type(part) is Node else part for part in parts], {}
        positional, keywords = [], {}
        for parameter, part, by_keyword in self.placed(parts):
            if by_keyword:
                keywords[parameter.name] = build(part, stage)
            else:
                positional.append(build(part, stage))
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

    def apply(self, target: object, parts: tuple[Value, ...], stage: Stage) -> None:
        positional, keywords = build(parts[0], stage)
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
        self.oddness = 12 if name.startswith("_") else 4

    def apply(self, target: object, parts: tuple[Value, ...], stage: Stage) -> None:
        setattr(target, self.name, build(parts[0], stage))

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        return f".{self.name} = {script.write(parts[0])}"


class Steps(Many):
    def __init__(self, step: Shape, is_last_resort: bool) -> None:
        super().__init__(step)
        self.is_last_resort = is_last_resort

    def mutate(self, value: Value, dice: Dice) -> Value:
        return value if self.is_last_resort and not dice.stalled else super().mutate(value, dice)

    def length(self, dice: Dice) -> int:
        if dice.room <= 0 or (self.is_last_resort and not dice.stalled):
            return 0
        return dice.pick((0, 0, 1, 1, 2, 3, 4)) if dice.depth <= 1 else dice.pick((0, 0, 0, 1))

    def adopt(self, real: object) -> Value:
        return UNFIT


@dataclass
class Blueprint:
    arguments: Arguments
    steps: Steps | None = None


class Instance(Composite):
    """Its blueprint is drawn up on first use, since a class may hold others of its kind."""

    is_object = True

    def __init__(self, cls: Any, draw_up: Callable[[], Blueprint]) -> None:
        self.cls = cls
        self._draw_up = draw_up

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

    def sample(self, dice: Dice) -> Value:
        descend(dice, 2 * len(self.arguments.fields))
        parts = tuple([field.sample(dice) for field in self.fields])
        dice.depth -= 1
        return Node(self, parts)

    def mutate(self, value: Value, dice: Dice) -> Value:
        if dice.chance(0.05):
            return self.sample(dice)
        if not value.parts[0].parts and len(value.parts) > 1:
            return Node(self, (value.parts[0], self.fields[1].mutate(value.parts[1], dice)))
        return self.mutate_part(value, dice)

    def simpler(self, value: Value) -> Iterator[Value]:
        """A subtree in place of the tree."""
        return (part for part in value.parts[0].parts if self.owns(part))

    def build(self, parts: tuple[Value, ...], stage: Stage) -> Any:
        positional, keywords = build(parts[0], stage)
        made = self.cls(*positional, **keywords)
        for step in _steps(parts):
            step.shape.apply(made, step.parts, stage)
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


class Named(Composite):
    """A value that is reached by its name: a class, a function, or a member of an enum."""

    def __init__(self, real: object, owner: object = None, attribute: str = "") -> None:
        self.real = real
        self.owner = owner
        self.attribute = attribute

    def sample(self, dice: Dice) -> Value:
        return Node(self, ())

    def adopt(self, real: object) -> Value:
        return Node(self, ()) if real is self.real else UNFIT

    def build(self, parts: tuple[Value, ...], stage: Stage) -> Any:
        return self.real

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        if self.owner is None:
            return script.name_of(self.real)
        return script.attribute_of(self.owner, self.attribute)


class Converted(Record):
    """A library's type, made by a call such as `UUID(text)` or `StringIO(text)`."""

    def __init__(self, maker: Any, *fields: Shape) -> None:
        super().__init__(fields)
        self.maker = maker

    def build(self, parts: tuple[Value, ...], stage: Stage) -> Any:
        return self.maker(*[build(part, stage) for part in parts])

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        return f"{script.name_of(self.maker)}({', '.join(map(script.write, parts))})"
