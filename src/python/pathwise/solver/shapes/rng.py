"""Seeded choices, with a theme that keeps the parts of one input in agreement."""

import random
import string
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

T = TypeVar("T")


@dataclass
class Constants:
    """Literals from the code under test."""

    ints: list[int] = field(default_factory=list)
    floats: list[float] = field(default_factory=list)
    strings: list[str] = field(default_factory=list)
    characters: str = ""

    def add(self, value: object) -> None:
        if type(value) is int and value not in self.ints:
            self.ints.append(value)
        elif type(value) is float and value not in self.floats and abs(value) < 1e300:
            self.floats.append(value)
        elif type(value) is str and 0 < len(value) <= 60 and value not in self.strings:
            self.strings.append(value)
            if len(value) <= 2 or (len(value) <= 10 and not value.replace("_", "").isalpha()):
                self.characters += "".join(sorted(set(value) - set(self.characters)))


@dataclass(frozen=True, slots=True)
class SizeProfile:
    """Lists of one length, rows of one width, and numbers that can index them."""

    size: int
    width: int
    text_length: int
    low: int
    high: int
    alphabet: str
    regularity: float
    """How often a part keeps to the theme."""


_SIZES = (1, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 7, 8)
_LARGE_SIZES = (*_SIZES, 9, 10, 12, 16)
_OBJECTS_PER_INPUT = 12
_ALPHABETS = ("ab", "ab", "abc", "abcde", "01", "0123456789", "aA1 ", "abAB", string.ascii_lowercase)


class Rng:
    def __init__(self, seed: int, constants: Constants) -> None:
        self.random = random.Random(seed).random
        self.constants = constants
        self.stalled = False
        """Set when ordinary inputs have stopped helping, and odder ones are allowed."""
        self.profile = self.new_profile()
        self.begin()

    def begin(self) -> None:
        """Starts on a new input."""
        self.depth = 0
        self.room = _OBJECTS_PER_INPUT
        """How many more objects it may hold. Classes that hold each other would never stop."""

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def below(self, limit: int) -> int:
        return int(self.random() * limit)

    def between(self, low: int, high: int) -> int:
        return low + int(self.random() * (high - low + 1))

    def pick(self, items: Sequence[T]) -> T:
        return items[int(self.random() * len(items))]

    def regular(self) -> bool:
        return self.random() < self.profile.regularity

    def new_profile(self) -> SizeProfile:
        size = self.pick(_LARGE_SIZES if self.stalled else _SIZES)
        if self.stalled and self.chance(0.15):
            size = self.pick([each for each in self.constants.ints if 2 < each <= 12] or _SIZES)
        indices = (0, size - 1)
        low, high = self.pick(
            (
                indices,
                indices,
                indices,
                (1, size),
                (1, size),
                (0, 1),
                (0, 2),
                (0, 3),
                (-1, 1),
                (-3, 5),
                (0, 9),
                (1, 9),
                (1, 20),
                (-20, 100),
            )
        )
        width = self.pick((size, size, size, 2, 2, 3, self.between(1, 5)))
        text_length = self.pick((1, size, size, width, self.between(1, 4), self.between(3, 10)))
        return SizeProfile(
            size, width, text_length, low, high, self._alphabet(), self.pick((1.0, 1.0, 0.9, 0.6, 0.2))
        )

    def _alphabet(self) -> str:
        own = self.constants.characters
        if not own or self.chance(0.25):
            return self.pick(_ALPHABETS)
        if self.chance(0.5):
            own = "".join(self.pick(own) for _ in range(self.between(2, 4)))
        return own + self.pick(("", "", "a", "ab", "1", "a1", "12", "." if self.stalled else "a"))
