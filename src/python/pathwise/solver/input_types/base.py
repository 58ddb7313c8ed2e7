"""What an entry of the registry says about its type."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from pathwise.packages.site import library
from pathwise.solver.infer.context import Context
from pathwise.solver.infer.usage import View
from pathwise.solver.shapes.base import Shape
from pathwise.solver.writing.snapshot import Snapshot

if TYPE_CHECKING:
    from pathwise.solver.infer.factory import ShapeFactory
    from pathwise.solver.writing.snapshot_builder import SnapshotBuilder

NameOf = Callable[[object], str]
"""Gives the name by which a test knows a class or a function, and notes the import that this needs."""


class ShapeRequest(NamedTuple):
    """All that is known of a value that needs a shape."""

    factory: ShapeFactory
    cls: Any
    arguments: tuple[Any, ...]
    """Those of a generic annotation, such as `(str, int)` for `dict[str, int]`."""
    view: View
    context: Context


@dataclass(frozen=True)
class InputType:
    cls: Any
    """The class, or None for a family that only `covers` describes."""
    shape: Callable[[ShapeRequest], Shape]

    # How it is recognised.
    aliases: tuple[type, ...] = ()
    """Other annotations that it serves, such as `Sequence` for a list."""
    covers: Callable[[type], bool] | None = None
    """Whether it serves a class that no entry names."""
    words: tuple[str, ...] = ()
    """What docstrings call it in prose. They stand for the name of `cls`."""
    names: str = ""
    """A regular expression for the names of parameters that are likely to hold one."""
    is_guessed: bool = False
    """Whether a value is taken for one when it is compared with one, or has only its attributes read."""
    evidence: Callable[[View], float] | None = None
    """The votes that any other use of a value gives it."""
    recognises: Callable[[View], float] | None = None
    """The same for a library's type, whose `cls` only stands for it. These votes count whatever attributes are read."""

    # How the search steers it.
    unit: Any = None
    """For an ordered type, the step from a value to its neighbours. Distances are counted in it."""
    substitute: Callable[[Any, Any, Any], Iterable[Any]] | None = None
    """From a value, an operand that may be a part of it, and a wanted operand: values that have that part."""

    # How it is written and asserted.
    literal: Callable[[Any, NameOf], str | None] | None = None
    """Source that evaluates to an equal value. A shape whose values are not `Node`s needs it."""
    snapshot: Callable[[Any, SnapshotBuilder, int], Snapshot | None] | None = None
    """From an instance, perhaps of a subclass, and its depth. If it gives None, the literal is asserted."""
    plain: Callable[[Any], object] | None = None
    """For a library's type: plain data that is equal for instances that a test would not tell apart."""


def instances_of(module: str, *names: str) -> Callable[[type], bool]:
    """A `covers` for classes of a library that may not be there."""
    return lambda cls: (
        bool(home := library(module)) and issubclass(cls, tuple(getattr(home, name) for name in names))
    )


def from_text(value: object, name_of: NameOf) -> str:
    """The literal of a type that parses its own text, such as `Decimal("1.5")`."""
    return f'{name_of(type(value))}("{value}")'
