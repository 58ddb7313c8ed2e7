"""Strings and bytes."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pathwise.solver.shapes.base import UNFIT, Node, Record, Shape, Value, build
from pathwise.solver.shapes.regex import sample_match
from pathwise.solver.shapes.rng import Rng
from pathwise.solver.side_effects import SideEffectGuard
from pathwise.solver.writing.script import Script

MAX_LENGTH = 2000

_EVERYDAY = (
    "", " ", "a", "A", "0", "1", "-1", "12", "1.5", "abc", "Hello", "Hello, World!", "one two three",
    "snake_case", "camelCase", "UPPER", " a ", "a\nb", "a\n\nb", "a\n  b\n", "a,b", "a=1", "a: b", "é", "true",
    "2024-01-31", "12:30", "2024-01-31T12:30:00", "a@example.com", "https://example.com/a?b=1", "a.txt", "a/b",
    "192.0.2.1", "{}", "[1]", '{"a": 1}', "<b>a</b>", "12345678-1234-5678-1234-567812345678",
)  # fmt: skip
_STRAY_CHARACTERS = "abzAZ019 _-.,:/\n\t!é€🙂"
_DIGITS = re.compile(r"\d{1,30}")


@dataclass
class Text(Shape):
    favourites: list[str] = field(default_factory=list)
    """Whole values that the code compares it with, or that its docstring shows."""
    fragments: list[str] = field(default_factory=list)
    """Prefixes, separators and the like."""
    patterns: list[re.Pattern[Any]] = field(default_factory=list)
    numeric: bool = False
    is_element: bool = False

    __hash__ = object.__hash__

    def _word(self, rng: Rng, length: int) -> str:
        alphabet, random = rng.profile.alphabet, rng.random
        return "".join([alphabet[int(random() * len(alphabet))] for _ in range(length)])

    def _token(self, rng: Rng) -> str:
        roll = rng.random()
        if roll < 0.35 and self.fragments:
            return rng.pick(self.fragments)
        if roll < 0.45 and self.patterns:
            return sample_match(rng.pick(self.patterns), rng)
        if roll < 0.65 and rng.constants.strings:
            return rng.pick(rng.constants.strings)
        if roll < 0.75:
            return str(rng.between(0, 12))
        return rng.pick(_STRAY_CHARACTERS) if roll < 0.85 else self._word(rng, rng.between(1, 3))

    def sample(self, rng: Rng) -> Value:
        if self.patterns and rng.chance(0.9 if self.is_element and rng.profile.regularity == 1 else 0.45):
            return sample_match(rng.pick(self.patterns), rng)
        if self.numeric and rng.chance(0.4):
            return str(rng.pick(rng.constants.ints or (1,)) if rng.chance(0.4) else rng.between(-1, 30))
        if (self.is_element or rng.chance(0.6)) and rng.regular():
            return self._word(rng, rng.profile.text_length)
        roll = rng.random()
        if roll < 0.3 and self.favourites:
            return rng.pick(self.favourites)
        if roll < 0.5:
            return self._word(rng, rng.below(9))
        if roll < 0.65:
            return rng.pick(_EVERYDAY)
        if roll < 0.75 and self.fragments:
            return rng.pick(self.fragments).join([self._token(rng) for _ in range(rng.between(2, 4))])
        return "".join([self._token(rng) for _ in range(rng.between(1, 4))])

    def owns(self, value: Value) -> bool:
        return type(value) is str

    def mutate(self, value: Value, rng: Rng) -> Value:
        roll = rng.random()
        if roll < 0.15 or not value or len(value) > MAX_LENGTH:
            return self.sample(rng)
        at = rng.below(len(value))
        if roll < 0.45:
            character = rng.pick(value) if rng.chance(0.3) else self._word(rng, 1)
            return value[:at] + character + value[at + 1 :]
        if roll < 0.55:
            return value[:at] + value[at + rng.pick((1, 1, 2, 5)) :]
        if roll < 0.82:
            at = rng.pick((0, len(value), len(value), at, at))
            return value[:at] + (self._token(rng) if rng.chance(0.6) else self._word(rng, 1)) + value[at:]
        if roll < 0.9:
            end = rng.between(at + 1, len(value))
            return value[:end] + value[at:end] + value[end:]
        return self._rework(value, rng)

    def _rework(self, value: str, rng: Rng) -> str:
        numbers = list(_DIGITS.finditer(value))
        if numbers and rng.chance(0.5):
            found = rng.pick(numbers)
            number = abs(int(found[0]) + rng.pick((1, -1, 10, 100)))
            return value[: found.start()] + str(number) + value[found.end() :]
        if rng.chance(0.5):
            return (
                value + rng.pick(("\n", "\n", "\n\n", "\n    ", " ", *self.fragments)) + str(self.sample(rng))
            )
        return rng.pick(
            (value.upper(), value.lower(), value.title(), value[::-1], value + value[::-1], f" {value}")
        )

    def simpler(self, value: Value) -> Iterator[Value]:
        if value in self.favourites and len(value) < 40:
            return
        if len(value) > 1:
            yield "a"
        size = len(value) // 2
        while size:
            yield from (value[:at] + value[at + size :] for at in range(0, len(value), size))
            size //= 2
        for character in dict.fromkeys(value):
            plain = "1" if character.isdigit() else "A" if character.isupper() else "a"
            if character not in "abcA01":
                yield value.replace(character, plain)

    def adopt(self, real: object) -> Value:
        return real if type(real) is str and len(real) <= MAX_LENGTH else UNFIT


class Bytes(Shape):
    def __init__(self, text: Text) -> None:
        self.text = text

    def sample(self, rng: Rng) -> Value:
        if rng.chance(0.3):
            return bytes(rng.pick((0, 1, 255, rng.below(256))) for _ in range(rng.profile.size))
        return self.text.sample(rng).encode("latin-1", "replace")

    def owns(self, value: Value) -> bool:
        return type(value) is bytes

    def mutate(self, value: Value, rng: Rng) -> Value:
        return self.text.mutate(value.decode("latin-1"), rng).encode("latin-1", "replace")

    def simpler(self, value: Value) -> Iterator[Value]:
        return (each.encode("latin-1", "replace") for each in self.text.simpler(value.decode("latin-1")))

    def adopt(self, real: object) -> Value:
        return real if type(real) is bytes and len(real) <= MAX_LENGTH else UNFIT


class JsonText(Record):
    """A string that the code will parse as JSON."""

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        return json.dumps(build(parts[0], guard))

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        return script.write(self.build(parts, SideEffectGuard()))

    def adopt(self, real: object) -> Value:
        try:
            data = self.fields[0].adopt(json.loads(real)) if isinstance(real, str) else UNFIT
        except ValueError:
            return UNFIT
        return UNFIT if data is UNFIT else Node(self, (data,))
