"""Records the calls that a test makes, with the values compared at each decision."""

import ast
import builtins
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from time import monotonic
from types import CodeType
from typing import Any

from pathwise.deadline import clock
from pathwise.probes.abridge import Loss, abridge
from pathwise.probes.record import Call, without_probes
from pathwise.probes.signals import FINISHED, SignalTable
from pathwise.probes.statements import add_probes, add_script_probes
from pathwise.project import Project
from pathwise.protocol import Calls, Trace, TraceEnd
from pathwise.runner.distinct_calls import DistinctCalls, Signals
from pathwise.runner.operands import OperandWatcher
from pathwise.runner.safe_repr import safe_repr
from pathwise.syntax import room_for_deep_trees

_MAX_RAW_SIGNALS = 2_500_000
"""For one call, and for the distinct calls of one function in one test, before repeated turns are dropped."""
_MAX_RAW_CALLS = 100_000
_MAX_SIGNALS = 20_000
"""For one call, after repeated turns are dropped."""
_MAX_TRACES = 5000
_MAX_SIGNALS_IN_ALL = 200_000
"""For one function in one test."""
_EXACT_START = 2000
"""If abridging a call loses something, so many of its first signals are also kept whole."""
_CALLS_WITH_VALUES = 20
_SIGNALS_WITH_VALUES = 20_000
_BATCH = 64


class _TracedCall(Call):
    __slots__ = ("latest", "overflow", "values", "watcher")

    watcher: OperandWatcher
    latest: dict[int, Any]
    values: dict[int, list[tuple[int, str]]] | None
    overflow: set[int] | None
    """The signals that came once the call was too long to keep."""

    note: Callable[..., Any] = dict[int, Any]().get
    """Gives back its second argument, at the speed of C."""

    def turn(self) -> None:
        if len(self) > _MAX_RAW_SIGNALS + _BATCH:
            self.overflow = {*(self.overflow or ()), *self[_MAX_RAW_SIGNALS:]}
            del self[_MAX_RAW_SIGNALS:]

    def outcome(self) -> tuple[Signals, TraceEnd, set[int]]:
        """The signals that count, how they end, and those that were left out for length."""
        signals, end = self.ending()
        if self.overflow is None and (end != "cut" or len(signals) <= _MAX_SIGNALS):
            return tuple(signals), end, set()
        return tuple(signals[:_MAX_SIGNALS]), "cut", {*signals, *(self.overflow or ())}


class _WatchedCall(_TracedCall):
    """One of a function's first calls, which keeps the values behind each signal as it first comes."""

    __slots__ = ()

    def note[T](self, index: int, value: T) -> T:
        self.latest[index] = value
        return value

    def append(self, signal: int) -> None:
        super().append(signal)
        operands = self.watcher.operands.get(signal)
        if operands and self.values is not None and signal not in self.values:
            self.values[signal] = [
                (each, _show(self.latest[each])) for each in operands if each in self.latest
            ]
        # Held any longer, the user's objects would be finalised later than without probes.
        if not operands:
            self.latest.clear()
        for each in self.watcher.last_uses.get(signal, ()):
            self.latest.pop(each, None)

    def turn(self) -> None:
        if len(self) > _SIGNALS_WITH_VALUES:
            self.__class__ = _TracedCall  # type: ignore[assignment]


def _show(value: object) -> str:
    try:
        return safe_repr(value)
    except Exception:
        # A class can redefine even `__dict__`, and an error here would fail the user's test.
        return "..."


