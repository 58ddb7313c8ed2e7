"""The record of one call, which the probes write to."""

import sys
from typing import Any, Literal

from pathwise.deadline import Stopped
from pathwise.probes.signals import FINISHED, RAISED
from pathwise.protocol import Raised, TraceEnd

_HELD = -1
_PLAIN = (bool, int, float, complex, str, bytes, list, tuple, dict, set, frozenset, range, type(None))

Failure = tuple[int, type[BaseException]]
"""The line of the function at which an exception arose, and its class."""


class Call(list[int]):
    """The signals of a call in order. It is a list so that reporting one is a single C call."""

    __slots__ = ("errors", "function", "halted", "leaving")

    function: int
    errors: dict[int, Failure] | None
    halted: tuple[int, type[BaseException]] | None
    """Set when the call was closed or stopped from outside: how many signals count, and why."""
    leaving: tuple[int, int, range] | None
    """For the last `with` whose body raised nothing: the count of signals then, its own signal, and its header's lines."""

    def after[T](self, value: T, signal: int) -> T:
        self.append(signal)
        return value

    def append_if(self, is_due: bool, signal: int) -> None:
        if is_due:
            self.append(signal)

    def report_truth[T](self, value: T, when_true: int, when_false: int) -> "T | _KnownTruth":
        """`and` and `or` will ask for the truth again, and the user's `__bool__` must run only once."""
        truth = bool(value)
        self.append(when_true if truth else when_false)
        return value if type(value) in _PLAIN else _KnownTruth(value, truth)

    @staticmethod
    def unwrap(value: object) -> object:
        return value.value if type(value) is _KnownTruth else value

    def report_plain_truth[T](self, value: T, when_true: int, when_false: int) -> T:
        """Python does not ask for this value's truth, so it is reported only where asking runs no code."""
        kind = type(value)
        asks = getattr(kind, "__bool__", None) or getattr(kind, "__len__", None)
        if asks is None or getattr(asks, "__objclass__", None) in _PLAIN:
            self.append(when_true if value else when_false)
        return value

    def current_error(self) -> Failure:
        error = sys.exception()
        assert error is not None
        traceback = error.__traceback__
        failure = (traceback and traceback.tb_lineno) or self.function, type(error)
        if self.halted is None and isinstance(error, GeneratorExit | Stopped):
            self.halted = len(self), type(error)
        return failure

    def hold_error(self) -> None:
        """Keeps the current exception for the next signal of one."""
        self.errors = {_HELD: self.current_error()} | (self.errors or {})

    def managed(self, signal: int, first_line: int, last_line: int) -> "_Managed":
        return _Managed(self, signal, range(first_line, last_line + 1))

    def pass_with(self, managed: "_Managed | Literal[False]", swallowed: int) -> None:
        if managed and managed.failure:
            self.fail(swallowed, managed.failure)

    def fail(self, signal: int, failure: Failure | None = None) -> None:
        if self.errors is None:
            self.errors = {}
        held = self.errors.pop(_HELD, None)
        failure = self.errors[signal] = held or failure or self.current_error()
        if self.leaving:
            count, exit_failed, header = self.leaving
            # It came from `__exit__`, and would otherwise be taken for the next statement's.
            if count == len(self) and failure[0] in header:
                self.errors[exit_failed] = failure
                self.append(exit_failed)
        self.append(signal)

    def ending(self) -> tuple[list[int], TraceEnd]:
        """A copy of the signals that count, and how the call ended."""
        if self.halted:
            return self[: self.halted[0]], "cut" if self.halted[1] is Stopped else "suspended"
        if self and self[-1] == FINISHED:
            return self[:-1], "raised" if len(self) > 1 and self[-2] == RAISED else "returned"
        return self[:], "suspended"

    def errors_by_name(self, names: list[str]) -> dict[str, Raised]:
        return {
            names[signal]: {"line": line, "name": kind.__name__}
            for signal, (line, kind) in (self.errors or {}).items()
            if signal != _HELD
        }


class _KnownTruth:
    __slots__ = ("truth", "value")

    def __init__(self, value: object, truth: bool) -> None:
        self.value, self.truth = value, truth

    def __bool__(self) -> bool:
        return self.truth


class _Managed:
    """Stands around the body of a `with`, and notes how it ends."""

    __slots__ = ("call", "failure", "header", "signal")

    def __init__(self, call: Call, signal: int, header: range) -> None:
        self.call, self.signal, self.header = call, signal, header
        self.failure: Failure | None = None

    def __enter__(self) -> "_Managed":
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if kind is None:
            self.call.leaving = len(self.call), self.signal, self.header
        else:
            self.failure = self.call.current_error()


def without_probes(names: Any) -> Any:
    """`locals()` as the source would have seen it."""
    if not isinstance(names, dict):
        return names
    return {name: value for name, value in names.items() if not str(name).startswith("@")}
