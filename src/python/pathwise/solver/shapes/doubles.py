"""Test doubles, for collaborators that no plain value can stand for.

The search uses light stand-ins, since a real `Mock` takes longer to make than most calls to run.
"""

from collections.abc import Iterator
from contextlib import suppress
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any
from unittest.mock import AsyncMock, Mock

from pathwise.solver.shapes.base import OMITTED, Composite, Node, Record, Shape, Value, build
from pathwise.solver.shapes.rng import Rng
from pathwise.solver.side_effects import SideEffectGuard
from pathwise.solver.writing.literals import keyword_argument

if TYPE_CHECKING:
    from pathwise.solver.writing.script import Script

DOUBLE_PENALTY, _WRONG_TYPE_PENALTY = 3, 8
_ADD_ANSWER_CHANCE = 0.15
_MAX_ANSWERS = 12
_EXCEPTION_ARGUMENTS: list[tuple[Any, ...]] = [
    (),
    ("failed",),
    (1, "failed"),
    ("failed", "", 0),
    ("", 500, "failed", None, None),
    ("utf-8", b"a", 0, 1, "failed"),
]


class Namespace(Record):
    """An object with just the attributes that the code reads."""

    is_object = True
    penalty = DOUBLE_PENALTY
    is_made_up = True

    def __init__(self, attributes: dict[str, Shape]) -> None:
        super().__init__(list(attributes.values()))
        self.names = list(attributes)

    def _given(self, parts: tuple[Value, ...]) -> Iterator[tuple[str, Value]]:
        return ((name, part) for name, part in zip(self.names, parts, strict=True) if part is not OMITTED)

    def sample(self, rng: Rng) -> Value:
        return self.sample_object(rng, len(self.fields))

    def simpler(self, value: Value) -> Iterator[Value]:
        return (value.with_part(at, OMITTED) for at, part in enumerate(value.parts) if part is not OMITTED)

    def mutate(self, value: Value, rng: Rng) -> Value:
        return self.sample(rng) if OMITTED in value.parts else self.mutate_part(value, rng)

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        return SimpleNamespace(**{name: build(part, guard) for name, part in self._given(parts)})

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        given = ", ".join(keyword_argument(name, script.write(part)) for name, part in self._given(parts))
        return f"{script.name_of(SimpleNamespace)}({given})"


class Failure(Record):
    """An exception for a double to raise."""

    def __init__(self, cls: type[BaseException], arguments: tuple[Any, ...]) -> None:
        super().__init__()
        self.cls = cls
        self.arguments = arguments

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        return guard.counterpart(self.cls)(*self.arguments)

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        name = script.name_of(self.cls)
        return f"{name}({', '.join(map(script.write, self.arguments))})" if self.arguments else name


def failure_of(cls: type[BaseException]) -> Failure | None:
    """It is raised with the simplest arguments that its constructor takes."""
    for arguments in _EXCEPTION_ARGUMENTS:
        with suppress(Exception):
            cls(*arguments)
            return Failure(cls, arguments)
    return None


class OutOfAnswers(BaseException):
    """A double with a list of answers was called once too often."""


def _is_failure(part: Value) -> bool:
    return type(part) is Node and isinstance(part.shape, Failure)


class Stub(Composite):
    """A callable. With one part it always answers the same; with more, each in turn."""

    penalty = DOUBLE_PENALTY
    is_made_up = True

    def __init__(self, answer: Shape, is_awaited: bool = False, is_plain: bool = False) -> None:
        self.answer = answer
        self.is_awaited = is_awaited
        self.is_plain = is_plain
        """A function that is passed as a value, for which a lambda reads better than a mock."""

    def part_shape(self, index: int) -> Shape:
        return self.answer

    def sample(self, rng: Rng) -> Value:
        return Node(self, tuple([self.answer.sample(rng) for _ in range(rng.pick((1, 1, 1, 1, 2, 3)))]))

    def mutate(self, value: Value, rng: Rng) -> Value:
        if rng.chance(_ADD_ANSWER_CHANCE) and len(value.parts) < _MAX_ANSWERS:
            at = rng.between(0, len(value.parts))
            return Node(self, (*value.parts[:at], self.answer.sample(rng), *value.parts[at:]))
        return self.mutate_part(value, rng)

    def simpler(self, value: Value) -> Iterator[Value]:
        if len(value.parts) > 1:
            yield from map(value.without, reversed(range(len(value.parts))))

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        answers = [build(part, guard) for part in parts]
        calls = 0

        def respond(*args: Any, **kwargs: Any) -> Any:
            nonlocal calls
            guard.calls_of_doubles.append((args, kwargs))
            index = calls if len(parts) > 1 else 0
            calls += 1
            if index >= len(parts):
                raise OutOfAnswers
            if _is_failure(parts[index]):
                # In a loop of retries its traceback would grow until freeing it overflows the stack.
                raise answers[index].with_traceback(None)
            return answers[index]

        async def respond_later(*args: Any, **kwargs: Any) -> Any:
            return respond(*args, **kwargs)

        return respond_later if self.is_awaited else respond

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        answers = [script.write(part) for part in parts]
        if len(parts) > 1:
            setting = f"side_effect=[{', '.join(answers)}]"
        elif _is_failure(parts[0]):
            setting = f"side_effect={answers[0]}"
        elif self.is_plain and not self.is_awaited and type(parts[0]) is not Node:
            return f"lambda *args, **kwargs: {answers[0]}"
        else:
            setting = f"return_value={answers[0]}"
        return f"{script.name_of(AsyncMock if self.is_awaited else Mock)}({setting})"


class Identity(Record):
    is_made_up = True

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        return lambda value: value

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        return "lambda value: value"


class WrongType(Record):
    """A value of a type that the annotation forbids. It is tried only against a check of the type."""

    penalty = _WRONG_TYPE_PENALTY
    is_made_up = True

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        return build(parts[0], guard)

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        return script.write(parts[0])
