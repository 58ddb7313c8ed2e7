"""Dates, times of day and durations."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, timezone
from types import SimpleNamespace
from typing import Any

from pathwise.solver.input_types.base import InputType, NameOf
from pathwise.solver.input_types.numbers import Int
from pathwise.solver.shapes.base import UNFIT, Scalar, Value
from pathwise.solver.shapes.rng import Rng

_FIELDS = ("year", "month", "day", "hour", "minute", "second", "microsecond")
_USUAL = datetime(2024, 1, 1)
_OTHER_YEARS = (1950, 2060)
_SAFE_YEARS = range(101, 9000)
_MAX_AMOUNT = 100_000
_CHANCE = SimpleNamespace(usual_year=0.7, time_of_day=0.6, resample=0.3, zone=0.3)
_MINUTE = timedelta(minutes=1)
_DAY = timedelta(days=1)
_ZONES = (UTC, UTC, timezone(timedelta(hours=-5)), timezone(timedelta(minutes=330)))


class Moment(Scalar):
    """A date, a datetime or a time of day."""

    def __init__(self, kind: type[Any]) -> None:
        self.kind = kind

    def _of(self, moment: datetime) -> Value:
        return moment.date() if self.kind is date else moment.time() if self.kind is time else moment

    def sample(self, rng: Rng) -> Value:
        year = _USUAL.year if rng.chance(_CHANCE.usual_year) else rng.between(*_OTHER_YEARS)
        hours = rng.below(24) if rng.chance(_CHANCE.time_of_day) else 0
        # Most code wants all its moments in a zone or none of them, so zones come last.
        zone = (
            rng.pick(_ZONES) if self.kind is datetime and rng.stalled and rng.chance(_CHANCE.zone) else None
        )
        return self._of(datetime(year, 1, 1, tzinfo=zone) + timedelta(days=rng.below(366), hours=hours))

    def mutate(self, value: Value, rng: Rng) -> Value:
        if self.kind is time or rng.chance(_CHANCE.resample) or value.year not in _SAFE_YEARS:
            return self.sample(rng)
        unit = rng.pick(("days",) if self.kind is date else ("days", "days", "hours", "minutes", "seconds"))
        return value + timedelta(**{unit: rng.pick((1, -1)) * rng.pick((1, 1, 2, 7, 30, 365))})

    def simpler(self, value: Value) -> Iterator[Value]:
        usual = self._of(_USUAL)
        if getattr(value, "tzinfo", None):
            yield value.replace(tzinfo=None)
        for name in _FIELDS[: _FIELDS.index("microsecond")]:
            if getattr(value, name, None) != getattr(usual, name, None):
                yield _with_field(value, name, getattr(usual, name))

    def adopt(self, real: object) -> Value:
        return real if type(real) is self.kind and getattr(real, "tzinfo", None) is None else UNFIT


class Duration(Scalar):
    kind = timedelta

    def sample(self, rng: Rng) -> Value:
        unit, amount = rng.pick(("days", "hours", "seconds")), Int().sample(rng) % _MAX_AMOUNT
        return timedelta(**{unit: amount * rng.pick((1, 1, 1, -1))})


def _with_field(moment: Any, name: str, number: int) -> Value:
    try:
        return moment.replace(**{name: number})
    except (ValueError, OverflowError, TypeError):
        return moment


def _substitute(moment: date, seen: Any, wanted: Any) -> Iterator[Value]:
    for name in _FIELDS[: _FIELDS.index("second")]:
        if type(seen) is int and type(wanted) is int and getattr(moment, name, None) == seen:
            yield _with_field(moment, name, wanted)


def _literal(value: date | time, name_of: NameOf) -> str | None:
    zone = getattr(value, "tzinfo", None)
    offset = value.utcoffset() if isinstance(value, datetime | time) else None
    if zone and (offset is None or offset % _MINUTE):
        return None
    numbers = [getattr(value, name) for name in _FIELDS if hasattr(value, name)]
    while len(numbers) > (1 if isinstance(value, time) else 3) and not numbers[-1]:
        numbers.pop()
    # Moments are equal if they are the same instant, so an offset can stand for any zone.
    fixed = f"({name_of(timedelta)}(minutes={offset // _MINUTE}))" if offset else ".utc"
    in_zone = f", tzinfo={name_of(timezone)}{fixed}" if zone else ""
    return f"{name_of(type(value))}({', '.join(map(str, numbers))}{in_zone})"


DATE = InputType(
    date, lambda _: Moment(date), is_guessed=True, unit=_DAY, substitute=_substitute, literal=_literal
)
DATETIME = InputType(
    datetime, lambda _: Moment(datetime), is_guessed=True, unit=_DAY, substitute=_substitute, literal=_literal
)
TIME = InputType(time, lambda _: Moment(time), literal=_literal)
TIMEDELTA = InputType(
    timedelta,
    lambda _: Duration(),
    is_guessed=True,
    unit=_DAY,
    literal=lambda value, name_of: name_of(timedelta) + repr(value).removeprefix("datetime.timedelta"),
)
