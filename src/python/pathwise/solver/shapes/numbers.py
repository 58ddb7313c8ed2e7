"""Numbers, and the dates and times that behave like them."""

import math
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any

from pathwise.solver.shapes.base import UNFIT, Shape, Value
from pathwise.solver.shapes.rng import Rng

_LARGEST = 10**30


class Bool(Shape):
    def sample(self, rng: Rng) -> Value:
        return rng.chance(0.5)

    def owns(self, value: Value) -> bool:
        return type(value) is bool

    def mutate(self, value: Value, rng: Rng) -> Value:
        return not value

    def adopt(self, real: object) -> Value:
        return real if type(real) is bool else UNFIT


def _smaller(number: int) -> Iterator[int]:
    """Small and round numbers first, then ever nearer ones, so that shrinking ends at a boundary."""
    size, sign = abs(number), -1 if number < 0 else 1
    candidates = [1, 2, 3, 0, size] if size > 3 or number < 0 else range(1, size)
    yield from (each for each in candidates if each != number)
    yield from (sign * 10**digits for digits in range(len(str(size))) if 10**digits < size)
    step = size // 2
    while step and size > 3:
        yield sign * (size - step)
        step //= 2


class Int(Shape):
    def __init__(self, favourites: list[int] | None = None, is_element: bool = False) -> None:
        self.favourites = favourites or []
        self.is_element = is_element

    def sample(self, rng: Rng) -> Value:
        profile, roll = rng.profile, rng.random()
        if self.is_element and roll < profile.regularity:
            return rng.between(profile.low, profile.high)
        roll = rng.random()
        if roll < 0.3:
            return profile.size
        if roll < 0.6:
            return rng.between(profile.low, profile.high)
        known = self.favourites if self.favourites and rng.chance(0.7) else rng.constants.ints
        if roll < 0.8 and known:
            return rng.pick(known) + rng.pick((0, 0, 1, -1))
        if roll < 0.96:
            return rng.between(-2, 12)
        return rng.between(-100, rng.pick((100, 1000, 100_000 if rng.stalled else 200)))

    def owns(self, value: Value) -> bool:
        return type(value) is int

    def mutate(self, value: Value, rng: Rng) -> Value:
        roll = rng.random()
        if roll < 0.45 or abs(value) > _LARGEST:
            return self.sample(rng)
        if roll < 0.85:
            return value + rng.pick((1, -1, 1, -1, 2, -2, 3, -3))
        return rng.pick(
            (-value, value * 2, value // 2, value * 10 + rng.below(10), value + rng.between(-30, 30), 0)
        )

    def simpler(self, value: Value) -> Iterator[Value]:
        return _smaller(value)

    def adopt(self, real: object) -> Value:
        if isinstance(real, float | Decimal | Fraction) and math.isfinite(real) and real == int(real):
            real = int(real)
        return real if type(real) is int and abs(real) < _LARGEST else UNFIT


class Real(Shape):
    """Floats, decimals or fractions."""

    def __init__(self, kind: type[Any] = float) -> None:
        self.kind = kind
        self.whole = Int()

    def _of(self, number: Any) -> Value:
        if self.kind is float:
            return float(number)
        return self.kind(str(int(number) if number == int(number) else round(float(number), 9)))

    def sample(self, rng: Rng) -> Value:
        roll = rng.random()
        if roll < 0.25 and rng.constants.floats:
            return self._of(rng.pick(rng.constants.floats) * rng.pick((1, 1, 0.5, 2)))
        if roll > 0.95 and rng.stalled and self.kind is not Fraction:
            return self.kind(rng.pick(("nan", "inf", "-inf")))
        return self._of(self.whole.sample(rng) + rng.pick((0, 0, 0.5, 0.25, -0.5)))

    def owns(self, value: Value) -> bool:
        return type(value) is self.kind

    def mutate(self, value: Value, rng: Rng) -> Value:
        if rng.chance(0.4) or not math.isfinite(value) or abs(value) > _LARGEST:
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
        if type(real) is self.kind:
            return real
        if (
            isinstance(real, int | float | Decimal | Fraction)
            and type(real) is not bool
            and -_LARGEST < real < _LARGEST
        ):
            return self._of(real)
        return UNFIT


_USUAL_MOMENT = datetime(2024, 1, 1)


class Moment(Shape):
    """A date, a datetime or a time of day."""

    def __init__(self, kind: type[Any]) -> None:
        self.kind = kind

    def _of(self, moment: datetime) -> Value:
        return moment.date() if self.kind is date else moment.time() if self.kind is time else moment

    def sample(self, rng: Rng) -> Value:
        year = 2024 if rng.chance(0.7) else rng.between(1950, 2060)
        hours = rng.below(24) if rng.chance(0.6) else 0
        return self._of(datetime(year, 1, 1) + timedelta(days=rng.below(366), hours=hours))

    def owns(self, value: Value) -> bool:
        return type(value) is self.kind

    def mutate(self, value: Value, rng: Rng) -> Value:
        if self.kind is time or rng.chance(0.3) or not 100 < value.year < 9000:
            return self.sample(rng)
        unit = rng.pick(("days",) if self.kind is date else ("days", "days", "hours", "minutes", "seconds"))
        return value + timedelta(**{unit: rng.pick((1, -1)) * rng.pick((1, 1, 2, 7, 30, 365))})

    def simpler(self, value: Value) -> Iterator[Value]:
        usual = self._of(_USUAL_MOMENT)
        for name in ("year", "month", "day", "hour", "minute", "second"):
            if getattr(value, name, None) != getattr(usual, name, None):
                yield with_field(value, name, getattr(usual, name))

    def adopt(self, real: object) -> Value:
        return real if type(real) is self.kind and getattr(real, "tzinfo", None) is None else UNFIT


def with_field(moment: Any, name: str, number: int) -> Value:
    try:
        return moment.replace(**{name: number})
    except (ValueError, OverflowError, TypeError):
        return moment


class Duration(Shape):
    def __init__(self) -> None:
        self.amount = Int()

    def sample(self, rng: Rng) -> Value:
        return timedelta(
            **{
                rng.pick(("days", "hours", "seconds")): self.amount.sample(rng)
                % 100_000
                * rng.pick((1, 1, 1, -1))
            }
        )

    def owns(self, value: Value) -> bool:
        return type(value) is timedelta

    def adopt(self, real: object) -> Value:
        return real if type(real) is timedelta else UNFIT
