"""The seeded random generator, with a size profile that keeps the parts of one input in agreement."""

import random
import string
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from types import SimpleNamespace
from typing import Self

_MAX_FLOAT = 1e300
_MAX_STRING = 60
_MAX_SYMBOL = 10


def shares(**percentages: int) -> SimpleNamespace:
    """Divides the range of `Rng.random` among named choices, and gives the upper end of each share.

    Code tests them in turn, so one that does not apply leaves its share to the next. The last case gets the rest.
    """
    ends = [total / 100 for total in accumulate(percentages.values())]
    return SimpleNamespace(**dict(zip(percentages, ends, strict=True)))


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
        elif type(value) is float and value not in self.floats and abs(value) < _MAX_FLOAT:
            self.floats.append(value)
        elif type(value) is str and 0 < len(value) <= _MAX_STRING and value not in self.strings:
            self.strings.append(value)
            if len(value) <= 2 or (len(value) <= _MAX_SYMBOL and not value.replace("_", "").isalpha()):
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
    """How often a part keeps to the profile."""
    taste: float = 0
    """Where among its likely types each guessed value lies, so that a list's items are all of one."""


_SIZES = (1, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 7, 8)
_LARGE_SIZES = (*_SIZES, 9, 10, 12, 16)
_SIZES_FROM_SOURCE = range(3, 13)
_RANGES = ((0, 1), (0, 2), (0, 3), (-1, 1), (-3, 5), (0, 9), (1, 9), (1, 20), (-20, 100))
_REGULARITIES = (1.0, 1.0, 0.9, 0.6, 0.2)
_CHANCE = SimpleNamespace(size_from_source=0.15, stock_alphabet=0.25, fewer_characters=0.5)
_OBJECTS_PER_INPUT = 12
_ALPHABETS = ("ab", "ab", "abc", "abcde", "01", "0123456789", "aA1 ", "abAB", string.ascii_lowercase)


class Rng:
    def __init__(self, seed: int, constants: Constants) -> None:
        self.random = random.Random(seed).random
        self.constants = constants
        self.stalled = False
        """Set when ordinary inputs have stopped helping, and odder kinds of value are allowed."""
        self.is_bold = False
        """Whether larger values are allowed."""
        self.profile = self.new_profile()
        self.begin()

    def begin(self) -> None:
        """Starts on a new input."""
        self.depth = 0
        self.room = _OBJECTS_PER_INPUT
        """How many more objects it may hold. Classes that hold each other would never stop."""

    @property
    def objects_made(self) -> int:
        return _OBJECTS_PER_INPUT - self.room

    def each_with_room[T](self, samplers: Iterable[Callable[[Self], T]]) -> tuple[T, ...]:
        """Each may make as many objects as the first."""
        room, made, parts = self.room, 0, []
        for sample in samplers:
            self.room = room
            parts.append(sample(self))
            made += room - self.room
        self.room = room - made
        return tuple(parts)

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def below(self, limit: int) -> int:
        return int(self.random() * limit)

    def between(self, low: int, high: int) -> int:
        return low + int(self.random() * (high - low + 1))

    def pick[T](self, items: Sequence[T]) -> T:
        return items[int(self.random() * len(items))]

    def at_most[T](self, count: int, items: Sequence[T]) -> Sequence[T]:
        return items if len(items) <= count else [self.pick(items) for _ in range(count)]

    def regular(self) -> bool:
        return self.random() < self.profile.regularity

    def new_profile(self) -> SizeProfile:
        size = self.pick(_LARGE_SIZES if self.is_bold else _SIZES)
        if self.is_bold and self.chance(_CHANCE.size_from_source):
            size = self.pick([each for each in self.constants.ints if each in _SIZES_FROM_SOURCE] or _SIZES)
        indices, ordinals = (0, size - 1), (1, size)
        low, high = self.pick((indices, indices, indices, ordinals, ordinals, *_RANGES))
        width = self.pick((size, size, size, 2, 2, 3, self.between(1, 5)))
        text_length = self.pick((1, size, size, width, self.between(1, 4), self.between(3, 10)))
        return SizeProfile(
            size, width, text_length, low, high, self._alphabet(), self.pick(_REGULARITIES), self.random()
        )

    def _alphabet(self) -> str:
        own = self.constants.characters
        if not own or self.chance(_CHANCE.stock_alphabet):
            return self.pick(_ALPHABETS)
        if self.chance(_CHANCE.fewer_characters):
            own = "".join(self.pick(own) for _ in range(self.between(2, 4)))
        return own + self.pick(("", "", "a", "ab", "1", "a1", "12", "." if self.is_bold else "a"))
