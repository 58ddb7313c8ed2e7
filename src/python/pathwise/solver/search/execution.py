"""Runs one input against the probed source."""

import ast
import asyncio
import builtins
import inspect
import itertools
import opcode
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field
from functools import cache
from time import monotonic
from types import AsyncGeneratorType, CoroutineType, GeneratorType
from typing import Any, Literal, NoReturn

from pathwise import deadline, limits
from pathwise.folders import ROOT
from pathwise.probes.record import Call, without_probes
from pathwise.probes.signals import SignalTable
from pathwise.probes.statements import add_probes
from pathwise.project import Project
from pathwise.solver.errors import own_bug
from pathwise.solver.focal import FocalFunction
from pathwise.solver.hermetic.isolator import Isolator
from pathwise.solver.hermetic.needs import Needs
from pathwise.solver.infer.sources import tree_of
from pathwise.solver.search.comparisons import Comparison, LogComparisons, Sites
from pathwise.solver.shapes.base import OMITTED, Node, build
from pathwise.solver.side_effects import SideEffectGuard

MAX_YIELDS = 40
"""A generator that gives more than this is taken to be endless."""

FIRST_CALLS = 20
"""So many calls of a run are enough to tell which way it went."""

_SECONDS_PER_INPUT = 0.25
_USUAL_STEPS = 3000
_MAX_COMPARISONS = 400
_MAX_OBSTACLE_LENGTH = 200
_RERAISE_WINDOW = 5
"""An exception was raised on purpose if a `raise` is among this many last signals of a call."""
_RAISE = opcode.opmap["RAISE_VARARGS"]

Ending = Literal["returned", "raised", "crashed", "invalid", "endless"]
"""`raised` is on purpose and `crashed` is not. An `invalid` input could not be set up or written down."""

Delivery = Literal["value", "coroutine", "generator", "endless generator", "async generator", "context"]


@dataclass(slots=True)
class Outcome:
    ending: Ending = "invalid"
    calls: list[Call] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    run: str = ""
    """The watched signals of all the calls in their order, a character each."""
    error: tuple[type[BaseException], int, Any] | None = None
    """The exception's class, its last line in the source, and its first argument."""
    failed_assert: bool = False
    """It was `raised` by an `assert` of the user's."""
    obstacle: str | None = None
    """What kept an invalid input from the function."""
    delivery: Delivery = "value"
    follow_ups: int = 0
    guard: SideEffectGuard = field(default_factory=SideEffectGuard)
    needs: Needs | None = None

    @property
    def is_suspect(self) -> bool:
        return self.ending == "crashed" or (self.ending == "raised" and self.failed_assert)


def _out_of_steps() -> NoReturn:
    raise deadline.Stopped


@cache
def _lines_of_asserts(path: str) -> frozenset[int]:
    asserts = (node for node in ast.walk(tree_of(path)) if isinstance(node, ast.Assert))
    return frozenset(line for node in asserts for line in range(node.lineno, (node.end_lineno or 0) + 1))


async def _drain(items: AsyncIterator[Any]) -> None:
    count = 0
    async for _ in items:
        count += 1
        if count > MAX_YIELDS:
            _out_of_steps()


