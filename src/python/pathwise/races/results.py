"""Words a value alike in every run and on every machine, with none of the user's code. Exported tests hold a copy."""

import dataclasses
import enum
import numbers
import re
from collections import abc, deque

DESCRIBED_DEPTH = 4
DESCRIBED_ITEMS = 20
SIMPLE_VALUES = (type(None), bool, str, bytes, numbers.Number)
SEQUENCES = (list, tuple, deque, range, abc.MappingView)
CALLER = re.compile(r"\bcall \d+\b")
"""The name of a call's thread or task, whose number says nothing of the subject."""


def is_opaque(value: object) -> bool:
    """Such an object is known only by its identity."""
    is_record = dataclasses.is_dataclass(value) and type(value).__eq__ is not object.__eq__
    return not is_record and not isinstance(
        value, (*SIMPLE_VALUES, *SEQUENCES, enum.Enum, dict, set, frozenset)
    )


def describe(value: object, depth: int = 0) -> str:
    if isinstance(value, enum.Enum):
        return f"{type(value).__name__}.{value.name}"
    if isinstance(value, float):
        # Sums in another order differ in their last digits.
        return repr(float(f"{value:.9g}"))
    if isinstance(value, str):
        return CALLER.sub("call", repr(value))
    if isinstance(value, SIMPLE_VALUES):
        return repr(value)
    if is_opaque(value) or depth > DESCRIBED_DEPTH:
        return f"<{type(value).__name__}>"
    if isinstance(value, dict):
        # The order in which keys came is seldom promised.
        parts = sorted(
            f"{describe(key, depth + 1)}: {describe(item, depth + 1)}" for key, item in dict.items(value)
        )
        return f"{{{', '.join(parts[:DESCRIBED_ITEMS])}}}"
    if isinstance(value, set | frozenset):
        return f"{{{', '.join(sorted(describe(each, depth + 1) for each in value)[:DESCRIBED_ITEMS])}}}"
    if isinstance(value, SEQUENCES):
        items: abc.Iterable[object] = value  # type: ignore[assignment]
        return f"[{', '.join(describe(each, depth + 1) for _, each in zip(range(DESCRIBED_ITEMS), items, strict=False))}]"
    fields = dataclasses.fields(value)  # type: ignore[arg-type]
    parts = [
        f"{each.name}={describe(getattr(value, each.name, None), depth + 1)}"
        for each in fields
        if each.compare
    ]
    return f"{type(value).__name__}({', '.join(parts)})"
