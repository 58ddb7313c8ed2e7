"""Strings and bytes."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from pathwise.solver.infer.context import Context
from pathwise.solver.infer.usage import Derivation, View, Weight
from pathwise.solver.input_types.base import InputType, ShapeRequest
from pathwise.solver.input_types.numbers import is_moderate
from pathwise.solver.shapes.base import UNFIT, OneOf, Record, Scalar, Shape, Value, build
from pathwise.solver.shapes.objects import Constructed
from pathwise.solver.shapes.regex import sample_match
from pathwise.solver.shapes.rng import Rng, shares
from pathwise.solver.side_effects import SideEffectGuard
from pathwise.solver.writing.literals import OF_THIS_MACHINE, quoted
from pathwise.solver.writing.snapshot import Snapshot

if TYPE_CHECKING:
    from pathwise.solver.infer.factory import ShapeFactory
    from pathwise.solver.writing.script import Script
    from pathwise.solver.writing.snapshot_builder import SnapshotBuilder

MAX_LENGTH = 2000

_TOKEN = shares(fragment=35, match=10, constant=20, number=10, stray=10)
_SAMPLE = shares(favourite=30, word=20, everyday=15, joined=10)
_MUTATION = shares(resample=15, overwrite=30, delete=10, insert=27, repeat=8)
_SAMPLE_CHANCE = SimpleNamespace(
    match=0.45, regular_match=0.9, number=0.4, constant=0.4, word=0.6, raw_bytes=0.3
)
_MUTATION_CHANCE = SimpleNamespace(own_character=0.3, token=0.6, change_number=0.5, append=0.5)
_MAX_KEPT_FAVOURITE = 40
_MAX_ADDED_PIECES = 8
_LONG_FRACTION = re.compile(r"\d\.\d{13}")
_EVERYDAY = (
    "", " ", "a", "A", "0", "1", "-1", "12", "1.5", "abc", "Hello", "Hello, World!", "one two three",
    "snake_case", "camelCase", "UPPER", " a ", "a\nb", "a\n\nb", "a\n  b\n", "a,b", "a=1", "a: b", "é", "true",
    "2024-01-31", "12:30", "2024-01-31T12:30:00", "a@example.com", "https://example.com/a?b=1", "a.txt", "a/b",
    "192.0.2.1", "{}", "[1]", '{"a": 1}', "<b>a</b>", "12345678-1234-5678-1234-567812345678",
)  # fmt: skip
_STRAY_CHARACTERS = "abzAZ019 _-.,:/\n\t!é€🙂"
_DIGITS = re.compile(r"\d{1,30}")


@dataclass(eq=False)
class Text(Scalar):
    kind = str

    favourites: list[str] = field(default_factory=list)
    """Whole values that the code compares it with, or that its docstring shows."""
    fragments: list[str] = field(default_factory=list)
    """Prefixes, separators and the like."""
    patterns: list[re.Pattern[Any]] = field(default_factory=list)
    numeric: bool = False
    is_element: bool = False

    def _word(self, rng: Rng, length: int) -> str:
        alphabet, random = rng.profile.alphabet, rng.random
        return "".join([alphabet[int(random() * len(alphabet))] for _ in range(length)])

    def _token(self, rng: Rng) -> str:
        roll = rng.random()
        if roll < _TOKEN.fragment and self.fragments:
            return rng.pick(self.fragments)
        if roll < _TOKEN.match and self.patterns:
            return sample_match(rng.pick(self.patterns), rng)
        if roll < _TOKEN.constant and rng.constants.strings:
            return rng.pick(rng.constants.strings)
        if roll < _TOKEN.number:
            return str(rng.between(0, 12))
        return rng.pick(_STRAY_CHARACTERS) if roll < _TOKEN.stray else self._word(rng, rng.between(1, 3))

    def sample(self, rng: Rng) -> Value:
        is_regular = self.is_element and rng.profile.regularity == 1
        if self.patterns and rng.chance(_SAMPLE_CHANCE.regular_match if is_regular else _SAMPLE_CHANCE.match):
            return sample_match(rng.pick(self.patterns), rng)
        if self.numeric and rng.chance(_SAMPLE_CHANCE.number):
            known = rng.constants.ints or (1,)
            return str(rng.pick(known) if rng.chance(_SAMPLE_CHANCE.constant) else rng.between(-1, 30))
        if (self.is_element or rng.chance(_SAMPLE_CHANCE.word)) and rng.regular():
            return self._word(rng, rng.profile.text_length)
        roll = rng.random()
        if roll < _SAMPLE.favourite and self.favourites:
            return rng.pick(self.favourites)
        if roll < _SAMPLE.word:
            return self._word(rng, rng.below(9))
        if roll < _SAMPLE.everyday:
            return rng.pick(_EVERYDAY)
        if roll < _SAMPLE.joined and self.fragments:
            return rng.pick(self.fragments).join([self._token(rng) for _ in range(rng.between(2, 4))])
        return "".join([self._token(rng) for _ in range(rng.between(1, 4))])

    def mutate(self, value: Value, rng: Rng) -> Value:
        roll = rng.random()
        if roll < _MUTATION.resample or not value or len(value) > MAX_LENGTH:
            return self.sample(rng)
        at = rng.below(len(value))
        if roll < _MUTATION.overwrite:
            character = rng.pick(value) if rng.chance(_MUTATION_CHANCE.own_character) else self._word(rng, 1)
            return value[:at] + character + value[at + 1 :]
        if roll < _MUTATION.delete:
            return value[:at] + value[at + rng.pick((1, 1, 2, 5)) :]
        if roll < _MUTATION.insert:
            at = rng.pick((0, len(value), len(value), at, at))
            piece = self._token(rng) if rng.chance(_MUTATION_CHANCE.token) else self._word(rng, 1)
            return value[:at] + piece + value[at:]
        if roll < _MUTATION.repeat:
            end = rng.between(at + 1, len(value))
            return value[:end] + value[at:end] + value[end:]
        return self._rework(value, rng)

    def _rework(self, value: str, rng: Rng) -> str:
        numbers = list(_DIGITS.finditer(value))
        if numbers and rng.chance(_MUTATION_CHANCE.change_number):
            found = rng.pick(numbers)
            number = abs(int(found[0]) + rng.pick((1, -1, 10, 100)))
            return value[: found.start()] + str(number) + value[found.end() :]
        if rng.chance(_MUTATION_CHANCE.append):
            separator = rng.pick(("\n", "\n", "\n\n", "\n    ", " ", *self.fragments))
            return f"{value}{separator}{self.sample(rng)}"
        return rng.pick(
            (value.upper(), value.lower(), value.title(), value[::-1], value + value[::-1], f" {value}")
        )

    def simpler(self, value: Value) -> Iterator[Value]:
        if value in self.favourites and len(value) < _MAX_KEPT_FAVOURITE:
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


class Bytes(Scalar):
    kind = bytes

    def __init__(self, text: Text) -> None:
        self.text = text

    def sample(self, rng: Rng) -> Value:
        if rng.chance(_SAMPLE_CHANCE.raw_bytes):
            return bytes(rng.pick((0, 1, 255, rng.below(256))) for _ in range(rng.profile.size))
        return self.text.sample(rng).encode("latin-1", "replace")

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
            return self.adopt_each([json.loads(real)]) if isinstance(real, str) else UNFIT
        except ValueError:
            return UNFIT


def _unpacked_as(view: View, length: int) -> re.Pattern[str]:
    """A string that is unpacked into names has a character for each, going by what that is compared with."""
    compared = (view.at(index).constants_of(str) for index in range(length))
    return re.compile(
        "".join(f"[{re.escape(''.join(known))}]" if any(known) else "[a-c]" for known in compared)
    )


def text_shape(view: View, context: Context) -> Text:
    pieces = view.derivation(Derivation.PIECES).items()
    parts = view | pieces | pieces.derivation(Derivation.PIECES).items() | view.items()
    favourites = view.constants_of(str)
    fragments = parts.gather(lambda usage: usage.fragments)
    fragments += [each for each in parts.constants_of(str) if each and each not in favourites]
    patterns = parts.gather(lambda usage: usage.patterns)
    patterns += [_unpacked_as(view, length) for length in view.gather(lambda usage: usage.lengths)]
    return Text(favourites, fragments, patterns, bool(parts.votes["numeric"]), context.in_sequence)


def plain_string(factory: ShapeFactory, view: View, context: Context) -> Shape:
    text, decoded = text_shape(view, context), view.derivation(Derivation.DECODED)
    if not decoded.usages:
        return text
    data = factory.guessed(decoded, context.inside()._replace(json_only=True))
    return OneOf([(text, 1), (JsonText([data]), 3)])


def _substitute(text: str, seen: Any, wanted: Any) -> Iterator[str]:
    """The operand may be a part of a string, a number parsed from it, or its length."""
    if type(seen) is int and type(wanted) is int:
        if seen == len(text) and 0 <= wanted <= MAX_LENGTH:
            yield (text + (text[-1:] or "a") * wanted)[:wanted]
        if seen < wanted <= seen + _MAX_ADDED_PIECES and text:
            yield from (
                text + (mark + text.rpartition(mark)[2]) * (wanted - seen)
                for mark in dict.fromkeys(text)
                if not mark.isalnum() and text.count(mark) in (seen, seen - 1)
            )
    if all(type(each) in (int, float) and is_moderate(each) for each in (seen, wanted)):
        seen, wanted = str(seen).removesuffix(".0"), str(wanted)
    if type(seen) is not str or type(wanted) is not str:
        return
    if not seen:
        yield from (text + wanted, wanted + text)
        return
    lowered = text.lower() if len(text.lower()) == len(text) else text
    for at in dict.fromkeys((text.find(seen), text.rfind(seen), lowered.find(seen.lower()))):
        if at >= 0:
            yield text[:at] + wanted + text[at + len(seen) :]


def _str_shape(request: ShapeRequest) -> Shape:
    factory, view, context = request.factory, request.view, request.context
    as_path = view.derivation(Derivation.AS_PATH)
    if not context.json_only and (view.votes["path"] or as_path.touches_disk()):
        return factory.of_type(Path, (), view | as_path, context._replace(as_text=True))
    return plain_string(factory, view, context)


def _snapshot(value: str | bytes, builder: SnapshotBuilder, depth: int) -> Snapshot | None:
    if type(value) not in (str, bytes):
        return builder.take(str.__str__(value) if isinstance(value, str) else bytes.__bytes__(value), depth)
    is_path = isinstance(value, str) and value.startswith(builder.folder) and "\n" not in value
    if is_path and str(path := PurePath(str(value))) == value and (literal := builder.take(path).literal):
        return Snapshot("scalar", "str", f"str({literal})")
    text = quoted(value)
    if OF_THIS_MACHINE.search(text):
        return Snapshot("scalar", type(value).__name__)
    # A float's last digit can change how long it is written.
    size = None if _LONG_FRACTION.search(text) else len(value)
    return Snapshot("scalar", type(value).__name__, text, size=size)


STR = InputType(
    str,
    _str_shape,
    words=("string",),
    names=r"(\w+_)?(s|text|name|string|str|word|line|message|url|email|prefix|suffix|sep|label|key|title|path"
    r"|folder|password|owner|author|currency|description|country|city|stdout|stderr|output)",
    is_guessed=True,
    evidence=lambda view: Weight.CERTAIN if view.gather(lambda usage: usage.patterns) else 0,
    substitute=_substitute,
    literal=lambda value, _: quoted(value),
    snapshot=_snapshot,
)
BYTES = InputType(
    bytes,
    lambda request: Bytes(text_shape(request.view, request.context)),
    is_guessed=True,
    literal=lambda value, _: quoted(value),
    snapshot=_snapshot,
)
BYTEARRAY = InputType(
    bytearray,
    lambda _: Constructed(bytearray, Bytes(Text())),
    literal=lambda value, _: f"bytearray({quoted(bytes(value))})",
)
