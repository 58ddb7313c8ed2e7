"""Runs one input against the probed source."""

import ast
import builtins
import inspect
import itertools
import opcode
import operator
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from time import monotonic
from types import CodeType
from typing import Any, Literal, NoReturn, cast

from pathwise import deadline, limits
from pathwise.folders import ROOT
from pathwise.probes.record import Call, without_probes
from pathwise.project import Project
from pathwise.solver import audit
from pathwise.solver.contract import Breach, Terms
from pathwise.solver.effort import Effort, Work
from pathwise.solver.errors import own_bug
from pathwise.solver.focal import FocalFunction, Input
from pathwise.solver.frameworks.entry import Entry
from pathwise.solver.frameworks.script_run import OutOfInput
from pathwise.solver.hermetic.isolator import Isolator
from pathwise.solver.hermetic.needs import Needs
from pathwise.solver.infer.sources import tree_of
from pathwise.solver.search.behaviour import Seen
from pathwise.solver.search.comparisons import Comparison, Sites
from pathwise.solver.search.delivery import Delivery, deliver
from pathwise.solver.search.float_traps import check_result
from pathwise.solver.search.instrument import Instrumenter
from pathwise.solver.shapes.base import OMITTED, Node, build
from pathwise.solver.side_effects import FOLDER, SideEffectGuard, folder_contents
from pathwise.solver.state import message_of
from pathwise.streams import Output

FIRST_CALLS = 20
"""So many calls of a run are enough to tell which way it went."""
USUAL_STEPS = 3000
_SECONDS_PER_INPUT = 0.25
_SECONDS_PER_STEP = 20e-6
"""A long run gets this much more time, so that it is the count that ends it."""
_TURNS_PER_STEP = 20
"""A turn of a comprehension is far quicker than one of a loop with probes."""
_STEPS_FOR_A_CONDITION = 100_000
_STUCK_BEFORE_TRUSTING = 2
_MAX_COMPARISONS = 400
_MAX_OBSTACLE_LENGTH = 200
_RERAISE_WINDOW = 5
"""An exception was raised on purpose if a `raise` is among this many last signals of a call."""
_RAISE = opcode.opmap["RAISE_VARARGS"]

Ending = Literal["returned", "raised", "crashed", "invalid", "endless"]
"""`raised` is on purpose and `crashed` is not. An `invalid` input could not be set up, or is not assumed."""


@dataclass(slots=True)
class Outcome:
    ending: Ending = "invalid"
    calls: list[Call] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    run: str = ""
    """The watched signals of all the calls in their order, a character each."""
    steps: int = 0
    work: float = 0
    error: tuple[type[BaseException], int, Any] | None = None
    """The exception's class, its last line in the source, and its first argument."""
    frames: list[tuple[CodeType, int]] = field(default_factory=list)
    """The code and the line of each call that was under way at the exception or the cut, the outermost first."""
    instruction: int = 0
    """Where the innermost of them stood, in bytes of its code."""
    is_own_raise: bool = False
    """A `raise` or an `assert` of the user's made the exception."""
    failed_assert: bool = False
    is_mocked: bool = False
    cut_by: Literal["steps", "depth", "clock"] | None = None
    obstacle: str | None = None
    """What kept an invalid input from the function."""
    unmet: Breach | None = None
    broken: Breach | None = None
    """The assumption that it did not meet, and the promise that the call did not keep."""
    delivery: Delivery = field(default_factory=Delivery)
    follow_ups: int = 0
    guard: SideEffectGuard = field(default_factory=SideEffectGuard)
    needs: Needs | None = None
    seen: Any = None
    """What the executor's `look` made of the run."""

    @property
    def is_suspect(self) -> bool:
        return self.ending == "crashed" or (self.ending == "raised" and self.failed_assert)

    @property
    def is_clean(self) -> bool:
        return self.ending in ("returned", "raised") and not self.is_suspect


class _OutOfSteps(deadline.Stopped):
    pass


class _NotAssumed(BaseException):
    pass


