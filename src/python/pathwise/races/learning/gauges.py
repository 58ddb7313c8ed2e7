"""Finds the attributes that are set only while a call is under way, such as `active`, and what depends on them.

A class that has one means to tell overlapping calls from calls that come one at a time, so that is no race.
"""

import copy
import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from pathwise.races.learning.machine import Machine, calls_of
from pathwise.races.learning.probing import BLOCKED, Call, Probe, Prober, Unfit
from pathwise.races.learning.states import attributes_of, fingerprint
from pathwise.solver.infer.sources import plain_function

_TOOL = 3
_CROWDS = (1, 100)
"""So many calls are taken to be under way: below any limit that a small object has, and above it."""
_MAX_RAISERS = 4
_KINDS = (bool, int, list, set, dict, deque)

Attributes = dict[str, Any]


class Refusal(NamedTuple):
    """How a call may end, with no effect, while others are under way."""

    call: Call
    outcome: str
    is_raised: bool


@dataclass
class _Trial:
    outcome: str
    error: BaseException | None
    before: dict[str, str]
    after: dict[str, str]
    values: Attributes


@contextmanager
def _at_each_line(cls: type, look: Callable[[], None]) -> Iterator[None]:
    monitoring = sys.monitoring
    codes = [
        found.__code__
        for base in cls.__mro__
        for each in vars(base).values()
        if (found := plain_function(each))
    ]
    monitoring.use_tool_id(_TOOL, "pathwise.gauges")
    monitoring.register_callback(_TOOL, monitoring.events.LINE, lambda _code, _line: look())
    try:
        for code in codes:
            monitoring.set_local_events(_TOOL, code, monitoring.events.LINE)
        yield
    finally:
        for code in codes:
            monitoring.set_local_events(_TOOL, code, 0)
        monitoring.free_tool_id(_TOOL)


def _unset_in(api: object) -> set[str]:
    return {name for name, value in attributes_of(api).items() if type(value) in _KINDS and not value}


def _prints(api: object) -> dict[str, str]:
    return {name: fingerprint([value], {}) for name, value in attributes_of(api).items()}


class Gauges:
    """It puts a gauge back to what it was in the middle of a call, and sees what each call then does."""

    def __init__(self, machine: Machine, prober: Prober, cls: type) -> None:
        self._interface, self._prober, self._cls = machine.interface, prober, cls
        self._start = list(machine.starts)[-1]
        self._calls = [
            call
            for each in self._interface.operations
            if not each.is_release
            for call in calls_of(self._interface, each)
        ]
        self._names: set[str] = set()
        self._states = machine.states
        self.refusals: list[Refusal] = []
        self.records: Attributes = {}
        """The attributes that keep what a gauge showed, as `peak` does, each with a value that overlap gives it."""

    def _play(self, first: Call, second: Call, change: Callable[[Attributes], Attributes]) -> _Trial | None:
        """Between the calls, attributes are set. `change` gives them, from those that the first had set for a while."""
        trials: list[_Trial] = []

        def script(probe: Probe) -> Iterator[Call]:
            yield self._start
            api = probe.run.adapter.api
            unset, raised = _unset_in(api), Attributes()

            def look() -> None:
                now = attributes_of(api)
                raised.update(
                    {
                        name: copy.copy(now[name])
                        for name in unset
                        if type(now.get(name)) in _KINDS and now[name]
                    }
                )

            with _at_each_line(self._cls, look):
                yield first
            if probe.outcome == BLOCKED:
                return
            for name, value in change(
                {name: raised[name] for name in sorted(_unset_in(api) & set(raised))}
            ).items():
                object.__setattr__(api, name, value)
            before = _prints(api)
            yield second
            trials.append(_Trial(probe.outcome, probe.error, before, _prints(api), attributes_of(api)))

        with suppress(Unfit):
            self._prober.play(script)
        return next(iter(trials), None)

    def _crowded(self, crowd: int, raised: Attributes) -> Attributes:
        return {
            name: crowd if type(value) is int else value
            for name, value in raised.items()
            if name in self._names
        }

    def _find_raisers(self) -> list[Call]:
        found: dict[tuple[object, ...], Call] = {}
        for call in self._calls:

            def note(raised: Attributes, call: Call = call) -> Attributes:
                self._names |= set(raised)
                found.update({(*raised, call.args): call} if raised else {})
                return {}

            self._play(call, call, note)
        for state in self._states if found else ():
            self._names &= _unset_in(self._prober.outcomes(state.history)[-1].run.adapter.api)
        return list(found.values())[:_MAX_RAISERS] if self._names else []

    def _compare(self, call: Call, usual: _Trial, crowded: _Trial) -> None:
        if crowded.outcome == BLOCKED or isinstance(crowded.error, AssertionError):
            return
        changed = {name for name, text in crowded.after.items() if text != crowded.before.get(name)}
        # What a call uses up, such as a shared buffer, is no gauge.
        if changed & self._names:
            return
        records = {name for name in changed if crowded.after[name] != usual.after.get(name)}
        self.records |= {
            name: crowded.values[name]
            for name in sorted(records)
            if type(crowded.values[name]) in (int, float)
        }
        has_effect = any(usual.before.get(name) != usual.after[name] for name in set(usual.after) - records)
        refusal = Refusal(call, crowded.outcome, crowded.error is not None)
        if (
            changed <= records
            and (has_effect or crowded.outcome != usual.outcome)
            and refusal not in self.refusals
        ):
            self.refusals.append(refusal)

    def find(self) -> None:
        for first in self._find_raisers():
            for call, crowd in product(self._calls, _CROWDS):
                usual = self._play(first, call, lambda _: {})
                if usual and (crowded := self._play(first, call, partial(self._crowded, crowd))):
                    self._compare(call, usual, crowded)

    def readers_of(self, records: Mapping[str, Any]) -> set[str]:
        def outcome(call: Call, values: Mapping[str, Any]) -> str | None:
            trial = self._play(call, call, lambda _: dict(values))
            return trial.outcome if trial else None

        return {each.operation for each in self._calls if outcome(each, {}) != outcome(each, records)}

    @property
    def names(self) -> str:
        return " and ".join(sorted(self._names))
