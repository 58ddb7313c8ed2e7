"""Scalars and brackets as a careful person would type them."""

import keyword
import math
import unicodedata
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from uuid import UUID

_BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", dict: "{}"}


def bracketed(kind: type, items: list[str]) -> str:
    if kind is set and not items:
        return "set()"
    opening, closing = _BRACKETS[kind][0], _BRACKETS[kind][1]
    return f"{opening}{', '.join(items)}{',' if kind is tuple and len(items) == 1 else ''}{closing}"


def quoted(text: str | bytes) -> str:
    """Double quotes, unless they would need escaping."""
    if len(text) > 20 and len(set(text)) == 1:
        return f"{quoted(text[:1])} * {len(text)}"
    shown = repr(text)
    prefix, inner = ("b", shown[2:-1]) if isinstance(text, bytes) else ("", shown[1:-1])
    return shown if '"' in inner else f'{prefix}"{inner}"'


def is_name(text: object) -> bool:
    """Whether source can spell it. Python folds the letters of an identifier, so that "ﬁ" is read as "fi"."""
    return (
        type(text) is str
        and text.isidentifier()
        and not keyword.iskeyword(text)
        and text != "__debug__"
        and unicodedata.is_normalized("NFKC", text)
    )


def attribute(owner: str, name: str) -> str:
    return f"{owner}.{name}" if is_name(name) else f"getattr({owner}, {quoted(name)})"


def keyword_argument(name: str, value: str) -> str:
    return f"{name}={value}" if is_name(name) else f"**{{{quoted(name)}: {value}}}"


def member(owner: str, name: str) -> str:
    """Of an enum."""
    return f"{owner}.{name}" if is_name(name) else f"{owner}[{quoted(name)}]"


def in_scratch(name: str) -> str:
    return "tmp_path" if name == "." else f"tmp_path / {quoted(name)}"


def is_inexact(number: float) -> bool:
    """Whether its last digits might differ with the machine's maths library."""
    return not math.isfinite(number) or float(f"{number:.10g}") != number


def _moment(value: date | time, name_of: Callable[[object], str]) -> str | None:
    zone = getattr(value, "tzinfo", None)
    if zone not in (None, UTC):
        return None
    names = ("year", "month", "day", "hour", "minute", "second", "microsecond")
    numbers = [getattr(value, name) for name in names if hasattr(value, name)]
    while len(numbers) > (1 if isinstance(value, time) else 3) and not numbers[-1]:
        numbers.pop()
    in_zone = f", tzinfo={name_of(type(UTC))}.utc" if zone else ""
    return f"{name_of(type(value))}({', '.join(map(str, numbers))}{in_zone})"


def scalar_literal(value: object, name_of: Callable[[object], str]) -> str | None:
    """Source that evaluates to an equal value of the same type, if this is a scalar."""
    kind = type(value)
    if value is None or kind is bool or value is ... or kind is range:
        return repr(value)
    if kind is int and isinstance(value, int):
        if value.bit_length() > 1000:
            return None
        return f"{value:_}" if abs(value) >= 100_000 else str(value)
    if kind is float and isinstance(value, float):
        return repr(value) if math.isfinite(value) else f'float("{value}")'
    if kind in (str, bytes) and isinstance(value, str | bytes):
        return quoted(value)
    if kind is bytearray and isinstance(value, bytearray):
        return f"bytearray({quoted(bytes(value))})"
    if kind is complex and isinstance(value, complex):
        return f"complex({value.real}, {value.imag})" if math.isfinite(abs(value)) else None
    if kind in (Decimal, Fraction, UUID):
        return f'{name_of(kind)}("{value}")'
    if kind in (date, datetime, time) and isinstance(value, date | time):
        return _moment(value, name_of)
    if kind is timedelta:
        return name_of(timedelta) + repr(value).removeprefix("datetime.timedelta")
    return None
