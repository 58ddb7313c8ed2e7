"""Finds the calls whose outcome depends on chance or on the clock, which no net can foretell."""

from collections.abc import Iterator
from itertools import islice

from pathwise.races.learning.machine import Machine
from pathwise.races.learning.probing import PAUSE, Call, Probe, Prober, Weather
from pathwise.races.learning.states import attributes_of, fingerprint

_WALKS = 24
_WALK_LENGTH = 12


def _walks(machine: Machine) -> Iterator[list[Call]]:
    """Each walk takes the edges that earlier ones have left out, as far as it can."""
    taken: dict[tuple[int, Call], int] = {}
    by_operation: dict[str, int] = {}
    while True:
        for start, number in machine.starts.items():
            calls = [start]
            at: int | None = number
            while at is not None and len(calls) <= _WALK_LENGTH and machine.states[at].edges:
                here = at
                # Which of the held resources a release means depends on the way here.
                edges = [
                    each
                    for each in machine.states[at].edges
                    if len(set(machine.states[here].leases)) < 2 or each.tag is None
                ]
                if not edges:
                    break
                edge = min(
                    edges,
                    key=lambda each: (
                        taken.get((here, each.call), 0),
                        by_operation.get(each.call.operation, 0),
                    ),
                )
                taken[at, edge.call] = taken.get((at, edge.call), 0) + 1
                by_operation[edge.call.operation] = by_operation.get(edge.call.operation, 0) + 1
                calls.append(edge.call)
                at = edge.to
            yield calls


def find_restless(prober: Prober, start: Call) -> None:
    def script(probe: Probe) -> Iterator[Call]:
        def parts() -> dict[str, str]:
            return {
                name: fingerprint([each], {}) for name, each in attributes_of(probe.run.adapter.api).items()
            }

        yield start
        before = parts()
        yield PAUSE
        prober.restless = {name for name, text in parts().items() if before.get(name) != text}

    prober.play(script)


def unsteady_among(machine: Machine, prober: Prober) -> dict[str, str]:
    """For each operation that ended otherwise under some change, why it is left out."""
    found: dict[str, str] = {}
    enough = prober.work + machine.work // 2
    for seed, calls in enumerate(islice(_walks(machine), _WALKS), 1):
        if prober.work > enough:
            break
        usual = [each.outcome for each in prober.outcomes(calls)]
        for weather in (Weather(seed), Weather(has_calendar=True), Weather(leaps=True), Weather(pauses=True)):
            if weather.leaps and machine.interface.uses_threads and not prober.has_time_passed:
                continue
            seen = [each.outcome for each in prober.outcomes(calls, weather)]
            # What follows the first difference may differ only because of it.
            differing = (
                call for call, first, second in zip(calls, usual, seen, strict=False) if first != second
            )
            if call := next(differing, None):
                found.setdefault(call.operation, _why_unsteady(weather))
    return found


def stands_still(machine: Machine, prober: Prober) -> bool:
    """Whether it depends on a clock that, under threads, never moves while it is searched."""
    if not machine.interface.uses_threads or prober.has_time_passed:
        return False
    return any(
        [each.outcome for each in prober.outcomes(calls, Weather(leaps=True))]
        != [each.outcome for each in prober.outcomes(calls)]
        for calls in islice(_walks(machine), _WALKS // 3)
    )


def _why_unsteady(weather: Weather) -> str:
    if weather.pauses:
        return "changes by itself as time passes"
    return (
        "depends on the clock"
        if weather.leaps or weather.has_calendar
        else "depends on chance, on the time of day, or on its caller's identity"
    )
