"""Keeps the steps of the focal function's calls, and of what those call in the same file."""

import builtins
import sys
from collections.abc import Callable
from functools import partial
from time import monotonic
from types import FrameType
from typing import Any

from pathwise.deadline import Stopped, clock
from pathwise.probes.abridge import abridge
from pathwise.probes.nodes import CALL
from pathwise.probes.record import Call, without_probes
from pathwise.project import Project
from pathwise.protocol import Recording, Step, StepEvent, Trace
from pathwise.stepping.hooks import with_hooks
from pathwise.stepping.values import show, show_error, variables_of
from pathwise.trees import SCRIPT_LINE

_MAX_STEPS = 2000
_SECONDS_FOR_SHOWING = 6
_MAX_SIGNALS = 20_000
_MAX_RAW_SIGNALS = 100_000


class _SteppedCall(Call):
    __slots__ = ("has_left", "line", "number", "result", "seen")

    number: int | None
    """Its place among the recorded calls of the focal function."""
    line: int
    result: str
    seen: int
    """How many signals it had at its last step."""
    has_left: bool


class _Turns:
    """Stands in for what a `for` goes through, and reports each return to the header."""

    def __init__(self, report: Callable[[FrameType], None], items: Any) -> None:
        self.report = report
        self.items = items
        self.has_begun = False

    def __iter__(self) -> "_Turns":
        self.items = iter(self.items)
        return self

    def __aiter__(self) -> "_Turns":
        self.items = aiter(self.items)
        return self

    def _turn(self, advance: Callable[[Any], Any]) -> Any:
        if self.has_begun:
            self.report(sys._getframe(2))
        self.has_begun = True
        return advance(self.items)

    def __next__(self) -> Any:
        return self._turn(next)

    def __anext__(self) -> Any:
        return self._turn(anext)


class Recorder:
    def __init__(self, project: Project, focal: int) -> None:
        self.source = project.source
        self.focal = focal
        self.code, self.table = with_hooks(project, as_script=focal == SCRIPT_LINE)
        self.is_on = False
        self.is_full = False
        self.seconds = 0.0
        """Spent on showing values, which does not count against the call's time limit."""
        self.calls: list[_SteppedCall] = []
        self.steps: list[Step] = []
        hooks = {
            "@enter": self._enter,
            "@without_probes": without_probes,
            "@at": lambda line: self._step(sys._getframe(1), line=line),
            "@turns": lambda items, line: _Turns(partial(self._step, line=line), items),
            "@returns": self._returns,
            "@yields": self._yields,
            "@leaves": self._leaves,
        }
        vars(builtins).update(hooks)

    def _enter(self, function: int) -> _SteppedCall:
        call = _SteppedCall()
        call.function, call.errors, call.halted, call.leaving = function, None, None, None
        call.number, call.line, call.result, call.seen, call.has_left = None, function, "None", 0, False
        return call

    def _quietly[T](self, describe: Callable[[Any], T], value: Any) -> T:
        """The user's `__repr__` may run here, which is no call that the test made."""
        self.is_on, start = False, monotonic()
        try:
            return describe(value)
        finally:
            spent = monotonic() - start
            self.seconds += spent
            clock.expires += spent
            self.is_on = True

    def _stack(self, frame: FrameType | None) -> list[tuple[str, _SteppedCall]]:
        """Innermost first, as far as the outermost call of the focal function."""
        stack = []
        while frame:
            if frame.f_code.co_filename == self.source and CALL in frame.f_locals:
                stack.append((frame.f_code.co_name, frame.f_locals[CALL]))
            frame = frame.f_back
        while stack and stack[-1][1].function != self.focal:
            stack.pop()
        return stack

    def _step(self, frame: FrameType, line: int, event: StepEvent | None = None) -> None:
        if not self.is_on or self.is_full or not (stack := self._stack(frame)):
            return
        if len(self.steps) >= _MAX_STEPS or self.seconds > _SECONDS_FOR_SHOWING:
            self.is_full = True
            return
        name, call = stack[0]
        owner = next(each for _, each in stack if each.function == self.focal)
        if owner.number is None:
            owner.number = len(self.calls)
            self.calls.append(owner)
        call.line, owner.seen = line, len(owner)
        self.steps.append(
            {
                "call": owner.number,
                "signals": owner.seen,
                "line": line,
                "function": name,
                "isFocal": call is owner,
                "depth": len(stack),
                "variables": self._quietly(variables_of, frame),
                "event": event,
            }
        )

    def _returns[T](self, value: T, line: int) -> T:
        if self.is_on and not self.is_full:
            call = sys._getframe(1).f_locals[CALL]
            call.result, call.line = self._quietly(show, value), line
        return value

    def _yields[T](self, value: T, line: int) -> T:
        if self.is_on and not self.is_full:
            self._step(sys._getframe(1), line, {"kind": "yields", "text": self._quietly(show, value)})
        return value

    def _leaves(self, is_raising: bool) -> None:
        frame = sys._getframe(1)
        call, error = frame.f_locals[CALL], sys.exception() if is_raising else None
        has_left, call.has_left = call.has_left, True
        if has_left or not self.is_on or isinstance(error, GeneratorExit | Stopped):
            return
        if error is None:
            self._step(frame, call.line, {"kind": "returns", "text": call.result})
        else:
            self._step(frame, call.line, {"kind": "raises", "text": self._quietly(show_error, error)})

    def _trace_of(self, call: _SteppedCall) -> Trace:
        """Repeated turns are dropped only after the last step, so that the steps' counts stay true."""
        signals, end = call.ending()
        if end == "cut" or len(signals) > _MAX_RAW_SIGNALS:
            end = "cut"
            del signals[call.seen + _MAX_STEPS :]
        signals[call.seen :], _ = abridge(signals[call.seen :], self.table.loops, _MAX_SIGNALS)
        names = self.table.names
        return {
            "function": call.function,
            "signals": [names[signal] for signal in signals[:_MAX_SIGNALS]],
            "end": end if len(signals) <= _MAX_SIGNALS else "cut",
            "operands": {},
            "errors": call.errors_by_name(names),
        }

    def recording(self) -> Recording:
        self.is_on = False
        return {"traces": [*map(self._trace_of, self.calls)], "steps": self.steps, "isCut": self.is_full}
