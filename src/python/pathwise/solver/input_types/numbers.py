"""Truth values and numbers."""

import cmath
import math
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from pathwise.solver.infer.sources import is_user_class
from pathwise.solver.input_types.base import InputType, NameOf, from_text
from pathwise.solver.shapes.base import UNFIT, Scalar, Value
from pathwise.solver.shapes.objects import Constructed
from pathwise.solver.shapes.rng import Rng, shares
from pathwise.solver.writing.literals import is_inexact
from pathwise.solver.writing.snapshot import Snapshot

if TYPE_CHECKING:
    from pathwise.solver.writing.snapshot_builder import SnapshotBuilder

NUMBERS = (int, float, Decimal, Fraction)
LARGEST = 10**30

_INT_SAMPLE = shares(size=30, in_profile=30, constant=20, small=16)
_INT_MUTATION = shares(resample=45, step=40)
_REAL_SAMPLE = shares(constant=25, finite=70)
_CHANCE = SimpleNamespace(favourite=0.7, resample_real=0.4)
_MAX_LITERAL_BITS = 1000
_GROUPED_FROM = 100_000
_PRIME = 1_000_000_007


def is_moderate(number: Any) -> bool:
    """Whether it is finite and not huge. A decimal NaN raises an error when it is ordered."""
    return not (isinstance(number, Decimal) and number.is_nan()) and bool(-LARGEST < number < LARGEST)


class Bool(Scalar):
    kind = bool

    def sample(self, rng: Rng) -> Value:
        return rng.chance(0.5)

    def mutate(self, value: Value, rng: Rng) -> Value:
        return not value


def _smaller(number: int) -> Iterator[int]:
    """Small and round numbers first, then ever nearer ones, so that shrinking ends at a boundary."""
    size, sign = abs(number), -1 if number < 0 else 1
    candidates = [1, 2, 3, 0, size] if size > 3 or number < 0 else range(1, size)
    yield from (each for each in candidates if each != number)
    yield from (sign * 10**digits for digits in range(len(str(size))) if 10**digits < size)
    step = size // 2
    while step and (size > 3 or number < 0):
        yield sign * (size - step)
        step //= 2


