"""All that a caller could see of one run, frozen so that it can be compared with another run's."""

import cmath
import enum
import io
import math
from collections import deque
from collections.abc import Callable, Hashable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple
from unittest.mock import ANY

from pathwise.packages.site import library
from pathwise.solver.infer.sources import has_own_equality, has_user_base
from pathwise.solver.input_types.registry import BY_CLASS, types_of
from pathwise.solver.state import state_of
from pathwise.solver.writing.literals import OF_THIS_MACHINE

_ATOMS = frozenset((type(None), bool, int, float, str, bytes))
_NUMBERS = (int, float, complex, Decimal, Fraction)
_ASSERTED, _ROUNDING = 1e-6, 1e-9
"""How far floats may differ before `pytest.approx` notices, and before more than rounding is to blame."""
_AS_PLAIN: dict[type, Callable[[Any], Hashable]] = {
    int: int.__int__,
    float: float.__float__,
    str: str.__str__,
    bytes: bytes.__bytes__,
}
_MAX_PARTS = 3000
_MAX_DEPTH = 40


class Seen(NamedTuple):
    """The real objects, at the moment that a run ends."""

    result: Any
    way: str | None
    """How the result is had, unless it is simply returned."""
    error: BaseException | None
    message: str | None
    """Only where the user's code raised it on purpose."""
    given: list[Any]
    """The object that the call was made on, the arguments, and the module's variables that the input set."""
    printed: str
    files: dict[str, bytes | None]
    calls: list[tuple[Any, ...]]
    """The arguments of each call of a double."""


class Behaviour(NamedTuple):
    error: str | None
    result: Hashable
    message: str | None = None
    printed: Hashable = ""
    given: tuple[Hashable, ...] = ()
    files: Hashable = None
    calls: Hashable = None


class _Freezer:
    """Values that are equal freeze alike, whichever import their classes came from."""

    def __init__(self, is_public: bool) -> None:
        self.is_public = is_public
        self.room = _MAX_PARTS
        self.numbers: dict[int, tuple[int, object]] = {}

    def items(self, items: Any, depth: int) -> tuple[Hashable, ...]:
        items = tuple(items)
        return (
            items
            if _ATOMS.issuperset(map(type, items))
            else tuple([self.freeze(each, depth + 1) for each in items])
        )

    def freeze(self, value: Any, depth: int = 0) -> Hashable:
        kind = type(value)
        if kind in _ATOMS:
            return value  # type: ignore[no-any-return]
        self.room -= 1
        if self.room < 0 or depth > _MAX_DEPTH:
            return ...
        if library(kind.__module__.partition(".")[0]) and (
            known := next((each.plain for each in types_of(value) if each.plain), None)
        ):
            return self.freeze(known(value), depth + 1)
        if isinstance(value, enum.Enum):
            return "member", kind.__name__, value.name
        for base in (list, tuple, deque):
            if isinstance(value, base):
                return f"<{base.__name__}>", *self.items(base.__iter__(value), depth)  # type: ignore[arg-type]
        if isinstance(value, set | frozenset):
            return "set", *sorted(self.items(value, depth), key=_order)
        if isinstance(value, dict):
            pairs = zip(
                self.items(dict.keys(value), depth), self.items(dict.values(value), depth), strict=True
            )
            return "dict", *sorted(pairs, key=lambda pair: _order(pair[0]))
        for plain, as_plain in _AS_PLAIN.items():
            if isinstance(value, plain):
                return as_plain(value)
        if isinstance(value, io.StringIO | io.BytesIO):
            return "stream", value.closed or value.getvalue()
        if isinstance(value, _NUMBERS):
            return value if value == value else math.nan
        if isinstance(value, type):
            return "class", value.__name__
        if (kind in BY_CLASS and not isinstance(value, BaseException)) or kind.__module__.startswith(
            "pathlib"
        ):
            return kind.__name__, str(value)
        return self._object(value, depth)

    def _object(self, value: Any, depth: int) -> Hashable:
        kind: Any = type(value)
        if not has_own_equality(kind):
            if id(value) in self.numbers:
                return "same as", self.numbers[id(value)][0]
            self.numbers[id(value)] = len(self.numbers), value
        state = state_of(value)
        if self.is_public and has_user_base(kind):
            state = {name: each for name, each in state.items() if name[0] != "_"}
            state |= _through_protocols(value)
        name = "function" if callable(value) and not state else kind.__name__
        return "object", name, *((key, self.freeze(state[key], depth + 1)) for key in sorted(state))