class Tracer:
    def __init__(self, project: Project, spare_seconds: float) -> None:
        self.spare_seconds = spare_seconds
        """How far a test's time limit may be put off, for the time that goes into recording its calls."""
        self.watcher = OperandWatcher(project.text)
        self.table = SignalTable([])
        self.code: CodeType | None = None
        """None where the source cannot take probes, and must run as it is."""
        with suppress(SyntaxError, ValueError, RecursionError):
            self._compile(project)
        self.forget()
        vars(builtins).update({"@enter": self._enter, "@without_probes": without_probes})

    @room_for_deep_trees()
    def _compile(self, project: Project) -> None:
        self._tree = ast.parse(project.text, project.source)
        self.table = add_probes(self._tree, project.text, self.watcher)
        self.code = compile(self._tree, project.source, "exec", dont_inherit=True)

    @cached_property
    @room_for_deep_trees()
    def script_code(self) -> CodeType | None:
        if self.code:
            with suppress(SyntaxError, ValueError, RecursionError):
                add_script_probes(self._tree, self.table, self.watcher)
                return compile(self._tree, self.code.co_filename, "exec", dont_inherit=True)
        return None

    def forget(self) -> None:
        self.pending: list[_TracedCall] = []
        self.batch = _BATCH
        self.spare = self.spare_seconds
        self.counts: Counter[int] = Counter()
        self.distinct: defaultdict[int, DistinctCalls[_TracedCall]] = defaultdict(
            lambda: DistinctCalls(_MAX_RAW_CALLS, _MAX_RAW_SIGNALS)
        )
        self.unjudged: defaultdict[int, set[int]] = defaultdict(set)

    def _enter(self, function: int) -> _TracedCall:
        if len(self.pending) >= self.batch:
            self._settle_finished()
        call: _TracedCall
        if self.counts[function] < _CALLS_WITH_VALUES:
            self.counts[function] += 1
            call = _WatchedCall()
            call.watcher, call.latest, call.values = self.watcher, {}, {}
        else:
            call = _TracedCall()
            call.values = None
        call.function = function
        call.errors = call.halted = call.leaving = call.overflow = None
        self.pending.append(call)
        return call

    def _settle(self, call: _TracedCall) -> None:
        signals, end, left_out = call.outcome()
        self.distinct[call.function].add(signals, end, call)
        if left_out:
            self.unjudged[call.function] |= left_out

    def _settle_finished(self) -> None:
        """Any number of calls can then be made, since only the distinct ones take up memory."""
        start, running = monotonic(), []
        for call in self.pending:
            if call and call[-1] == FINISHED:
                self._settle(call)
            else:
                running.append(call)
        self.pending, self.batch = running, 2 * len(running) + _BATCH
        # The test gets this time back twice, since making the records took about as long as settling them.
        credit = min(2 * (monotonic() - start), self.spare)
        self.spare -= credit
        clock.expires += credit

    def report(self, on_progress: Callable[[], None]) -> Calls:
        """The test's distinct traces, and by function the signals of the calls that these leave out."""
        pending, self.pending = self.pending, []
        for call in pending:
            self._settle(call)
        traces = []
        for function, raw in list(self.distinct.items()):
            traces += self._traces_of(raw, self.unjudged[function], on_progress)
        names = self.table.names
        unjudged = {
            str(function): [names[signal] for signal in sorted(signals)]
            for function, signals in self.unjudged.items()
            if signals
        }
        return {"traces": traces, "unjudged": unjudged} if unjudged else {"traces": traces}

    def _traces_of(
        self, raw: DistinctCalls[_TracedCall], unjudged: set[int], on_progress: Callable[[], None]
    ) -> list[Trace]:
        kept = DistinctCalls[tuple[_TracedCall, Loss | None]](_MAX_TRACES, _MAX_SIGNALS_IN_ALL)
        starts = DistinctCalls[tuple[_TracedCall, Loss | None]](_CALLS_WITH_VALUES, _MAX_SIGNALS)
        for (signals, end), call in raw.calls.items():
            short, loss = abridge(list(signals), self.table.loops, _MAX_SIGNALS, on_progress)
            if len(short) > _MAX_SIGNALS:
                unjudged.update(signals)
                end = "cut"
            kept.add(tuple(short[:_MAX_SIGNALS]), end, (call, loss))
            if loss:
                starts.add(signals[:_EXACT_START], "cut", (call, None))
        unjudged |= raw.left_out | kept.left_out
        return [
            self._describe(call, signals, end, loss)
            for (signals, end), (call, loss) in [*kept.calls.items(), *starts.calls.items()]
        ]

    def _describe(self, call: _TracedCall, signals: Signals, end: TraceEnd, loss: Loss | None) -> Trace:
        names, texts = self.table.names, self.watcher.texts
        trace: Trace = {
            "function": call.function,
            "signals": [names[signal] for signal in signals],
            "end": end,
            "operands": {
                names[signal]: [(texts[index], shown) for index, shown in values]
                for signal, values in (call.values or {}).items()
                if values
            },
            "errors": call.errors_by_name(names),
        }
        return {**trace, "lost": loss} if loss else trace
