"""Marks what happens in one run, under tasks or threads. Exported tests hold a copy of this file."""

import os
import random
import traceback
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import CodeType, ModuleType
from typing import Any

from pathwise.races.results import describe, is_opaque

Answers = dict[str, tuple[Any, Exception | None]]
"""What each observer returned or raised."""


class Stuck(BaseException):
    """Not an `Exception`, so that the subject's handlers let it through."""


@dataclass
class Contract:
    """What the harness must know of the net."""

    subject: ModuleType
    observers: Collection[str] = ()
    refusals: Mapping[str, Collection[str]] = field(default_factory=dict)
    """The names of the exceptions that each operation may raise."""
    silent: Collection[str] = ()
    """The operations whose result counts as `ok`, whatever it is."""
    nullable: Collection[str] = ()
    """The operations and observers whose `None` counts as `None`, and not as `ok`."""
    blocking: Collection[str] = ()
    """The operations that can block."""
    untimed: Collection[str] = ()
    """Those that the net lets block until another call ends them. Their timeouts do not expire."""
    impatient: Collection[str] = ()
    """Those that the net lets give up at any time. Under threads, their timeouts can expire while others run."""
    makers: Collection[str] = ()
    """Those that make a resource."""
    has_set_up: bool = False
    test_files: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.test_files.add(Contract.__post_init__.__code__.co_filename)
        self.home = os.path.dirname(getattr(self.subject, "__file__", None) or "?/")

    def is_subject(self, code: CodeType) -> bool:
        return code.co_filename.startswith(self.home) and code.co_filename not in self.test_files

    def outcome_of(self, name: str, result: object) -> str:
        if name in self.silent:
            return "ok"
        return "None" if result is None and name in self.nullable else text_of(result)


def text_of(value: object) -> str:
    if value is None:
        return "ok"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(text_of, value))}]"
    return " ".join(str(value).split())[:2000]


