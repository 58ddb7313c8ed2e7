"""A value frozen as plain data, so that runs in different imports of a module can be compared."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

MAX_SNAPSHOT_ITEMS = 200

Kind = Literal["scalar", "float", "list", "set", "dict", "object", "array", "mock", "function", "opaque"]


@dataclass
class Snapshot:
    kind: Kind
    type_name: str | None = None
    """How a test names its class, if it can."""
    literal: str | None = None
    """Source for an equal value, if there is any."""
    parts: dict[str, Snapshot] = field(default_factory=dict)
    """By the suffix that reaches each, such as `[0]` or `.name`."""
    size: int | None = None
    number: float | None = None
    sorted_literal: str | None = None
    has_inexact: bool = False
    approximate: str | None = None
    """The literal, with `pytest.approx` around each float whose last digits may differ."""
    subclass: str | None = None
    """The user's class, where it derives from a built-in one whose literal stands for the value."""
    data: Any = None
    """What its `assertion` needs to know of it."""
    is_only_parts: bool = False
    """Its class is not asserted, and its type name only words the test's name."""
    assertion: Callable[[str, list[Snapshot]], str] | None = field(default=None, repr=False, compare=False)
    """For a type that `==` does not suit: writes the assertion, from an expression and its snapshot in each run."""
