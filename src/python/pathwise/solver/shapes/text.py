"""Strings and bytes."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pathwise.solver.shapes.base import UNFIT, Node, Record, Shape, Value, build
from pathwise.solver.shapes.dice import Dice
from pathwise.solver.shapes.regex import sample_match
from pathwise.solver.stage import Stage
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

    def _word(self, dice: Dice, length: int) -> str:
        alphabet, random = dice.theme.alphabet, dice.random
        return "".join([alphabet[int(random() * len(alphabet))] for _ in range(length)])

    def _token(self, dice: Dice) -> str:
        roll = dice.random()
        if roll < 0.35 and self.fragments:
            return dice.pick(self.fragments)
        if roll < 0.45 and self.patterns:
            return sample_match(dice.pick(self.patterns), dice)
        if roll < 0.65 and dice.constants.strings:
            return dice.pick(dice.constants.strings)
        if roll < 0.75:
            return str(dice.between(0, 12))
        return dice.pick(_STRAY_CHARACTERS) if roll < 0.85 else self._word(dice, dice.between(1, 3))

    def sample(self, dice: Dice) -> Value:
        if self.patterns and dice.chance(0.9 if self.is_element and dice.theme.regularity == 1 else 0.45):
            return sample_match(dice.pick(self.patterns), dice)
        if self.numeric and dice.chance(0.4):
            return str(dice.pick(dice.constants.ints or (1,)) if dice.chance(0.4) else dice.between(-1, 30))
        if (self.is_element or dice.chance(0.6)) and dice.regular():
            return self._word(dice, dice.theme.text_length)
        roll = dice.random()
        if roll < 0.3 and self.favourites:
            return dice.pick(self.favourites)
        if roll < 0.5:
            return self._word(dice, dice.below(9))
        if roll < 0.65:
            return dice.pick(_EVERYDAY)
        if roll < 0.75 and self.fragments:
            return dice.pick(self.fragments).join([self._token(dice) for _ in range(dice.between(2, 4))])
        return "".join([self._token(dice) for _ in range(dice.between(1, 4))])

    def owns(self, value: Value) -> bool:
        return type(value) is str

    def mutate(self, value: Value, dice: Dice) -> Value:
        roll = dice.random()
        if roll < 0.15 or not value or len(value) > MAX_LENGTH:
            return self.sample(dice)
        at = dice.below(len(value))
        if roll < 0.45:
            character = dice.pick(value) if dice.chance(0.3) else self._word(dice, 1)
            return value[:at] + character + value[at + 1 :]
        if roll < 0.55:
            return value[:at] + value[at + dice.pick((1, 1, 2, 5)) :]
        if roll < 0.82:
            at = dice.pick((0, len(value), len(value), at, at))
            return value[:at] + (self._token(dice) if dice.chance(0.6) else self._word(dice, 1)) + value[at:]
        if roll < 0.9:
            end = dice.between(at + 1, len(value))
            return value[:end] + value[at:end] + value[end:]
        return self._rework(value, dice)

    def _rework(self, value: str, dice: Dice) -> str:
        numbers = list(_DIGITS.finditer(value))
        if numbers and dice.chance(0.5):
            found = dice.pick(numbers)
            number = abs(int(found[0]) + dice.pick((1, -1, 10, 100)))
            return value[: found.start()] + str(number) + value[found.end() :]
        if dice.chance(0.5):
            return (
                value
                + dice.pick(("\n", "\n", "\n\n", "\n    ", " ", *self.fragments))
                + str(self.sample(dice))
            )
        return dice.pick(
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

    def sample(self, dice: Dice) -> Value:
        if dice.chance(0.3):
            return bytes(dice.pick((0, 1, 255, dice.below(256))) for _ in range(dice.theme.size))
        return self.text.sample(dice).encode("latin-1", "replace")

    def owns(self, value: Value) -> bool:
        return type(value) is bytes

    def mutate(self, value: Value, dice: Dice) -> Value:
        return self.text.mutate(value.decode("latin-1"), dice).encode("latin-1", "replace")

    def simpler(self, value: Value) -> Iterator[Value]:
        return (each.encode("latin-1", "replace") for each in self.text.simpler(value.decode("latin-1")))

    def adopt(self, real: object) -> Value:
        return real if type(real) is bytes and len(real) <= MAX_LENGTH else UNFIT


class JsonText(Record):
    """A string that the code will parse as JSON."""

    def build(self, parts: tuple[Value, ...], stage: Stage) -> Any:
        return json.dumps(build(parts[0], stage))

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        return script.write(self.build(parts, Stage()))

    def adopt(self, real: object) -> Value:
        try:
            data = self.fields[0].adopt(json.loads(real)) if isinstance(real, str) else UNFIT
        except ValueError:
            return UNFIT
        return UNFIT if data is UNFIT else Node(self, (data,))