class Executor:
    isolator: Isolator
    focal: FocalFunction
    """These two are set once the files have been imported."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.sites = Sites()
        self.table = SignalTable([])
        self.steps = _USUAL_STEPS
        """How many turns of loops and calls an input may take. Counting keeps the search repeatable."""
        self.count = 0
        self.own_bug: str | None = None
        """The first error of the solver's own that cost an input or a test."""
        self._calls: list[Call] = []
        self._exhausted: Iterator[None] = iter(_out_of_steps, None)
        self._hooks = vars(builtins)
        self._hooks.update(self.sites.hooks(), **{"@enter": self._enter, "@without_probes": without_probes})
        self._allow_steps(None)
        self._call_class = Call
        self._run: list[str] = []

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

    def rewrite(self, tree: ast.Module, path: str) -> None:
        if path == self.project.source:
            self.table = add_probes(tree, self.project.text, self.sites)
        LogComparisons(self.sites).visit(tree)

    def _enter(self, function: int) -> Call:
        self._step()
        call = self._call_class()
        call.function, call.errors, call.halted, call.leaving = function, None, None, None
        self._calls.append(call)
        return call

    def _before_call(self, subject: Any, positional: list[Any], keywords: dict[str, Any]) -> None:
        """Lets a subclass see the objects that the call is given."""

    def _allow_steps(self, steps: int | None) -> None:
        self._calls = []
        allowed = itertools.repeat(None) if steps is None else itertools.repeat(None, steps)
        self._step = self._hooks["@step"] = itertools.chain(allowed, self._exhausted).__next__

    def _invoke(self, value: Node, outcome: Outcome) -> None:
        environment, receiver, arguments, follow_ups = value.parts
        focal, guard = self.focal, outcome.guard
        self.isolator.prepare(guard)
        for part in environment.parts:
            if part is not OMITTED:
                build(part, guard)
        subject = focal.owner if receiver is None else build(receiver, guard)
        positional, keywords = build(arguments, guard)
        self._before_call(subject, positional, keywords)

        outcome.ending = "returned"
        self._calls = outcome.calls
        self._run.clear()
        match focal.access:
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
            if not inspect.isfunction(result) or result.__code__.co_name != name:
                break
            positional, keywords = build(later, guard)
            outcome.follow_ups += 1
            result = result(*positional, **keywords)
        self._finish(result, outcome)

    def _finish(self, result: Any, outcome: Outcome) -> None:
        """Runs the generator, coroutine or context manager that a call returned."""
        kind = type(result)
        if kind is GeneratorType:
            outcome.delivery = "generator"
            if sum(1 for _ in itertools.islice(result, MAX_YIELDS + 1)) > MAX_YIELDS:
                outcome.delivery = "endless generator"
                result.close()
        elif kind is CoroutineType:
            outcome.delivery = "coroutine"
            asyncio.run(result)
        elif kind is AsyncGeneratorType:
            outcome.delivery = "async generator"
            asyncio.run(_drain(result))
        elif kind.__name__ == "_GeneratorContextManager":
            outcome.delivery = "context"
            with result:
                pass

    def _classify(self, error: BaseException, outcome: Outcome) -> None:
        if isinstance(error, deadline.Stopped | RecursionError | MemoryError):
            outcome.ending = "endless"
        elif isinstance(error, ModuleNotFoundError) and error.name in outcome.guard.missing_modules:
            outcome.guard.meet_limit(f"imports {error.name}, which is not installed here")
        elif reason := limits.limit_behind(error):
            outcome.guard.meet_limit(reason)
        elif (
            outcome.ending == "invalid" or not isinstance(error, Exception | SystemExit) or not outcome.calls
        ):
            outcome.ending = "invalid"
            message = error.args[0] if error.args and type(error.args[0]) is str else ""
            outcome.obstacle = f"{type(error).__name__}: {message}"[:_MAX_OBSTACLE_LENGTH]
        else:
            line, on_purpose = 0, False
            traceback = error.__traceback__
            while traceback:
                code = traceback.tb_frame.f_code
                line = traceback.tb_lineno if code.co_filename == self.project.source else line
                is_raise = code.co_filename.startswith(ROOT) and code.co_code[traceback.tb_lasti] == _RAISE
                # A `Stub` raises its failures from `respond`.
                on_purpose = is_raise or code.co_name == "respond"
                if is_raise and type(error) is AssertionError and not traceback.tb_next:
                    outcome.failed_assert = traceback.tb_lineno in _lines_of_asserts(code.co_filename)
                traceback = traceback.tb_next
            on_purpose |= not self.table.reraises.isdisjoint(
                signal for call in outcome.calls for signal in call[-_RERAISE_WINDOW:]
            )
            outcome.ending = "raised" if on_purpose or isinstance(error, SystemExit) else "crashed"
            outcome.error = type(error), line, error.args[0] if error.args else None

    def run(self, value: Node) -> Outcome:
        self.count += 1
        outcome = Outcome()
        log = self.sites.log
        log.clear()
        self._allow_steps(self.steps)
        with outcome.guard:
            deadline.clock.expires = monotonic() + _SECONDS_PER_INPUT
            try:
                self._invoke(value, outcome)
            except BaseException as error:
                self._classify(error, outcome)
            finally:
                deadline.clock.expires = deadline.NEVER
        # The user's `__eq__` may yet be called on an operand, which is no part of this run.
        self._allow_steps(None)
        if self.isolator.adapt(outcome.guard):
            return self.run(value)
        if outcome.guard.refusal and outcome.ending != "endless":
            outcome.ending, outcome.obstacle = "invalid", None
        outcome.comparisons = log[:_MAX_COMPARISONS]
        outcome.run = "".join(self._run)
        return outcome

    def run_with_needs(self, value: Node) -> Outcome:
        """As `run`, with all that its test must isolate."""
        with self.isolator.recording_needs() as needs:
            outcome = self.run(value)
        needs.guard, outcome.needs = outcome.guard, needs
        return outcome