def _out_of_steps() -> NoReturn:
    raise _OutOfSteps


@cache
def _lines_of_asserts(path: str) -> frozenset[int]:
    asserts = (node for node in ast.walk(tree_of(path)) if isinstance(node, ast.Assert))
    return frozenset(line for node in asserts for line in range(node.lineno, (node.end_lineno or 0) + 1))


class Executor:
    isolator: Isolator
    focal: FocalFunction
    terms: Terms
    effort: Effort
    """These are set once the files have been imported."""
    step: Callable[[], None]
    _allowed: list[Iterator[None]]

    def __init__(self, project: Project, sites: Sites, output: Output) -> None:
        self.project = project
        self.sites = sites
        self.output = output
        self.probes = Instrumenter(project.source, sites)
        self.steps = USUAL_STEPS
        """How many turns of loops and calls an input may take. Counting keeps the search repeatable."""
        self.inputs = 0
        """How many inputs the search has tried. Shrinking one, or trying it on a mutant, does not count."""
        self.own_bug: str | None = None
        """The first error of the solver's own that cost an input or a test."""
        self.look: Callable[[Seen], Any] | None = None
        """Takes what it needs of each run's objects, before they change again."""
        self.counterpart: Callable[[Any], Any] = lambda real: real
        self.resets: list[Callable[[], object]] = []
        self.has_probes = True
        """A mutant's code has none."""
        self._calls: list[Call] = []
        self._exhausted: Iterator[None] = iter(_out_of_steps, None)
        self._hooks = vars(builtins)
        self._hooks.update(sites.hooks(), **{"@without_probes": without_probes})
        self.allow_steps(None)
        self._call_class = Call
        self._run: list[str] = []
        self._stuck = 0
        self._awaited: int | None = None
        """The line of the function whose first call the terms are about, until that call begins."""
        self._outcome = Outcome()
        self._remembered: dict[str, Any] | None = None
        self._given: list[Any] = []

    @property
    def module_names(self) -> dict[str, Any]:
        return vars(sys.modules[self.project.module])

    def note_error(self, error: BaseException) -> None:
        self.own_bug = self.own_bug or own_bug(error)

    def watch(self, signals: set[int]) -> None:
        """From now on, notes these signals in the order in which they come across calls. It is slower."""
        note = self._run.append

        class WatchedCall(Call):
            __slots__ = ()

            def append(self, signal: int) -> None:
                list.append(self, signal)
                if signal in signals:
                    note(chr(signal))

        self._call_class = WatchedCall

    def _enter(self, function: int) -> Call:
        self.step()
        if function == self._awaited:
            self._admit(sys._getframe(1).f_locals)
        call = self._call_class()
        call.function, call.errors, call.halted, call.leaving = function, None, None, None
        self._calls.append(call)
        return call

    def _admit(self, arguments: Any) -> None:
        """The frame has each argument by its name, whatever decorators and defaults have made of the call."""
        self._awaited = None
        with self._aside():
            self._outcome.unmet = self.terms.unmet_assumption(arguments)
            if self._outcome.unmet:
                raise _NotAssumed
            self._remembered = self.terms.remember(arguments) if self.terms.promises else None

    @contextmanager
    def _aside(self) -> Iterator[None]:
        """What a condition calls is no part of the run."""
        before = self._calls, self._allowed, self.step, self._hooks["@turn"]
        self.allow_steps(_STEPS_FOR_A_CONDITION)
        try:
            yield
        except _OutOfSteps:
            raise _NotAssumed from None
        finally:
            self._calls, self._allowed, self.step, self._hooks["@turn"] = before
            self._hooks["@step"] = self.step

    def allow_steps(self, steps: int | None) -> None:
        self._calls = []
        self._allowed = [
            itertools.repeat(None) if steps is None else itertools.repeat(None, min(steps * each, 2**31 - 1))
            for each in (1, _TURNS_PER_STEP)
        ]
        self.step, turn = (itertools.chain(each, self._exhausted).__next__ for each in self._allowed)
        self._hooks.update({"@enter": self._enter, "@step": self.step, "@turn": turn})

    def _invoke(self, value: Node, outcome: Outcome) -> Any:
        environment, receiver, arguments, follow_ups, actions = value.parts
        focal, guard = self.focal, outcome.guard
        self.isolator.prepare(guard)
        for part in environment.parts:
            if part is not OMITTED:
                build(part, guard)
        subject = guard.subject = focal.owner if receiver is None else build(receiver, guard)
        positional, keywords = build(arguments, guard)
        self._given = [None if receiver is None else subject, *positional, *keywords.values()]
        outcome.ending = "returned"
        self._calls = outcome.calls
        self._run.clear()
        self.output.clear()
        self._awaited = focal.line if self.terms.assumptions or self.terms.promises else None
        match focal.access:
            case _ if isinstance(arguments.shape, Entry):
                result = arguments.shape.call(keywords, guard)
            case "constructor":
                result = subject(*positional, **keywords)
            case "getter":
                result = getattr(subject, focal.name)
            case "setter" | "deleter":
                result = (setattr if positional else delattr)(subject, focal.name, *positional)
            case _:
                function = getattr(subject, focal.name)
                function = getattr(function, focal.unwrap) if focal.unwrap else function
                result = function(*positional, **keywords)
        for name, later in zip(focal.follow_ups, follow_ups.parts, strict=True):
            if not (
                inspect.isfunction(result) and result.__code__.co_name == name if name else callable(result)
            ):
                break
            positional, keywords = build(later, guard)
            outcome.follow_ups += 1
            result = result(*positional, **keywords)
        result = deliver(result, actions.parts if actions else (), outcome.delivery, guard)
        check_result(guard, result)
        if self._remembered is not None:
            with self._aside():
                outcome.broken = self.terms.broken_promise(self._remembered, result)
        return result if outcome.delivery.returned is None else (result, outcome.delivery.returned)

    def _classify(self, error: BaseException, outcome: Outcome) -> None:
        traceback, is_raise = error.__traceback__, False
        while traceback:
            code = traceback.tb_frame.f_code
            if outcome.frames or code.co_filename.startswith(ROOT):
                outcome.frames.append((code, traceback.tb_lineno))
                outcome.instruction = traceback.tb_lasti
            is_raise = code.co_filename.startswith(ROOT) and code.co_code[traceback.tb_lasti] == _RAISE
            traceback = traceback.tb_next
        if isinstance(error, _NotAssumed | OutOfInput) or outcome.unmet:
            outcome.ending = "invalid"
        elif isinstance(error, deadline.Stopped | RecursionError | MemoryError):
            outcome.ending = "endless"
            outcome.cut_by = (
                "steps"
                if type(error) is _OutOfSteps
                else "depth"
                if type(error) is RecursionError
                else "clock"
            )
        elif isinstance(error, ModuleNotFoundError) and error.name in outcome.guard.missing_modules:
            outcome.guard.meet_limit(f"imports {error.name}, which is not installed here")
        elif reason := limits.limit_behind(error):
            outcome.guard.meet_limit(reason)
        elif (
            outcome.ending == "invalid"
            or not isinstance(error, Exception | SystemExit)
            or (self.has_probes and not outcome.calls)
        ):
            outcome.ending = "invalid"
            message = error.args[0] if error.args and type(error.args[0]) is str else ""
            outcome.obstacle = f"{type(error).__name__}: {message}"[:_MAX_OBSTACLE_LENGTH]
        else:
            lines = [line for code, line in outcome.frames if code.co_filename == self.project.source]
            outcome.error = type(error), lines[-1] if lines else 0, error.args[0] if error.args else None
            outcome.is_own_raise = is_raise and error is not outcome.delivery.thrown
            if outcome.is_own_raise and type(error) is AssertionError:
                outcome.failed_assert = outcome.frames[-1][1] in _lines_of_asserts(code.co_filename)
            reraises = self.probes.table.reraises
            on_purpose = (
                is_raise
                # A `Stub` raises its failures from `respond`.
                or code.co_name == "respond"
                or error is outcome.delivery.thrown
                or isinstance(error, SystemExit)
                or any(not reraises.isdisjoint(call[-_RERAISE_WINDOW:]) for call in outcome.calls)
            )
            outcome.ending = "raised" if on_purpose else "crashed"

    def _look_at(self, outcome: Outcome, result: Any, error: BaseException | None) -> None:
        if not self.look or outcome.ending in ("invalid", "endless"):
            return
        guard, printed = outcome.guard, self.output.text()
        try:
            with self._aside():
                with audit.observing(None):
                    files = folder_contents(FOLDER) if guard.touched_files else {}
                files |= {f"mode of {name}": f"{mode:#o}".encode() for name, mode in guard.modes.items()}
                given = [*self._given, *(read() for read in guard.variables_in_view)]
                message = message_of(error) if error and outcome.is_own_raise else None
                outcome.seen = self.look(
                    Seen(
                        result,
                        outcome.delivery.way,
                        error,
                        message,
                        given,
                        printed,
                        files,
                        guard.calls_of_doubles,
                    )
                )
        except BaseException as obstacle:
            # Even to read an object can run the user's code.
            outcome.ending = "invalid"
            if not isinstance(obstacle, _NotAssumed):
                self.note_error(obstacle)

    def _run_once(self, value: Node, steps: int) -> Outcome:
        outcome = self._outcome = Outcome(guard=SideEffectGuard(counterpart=self.counterpart))
        outcome.is_mocked = cast(Input, value.shape).is_mocked
        log, result, error = self.sites.log, None, None
        log.clear()
        self._remembered, self._awaited = None, None
        self.allow_steps(steps)
        with outcome.guard:
            deadline.clock.expires = monotonic() + _SECONDS_PER_INPUT + steps * _SECONDS_PER_STEP
            try:
                try:
                    result = self._invoke(value, outcome)
                except BaseException as raised:
                    error = raised
                    self._classify(raised, outcome)
                outcome.comparisons, compared = log[:_MAX_COMPARISONS], len(log)
                self._awaited = None
                self._look_at(outcome, result, error)
            finally:
                deadline.clock.expires, error = deadline.NEVER, None
        steps_left, turns_left = map(operator.length_hint, self._allowed)
        outcome.steps, outcome.run = steps - steps_left, "".join(self._run)
        # The user's `__eq__` may yet be called on an operand, which is no part of this run.
        self.allow_steps(None)
        turns = min(steps * _TURNS_PER_STEP, 2**31 - 1) - turns_left
        work = Work.RUN + outcome.steps * Work.STEP + compared * Work.COMPARISON + turns * Work.TURN
        work += len(outcome.guard.objects) * Work.OBJECT + outcome.guard.touched_files * Work.FILES
        outcome.work = Work.STUCK if outcome.cut_by == "clock" else work
        return outcome

    def reset(self) -> None:
        for reset in self.resets:
            reset()

    def run(self, value: Node, steps: int | None = None, goes_on: bool = False) -> Outcome:
        """With `goes_on`, it meets what the run before it left behind."""
        if not goes_on:
            self.reset()
        outcome = self._run_once(value, steps or self.steps)
        if outcome.cut_by == "clock" and self._stuck < _STUCK_BEFORE_TRUSTING and not goes_on:
            # A busy machine can stall for that long, which must not change the search.
            outcome = self._run_once(value, steps or self.steps)
            self._stuck += outcome.cut_by == "clock"
        self.effort.spend(outcome.work)
        if self.isolator.adapt(outcome.guard):
            return self.run(value, steps, goes_on)
        if outcome.guard.refusal and outcome.ending != "endless":
            outcome.ending, outcome.obstacle = "invalid", None
        return outcome

    def run_with_needs(self, value: Node) -> Outcome:
        """As `run`, with all that its test must isolate."""
        with self.isolator.recording_needs() as needs:
            outcome = self.run(value)
        needs.guard, outcome.needs = outcome.guard, needs
        return outcome
