"""Strings, brackets and names as a careful person would type them."""

import keyword
import math
import re
import unicodedata

from pathwise.folders import HOME, ROOT, SCRATCH

OF_THIS_MACHINE = re.compile(
    rf"\b0x[0-9a-f]{{4,}}|{SCRATCH}|{ROOT}\b|{HOME}|/lib/python|[Ee]mscripten|wasm32|Mock (name|id)="
    # Here the system's errors have other numbers, and some have other words.
    r"|\[Errno \d|OSError\(|Error\(\d+, ['\"]"
    # Emscripten's name for any time zone.
    r"|UTC[+-]\d{4}"
)
"""Text that would read otherwise on another machine, or in another run."""

_MAX_SPELT_REPEATS = 20
_BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", dict: "{}"}


def bracketed(kind: type, items: list[str]) -> str:
    if kind is set and not items:
        return "set()"
    opening, closing = _BRACKETS[kind][0], _BRACKETS[kind][1]
    return f"{opening}{', '.join(items)}{',' if kind is tuple and len(items) == 1 else ''}{closing}"


def quoted(text: str | bytes) -> str:
    """Double quotes, unless they would need escaping."""
    if len(text) > _MAX_SPELT_REPEATS and len(set(text)) == 1:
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


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower().strip("_")