class Recording:
    def __init__(self, adapter: Any, contract: Contract) -> None:
        self.adapter = adapter
        self.contract = contract
        contract.test_files.add(type(self).__init__.__code__.co_filename)
        self.is_learned = getattr(adapter, "is_learned", False)
        self.marks: list[str] = []
        self.outcomes: dict[int, str] = {}
        """Of each call so far: `blocked` until it ends."""
        self.observed: dict[str, str] = {}
        """What the observers gave when all was last idle, but for any that had to wait for a call."""
        self.returned: dict[str, list[object]] = {}
        """By operation, the objects that it has returned and that have no text of their own."""
        self.errors: dict[int, BaseException] = {}
        """By call, what it raised."""
        self.tick = 0
        self.seed = 0
        self.is_over = False
        self._is_made = not contract.has_set_up
        self._blocking: set[int] = set()
        """The calls under way that can block."""
        self._unfinished: set[int] = set()
        """The calls under way that may end by themselves, until they have polled for too long."""
        self._timers: dict[tuple[int, str], str] = {}
        self._progress = 0
        """How many marks there are, but for those of timers."""

    @contextmanager
    def _same_chance(self) -> Iterator[None]:
        """A learned net holds for one sequence of random numbers."""
        if not self.is_learned:
            yield
            return
        state = random.getstate()
        random.seed(self.seed)
        try:
            yield
        finally:
            random.setstate(state)

    def lane(self) -> str:
        """The number of the call whose code is running. A thread or a task that call 2 started is 2.1."""
        raise NotImplementedError

    def mark(self, text: str) -> None:
        if not self.is_over:
            self.marks.append(f"@{self.tick} {text}")
            self._progress += 1

    def _mark_timer(self, text: str) -> None:
        """A timer's mark does not count as progress, and of its repeats between two other marks only the last is kept."""
        if self.is_over:
            return
        if earlier := self._timers.get((self._progress, text)):
            del self.marks[-1 - self.marks[::-1].index(earlier)]
        self._timers[self._progress, text] = f"@{self.tick} {text}"
        self.marks.append(self._timers[self._progress, text])

    def _begin(self, event: int, name: str, needs: Mapping[int, str] | None) -> bool:
        """A call is skipped unless each that makes a resource for it has ended as it `needs`."""
        if needs and any(self.outcomes.get(call) != outcome for call, outcome in needs.items()):
            self.outcomes[event] = "skipped"
            self.mark(f"skip {event}")
            return False
        self.outcomes[event] = "blocked"
        self.mark(f"start {event} {name}")
        if name in self.contract.blocking:
            self._blocking.add(event)
        if name not in self.contract.untimed:
            self._unfinished.add(event)
        return True

    def _returned(self, name: str, result: object) -> str:
        self._is_made |= name == "set_up"
        if not self.is_learned or result is None or name in self.contract.silent:
            return self.contract.outcome_of(name, result)
        if not is_opaque(result):
            return text_of(describe(result))
        earlier = self.returned.setdefault(name, [])
        if any(each is result for each in earlier):
            return f"the same {type(result).__name__}"
        earlier.append(result)
        return f"a new {type(result).__name__}"

    def _raised(self, event: int, name: str, error: BaseException) -> str:
        self.errors[event] = error
        if isinstance(error, NotImplementedError) and not (self.is_learned or self._is_from_subject(error)):
            self.mark(f"unoffered {event} {text_of(error)}")
        return self._classify(name, error)

    def _end(self, event: int, outcome: str) -> None:
        self.outcomes[event] = outcome
        self._unfinished.discard(event)
        self._blocking.discard(event)
        self.mark(f"end {event} {outcome}")

    def _readers(self) -> list[str]:
        names = [*self.contract.observers, *(["invariant"] if hasattr(self.adapter, "invariant") else [])]
        return names if self._is_made else []

    def _mark_idle(self, answers: Answers) -> None:
        self.mark("idle")
        self.observed.clear()
        for name, (result, raised) in answers.items():
            if name in self.contract.observers:
                seen = describe(result) if self.is_learned else result
                self.observed[name] = (
                    self._classify(name, raised) if raised else self.contract.outcome_of(name, seen)
                )
                self.mark(f"look {name} {self.observed[name]}")
            elif raised:
                outcome = self._classify(name, raised)
                if self.is_learned and not isinstance(raised, AssertionError):
                    self.fail(name, raised)
                self.mark(f"broken {outcome}")
            elif result is False:
                self.mark("broken invariant() returned False")

    def _is_from_subject(self, error: BaseException) -> bool:
        """A method that one of its classes inherits counts as its own."""
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        owners = {type(frame.f_locals.get("self")).__module__ for frame in frames}
        return self.contract.subject.__name__ in owners or any(
            self.contract.is_subject(frame.f_code) for frame in frames
        )

    def _classify(self, name: str, error: BaseException) -> str:
        """The outcome that an exception stands for. One that only the adapter can have caused is no outcome."""
        try:
            if hasattr(self.adapter, "classify") and (outcome := self.adapter.classify(error)) is not None:
                return text_of(outcome)
        except Exception as mistake:
            self.fail("classify", mistake)
        for kind in type(error).__mro__:
            if kind.__name__ in self.contract.refusals.get(name, ()):
                return kind.__name__
        if not self._is_from_subject(error):
            if isinstance(error, AssertionError):
                self.mark(
                    f"broken {text_of(str(error) or traceback.extract_tb(error.__traceback__)[-1].line)}"
                )
            elif not self.is_learned:
                self.fail(name, error)
        return type(error).__name__

    def fail(self, name: str, error: BaseException) -> None:
        """Marks a mistake of the test's or the adapter's own."""
        frames = [
            each
            for each in traceback.extract_tb(error.__traceback__)
            if each.filename in self.contract.test_files
        ]
        where = f" on line {frames[-1].lineno}" if frames else ""
        self.mark(f"error {name} raised {type(error).__name__}{where}: {text_of(error)[:200]}")

    def assert_allowed(self, allowed: list[dict[Any, str]]) -> None:
        __tracebackhide__ = True
        print("\n".join(self.marks))
        faults = [mark for mark in self.marks if mark.split()[1] in ("error", "broken", "stuck")]
        assert not faults, faults[0]
        ending = dict[object, str]([*self.outcomes.items(), *self.observed.items()])
        unread = set(self.contract.observers) - set(self.observed)
        is_allowed = any(
            all(key in unread or ending.get(key) == text for key, text in each.items()) for each in allowed
        )
        assert is_allowed, f"the net does not allow the run to end in {ending}"