def _through_protocols(value: Any) -> dict[str, Any]:
    """An object that keeps its state private may still show it, as a container does."""
    kind = type(value)
    try:
        if isinstance(value, Mapping):
            return {"items()": dict(value)}
        if hasattr(kind, "__len__"):
            is_rereadable = hasattr(kind, "__iter__") and not hasattr(kind, "__next__")
            return {"items()": list(value) if is_rereadable else len(value)}
    except Exception:
        pass
    return {}


def _order(frozen: Hashable) -> tuple[int, Any]:
    return (0, frozen) if type(frozen) in (bool, int, float) else (1, repr(frozen))


def freeze(value: Any, is_public: bool = False) -> Hashable:
    return value if type(value) in _ATOMS else _Freezer(is_public).freeze(value)


def behaviour_of(seen: Seen, is_public: bool = False) -> Behaviour:
    """With `is_public`, objects count only by what they show, so that a class is free to change inside."""
    result = (seen.way, seen.result) if seen.way and not seen.error else seen.result
    if seen.message is not None and not is_public:
        result = result, getattr(seen.error, "__dict__", None)
    return Behaviour(
        type(seen.error).__name__ if seen.error else None,
        freeze(result, is_public),
        seen.message,
        seen.printed,
        tuple([freeze(each, is_public) for each in seen.given]),
        freeze(seen.files) if seen.files else None,
        # A version that returns something may ask its collaborators as often as it likes.
        freeze(seen.calls, is_public) if seen.calls and (seen.result is None or not is_public) else None,
    )


def steady_part(one: Any, again: Any) -> Any:
    """Of two runs of the same code, with what differs between them made equal to anything."""
    if one == again:
        return one
    if isinstance(one, tuple) and isinstance(again, tuple) and len(one) == len(again):
        return tuple(map(steady_part, one, again))
    return ANY


def _with_shared_attributes(frozen: tuple[Any, ...], other: tuple[Any, ...]) -> tuple[Any, ...]:
    """An attribute that only one version has is no difference in what both do."""
    names = {pair[0] for pair in other[2:]}
    return frozen[1], *(pair for pair in frozen[2:] if pair[0] in names)


def are_alike(one: Any, other: Any, across_versions: bool = False) -> bool:
    """As `==` on frozen values, but for rounding, NaN, and text that holds an address."""
    if one == other:
        return True
    if isinstance(one, tuple) and isinstance(other, tuple):
        if one[:1] == other[:1] == ("object",) and across_versions:
            one, other = _with_shared_attributes(one, other), _with_shared_attributes(other, one)
        return len(one) == len(other) and all(
            are_alike(a, b, across_versions) for a, b in zip(one, other, strict=True)
        )
    if type(one) is type(other) is str:
        return bool(OF_THIS_MACHINE.search(one) and OF_THIS_MACHINE.search(other))
    if (
        {type(one), type(other)} & {float, complex}
        and isinstance(one, _NUMBERS)
        and isinstance(other, _NUMBERS)
    ):
        tolerance = _ROUNDING if across_versions else _ASSERTED
        try:
            return (one != one and other != other) or cmath.isclose(
                one, other, rel_tol=tolerance, abs_tol=1e-12
            )
        except OverflowError:
            return False
    return False
