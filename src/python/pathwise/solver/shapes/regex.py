"""Strings that a regular expression is likely to match."""

import re
import string
from functools import lru_cache
from re import _parser  # type: ignore[attr-defined]
from typing import Any

from pathwise.solver.shapes.rng import Rng

_CATEGORIES = {
    "CATEGORY_DIGIT": string.digits,
    "CATEGORY_SPACE": "    \t\n",
    "CATEGORY_WORD": "abcxyzAB012_",
    "CATEGORY_NOT_DIGIT": "abAB -",
    "CATEGORY_NOT_SPACE": "abcAB01-",
    "CATEGORY_NOT_WORD": " -.,!",
}
_ORDINARY = "abcabcxyAB012 _-.,:/@"
_ANY_ORDINARY_CHANCE = _LOOKAHEAD_CHANCE = 0.4
_MAX_RANGE = 200
_MAX_REPEATS = 300
_TRIES = 5
_MAX_CHECKED_LENGTH = 40
"""Matching a longer string could backtrack for too long."""


@lru_cache(maxsize=256)
def _parsed(pattern: re.Pattern[Any]) -> Any:
    return _parser.parse(pattern.pattern, pattern.flags)


def _allows(members: list[Any], character: str) -> bool:
    return any(
        (op.name == "LITERAL" and ord(character) == argument)
        or (op.name == "RANGE" and argument[0] <= ord(character) <= argument[1])
        or (
            op.name == "CATEGORY"
            and character in _CATEGORIES[argument.name] + ("y" if "WORD" in argument.name else "")
        )
        for op, argument in members
    )


class _Sampler:
    def __init__(self, rng: Rng) -> None:
        self.rng = rng
        self.groups: dict[int, str] = {}

    def text(self, items: Any) -> str:
        return "".join([self._item(op.name, argument) for op, argument in items])

    def _item(self, op: str, argument: Any) -> str:
        rng = self.rng
        match op:
            case "LITERAL":
                return chr(argument)
            case "NOT_LITERAL":
                return rng.pick(_ORDINARY.replace(chr(argument), ""))
            case "ANY":
                return rng.pick(_ORDINARY if rng.chance(_ANY_ORDINARY_CHANCE) else "abc")
            case "RANGE":
                return chr(rng.between(argument[0], min(argument[1], argument[0] + _MAX_RANGE)))
            case "CATEGORY":
                return rng.pick(_CATEGORIES[argument.name])
            case "IN" if argument[0][0].name == "NEGATE":
                return rng.pick(
                    [each for each in _ORDINARY + "é#" if not _allows(argument[1:], each)] or "\x00"
                )
            case "IN":
                return self.text([rng.pick(argument)])
            case "BRANCH":
                return self.text(rng.pick(argument[1]))
            case "SUBPATTERN":
                self.groups[argument[0]] = self.text(argument[3])
                return self.groups[argument[0]]
            case "ATOMIC_GROUP":
                return self.text(argument)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                count = min(argument[1], argument[0] + rng.pick((0, 1, 1, 1, 2, 3)), _MAX_REPEATS)
                return "".join([self.text(argument[2]) for _ in range(count)])
            case "GROUPREF":
                return self.groups.get(argument, "")
            case "GROUPREF_EXISTS":
                return self.text(argument[1] if argument[0] in self.groups else argument[2] or [])
            case "ASSERT" if argument[0] < 0 or rng.chance(_LOOKAHEAD_CHANCE):
                return self.text(argument[1])
        return ""


def sample_match(pattern: re.Pattern[Any], rng: Rng) -> str:
    """Lookarounds are only guessed at, so this tries a few times."""
    for _ in range(_TRIES):
        text = _Sampler(rng).text(_parsed(pattern))
        if not isinstance(pattern.pattern, str) or len(text) > _MAX_CHECKED_LENGTH or pattern.search(text):
            break
    return text