class Int(Scalar):
    kind = int

    def __init__(self, favourites: list[int] | None = None, is_element: bool = False) -> None:
        self.favourites = favourites or []
        self.is_element = is_element

    def sample(self, rng: Rng) -> Value:
        profile, roll = rng.profile, rng.random()
        if self.is_element and roll < profile.regularity:
            return rng.between(profile.low, profile.high)
        roll = rng.random()
        if roll < _INT_SAMPLE.size:
            return profile.size
        if roll < _INT_SAMPLE.in_profile:
            return rng.between(profile.low, profile.high)
        known = self.favourites if self.favourites and rng.chance(_CHANCE.favourite) else rng.constants.ints
        if roll < _INT_SAMPLE.constant and known:
            return rng.pick(known) + rng.pick((0, 0, 1, -1))
        if roll < _INT_SAMPLE.small:
            return rng.between(-2, 12)
        return rng.between(-100, rng.pick((100, 1000, 100_000 if rng.is_bold else 200)))

    def mutate(self, value: Value, rng: Rng) -> Value:
        roll = rng.random()
        if roll < _INT_MUTATION.resample or abs(value) > LARGEST:
            return self.sample(rng)
        if roll < _INT_MUTATION.step:
            return value + rng.pick((1, -1, 1, -1, 2, -2, 3, -3))
        return rng.pick(
            (-value, value * 2, value // 2, value * 10 + rng.below(10), value + rng.between(-30, 30), 0)
        )

    def simpler(self, value: Value) -> Iterator[Value]:
        return _smaller(value)

    def adopt(self, real: object) -> Value:
        if isinstance(real, float | Decimal | Fraction) and is_moderate(real) and real == int(real):
            real = int(real)
        return real if type(real) is int and abs(real) < LARGEST else UNFIT


class Real(Scalar):
    """Floats, decimals or fractions."""

    def __init__(self, kind: type[Any]) -> None:
        self.kind = kind
        self.whole = Int()

    def _of(self, number: Any) -> Value:
        if self.kind is float:
            return float(number)
        return self.kind(str(int(number) if number == int(number) else round(float(number), 9)))

    def sample(self, rng: Rng) -> Value:
        roll = rng.random()
        if roll < _REAL_SAMPLE.constant and rng.constants.floats:
            return self._of(rng.pick(rng.constants.floats) * rng.pick((1, 1, 0.5, 2)))
        if roll > _REAL_SAMPLE.finite and rng.stalled and self.kind is not Fraction:
            return self.kind(rng.pick(("nan", "inf", "-inf")))
        return self._of(self.whole.sample(rng) + rng.pick((0, 0, 0.5, 0.25, -0.5)))

    def mutate(self, value: Value, rng: Rng) -> Value:
        if rng.chance(_CHANCE.resample_real) or not is_moderate(value):
            return self.sample(rng)
        number = float(value)
        step = rng.pick((1, -1)) * 10.0 ** rng.between(-3, 2)
        return self._of(rng.pick((number + step, number + step, -number, number * 2, number / 2)))

    def simpler(self, value: Value) -> Iterator[Value]:
        if not math.isfinite(value):
            yield self._of(1)
        elif value == int(value):
            yield from map(self._of, _smaller(int(value)))
        else:
            yield from map(self._of, (1, math.floor(value), math.ceil(value)))
            yield from (
                self._of(rounded)
                for digits in (1, 2, 4)
                if (rounded := round(float(value), digits)) != float(value)
            )

    def adopt(self, real: object) -> Value:
        if type(real) is self.kind and (self.kind is float or is_moderate(real)):
            return real
        is_number = isinstance(real, NUMBERS) and type(real) is not bool
        return self._of(real) if is_number and is_moderate(real) else UNFIT


def _int_literal(value: int, _: NameOf) -> str | None:
    if value.bit_length() > _MAX_LITERAL_BITS:
        return None
    return f"{value:_}" if abs(value) >= _GROUPED_FROM else str(value)


def _int_snapshot(value: int, builder: SnapshotBuilder, depth: int) -> Snapshot | None:
    """One that is too long to write out is known by its length and a remainder."""
    if type(value) is not int:
        return builder.take(int.__int__(value) if is_user_class(type(value)) else int(value), depth)
    if value.bit_length() <= _MAX_LITERAL_BITS:
        return None
    parts = {".bit_length()": value.bit_length(), f" % {_PRIME:_}": value % _PRIME}
    return Snapshot("scalar", "int", parts={suffix: builder.take(part) for suffix, part in parts.items()})


def _float_literal(value: float, *_: object) -> str:
    return repr(value) if math.isfinite(value) else f'float("{value}")'


def _float_snapshot(value: float, *_: object) -> Snapshot | None:
    value = float.__float__(value)
    literal, inexact = _float_literal(value), is_inexact(value)
    shown = Snapshot("float", "float", literal, number=value, has_inexact=inexact, assertion=_float_assertion)
    if inexact and not math.isinf(value):
        shown.approximate = _approximately(value)
    return shown


def _approximately(number: float) -> str:
    if math.isnan(number):
        return 'pytest.approx(float("nan"), nan_ok=True)'
    return f"pytest.approx({float(f'{number:.9g}')!r})"


def _float_assertion(expression: str, runs: list[Snapshot]) -> str:
    numbers = [each.number or 0.0 for each in runs]
    if all(map(math.isnan, numbers)):
        return f"assert math.isnan({expression})"
    if not all(each == numbers[0] or math.isclose(each, numbers[0]) for each in numbers):
        return f"assert isinstance({expression}, float)"
    if any(each.has_inexact for each in runs) and math.isfinite(numbers[0]):
        return f"assert {expression} == {_approximately(numbers[0])}"
    return f"assert {expression} == {runs[0].literal}"


def _complex_snapshot(value: complex, builder: SnapshotBuilder, _: int) -> Snapshot | None:
    if type(value) is not complex or not (is_inexact(value.real) or is_inexact(value.imag)):
        return None
    parts = {".real": builder.take(value.real), ".imag": builder.take(value.imag)}
    return Snapshot("object", "complex", parts=parts)


BOOL = InputType(
    bool,
    lambda _: Bool(),
    words=("boolean",),
    names=r"(is|has|should|use|allow|can|with|enable)_\w+|flag|verbose|strict|debug|enabled",
    is_guessed=True,
    literal=lambda value, _: repr(value),
)
INT = InputType(
    int,
    lambda request: Int(request.view.constants_of(int), request.context.in_sequence),
    words=("integer",),
    names=r"(\w+_)?(n|k|count|size|index|idx|num|number|amount|age|year|limit|length|width|total|score|id"
    r"|returncode|status_code)",
    is_guessed=True,
    unit=1,
    literal=_int_literal,
    snapshot=_int_snapshot,
)
FLOAT = InputType(
    float,
    lambda _: Real(float),
    words=("number",),
    is_guessed=True,
    unit=1,
    literal=_float_literal,
    snapshot=_float_snapshot,
)
DECIMAL = InputType(Decimal, lambda _: Real(Decimal), is_guessed=True, unit=1, literal=from_text)
FRACTION = InputType(Fraction, lambda _: Real(Fraction), unit=1, literal=from_text)
COMPLEX = InputType(
    complex,
    lambda _: Constructed(complex, Int(), Int()),
    literal=lambda value, _: f"complex({value.real}, {value.imag})" if cmath.isfinite(value) else None,
    snapshot=_complex_snapshot,
)
