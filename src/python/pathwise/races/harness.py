"""Performs events on asyncio's own loop, and marks what happens. Exported tests hold a copy of this file."""

import asyncio
import heapq
import inspect
import os
import sys
import traceback
import warnings
from collections.abc import Awaitable, Callable, Collection, Mapping
from dataclasses import dataclass, field
from types import CodeType, ModuleType
from typing import Any

QUIET_TICKS = 60
"""After so many ticks without a mark, a subject that still has work is taken to be polling."""
QUIET_TICKS_IN_CALL = 1000
"""The same limit, while a call that may end by itself is under way."""
LAST_TICKS = 10
"""So many more, with the clock stopped, let the last poll finish."""
MAX_JUMPS = 300_000
"""After so many turns of its loops in one run, a subject is taken to be stuck."""
LONG_SECONDS = 1
"""A call that asks the loop for a callback so far ahead is taken to set a timeout."""
MONITOR = 4


class Stuck(BaseException):
    """Not an `Exception`, so that the subject's handlers let it through."""


class VirtualClockLoop(asyncio.BaseEventLoop):
    """Stock asyncio, but for a clock that jumps where the loop would sleep."""

    _ready: Collection[Any]
    _scheduled: list[asyncio.TimerHandle]

    def __init__(self) -> None:
        super().__init__()
        self.now = 0.0
        self.held: dict[object, list[asyncio.TimerHandle]] = {}
        """The tasks whose timeouts do not expire, each with those that it has set."""
        self.on_timeout: Callable[[object], None] = lambda _task: None
        self._selector = self
        self.set_exception_handler(lambda _loop, _context: None)

    def time(self) -> float:
        return self.now

    def call_at(  # type: ignore[override]
        self, when: float, callback: Callable[..., Any], *args: Any, context: Any = None
    ) -> asyncio.TimerHandle:
        task = asyncio.current_task(self)
        if not is_timeout(callback, when - self.now):
            return super().call_at(when, callback, *args, context=context)

        def expire() -> None:
            self.on_timeout(task)
            callback(*args)

        if task not in self.held:
            return super().call_at(when, expire, context=context)
        self.held[task].append(asyncio.TimerHandle(when, callback, args, self, context))
        return self.held[task][-1]

    def release(self, task: object) -> None:
        """A timer that outlives its call was no timeout of the call's."""
        for timer in self.held.pop(task, ()):
            if not timer.cancelled():
                heapq.heappush(self._scheduled, timer)

    def select(self, timeout: float | None) -> None:
        if timeout is None:
            raise RuntimeError("the test waits for something that nothing is left to bring about")
        self.now += timeout

    def _process_events(self, _events: None) -> None:
        """There are no sockets."""

    def _write_to_self(self) -> None:
        """There is no selector to wake."""

    def timers(self) -> list[float]:
        return [timer.when() for timer in self._scheduled if not timer.cancelled()]

    def is_busy(self) -> bool:
        return bool(self._ready) or any(when <= self.now for when in self.timers())

    def has_work(self, may_wait: bool, at_least: float = 0) -> bool:
        """Moves the clock on to the next timer, if that is all that is left or the others only poll."""
        timers = self.timers()
        if timers and (may_wait or not self._ready):
            self.now = max(self.now + at_least, min(timers))
        return bool(self._ready or timers)


def is_timeout(callback: Callable[..., Any], seconds: float) -> bool:
    """Tells the timers of `timeout`, `wait_for` and `wait` from that of `sleep`, and any other by its length."""
    name = getattr(callback, "__qualname__", "")
    if name in ("Timeout._on_timeout", "_release_waiter"):
        return True
    return name != "_set_result_unless_cancelled" and round(seconds, 6) >= LONG_SECONDS


async def awaited(result: Any) -> Any:
    """An `async` method of the adapter may return the subject's coroutine without awaiting it."""
    if inspect.isawaitable(result):
        result = await result
    return await result if inspect.iscoroutine(result) else result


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


class Run:
    """One run of a scenario. Each call is a task of its own, which starts at once."""

    def __init__(self, adapter: Any, contract: Contract) -> None:
        self.adapter = adapter
        self.contract = contract
        self.loop = VirtualClockLoop()
        self.loop.on_timeout = self._on_timeout
        self.marks: list[str] = []
        self.outcomes: dict[int, str] = {}
        """Of each call so far: `blocked` until it ends."""
        self.observed: dict[str, str] = {}
        """What the observers gave when the loop was last idle, but for any that had to wait for a call."""
        self.tasks: dict[int, asyncio.Task[None]] = {}
        self.tick = 0
        self.is_over = False
        self._is_made = not contract.has_set_up
        self._jumps = 0
        self._blocking: set[int] = set()
        """The calls under way that can block."""
        self._timers: dict[tuple[int, str], str] = {}
        self._progress = 0
        """How many marks there are, but for those of timers."""
        self._unfinished: set[int] = set()
        """The calls under way that may end by themselves, until they outlast `QUIET_TICKS_IN_CALL`."""
        self._on_end: Callable[[], None] | None = None
        self._warnings: list[warnings.WarningMessage] = []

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

    def _on_timeout(self, task: object) -> None:
        for event in self._blocking:
            if self.tasks.get(event) is task:
                self._mark_timer(f"timer {event}")

    def expect(self, event: int, *outcomes: object) -> None:
        self.mark(f"expect {event} {'|'.join(map(text_of, outcomes))}")

    def call(
        self, event: int, name: str, perform: Callable[[], Any], needs: Mapping[int, str] | None = None
    ) -> None:
        """Starts a call, unless one that makes a resource for it has not ended as it `needs`."""
        if needs and any(self.outcomes.get(call) != outcome for call, outcome in needs.items()):
            self.outcomes[event] = "skipped"
            self.mark(f"skip {event}")
            return
        self.outcomes[event] = "blocked"
        self.mark(f"start {event} {name}")
        if name in self.contract.blocking:
            self._blocking.add(event)
        if name not in self.contract.untimed:
            self._unfinished.add(event)
        calling = self._perform(event, name, perform)
        self.tasks[event] = asyncio.Task(calling, loop=self.loop, name=f"call {event}", eager_start=True)

    def cancel(self, event: int, target: int) -> None:
        if self.outcomes.get(target) == "blocked":
            self.mark(f"start {event} cancel")
            self.tasks[target].cancel()
        else:
            self.mark(f"skip {event}")

    async def ticks(self, count: int = 1) -> None:
        for _ in range(count):
            await asyncio.sleep(0)
            self.tick += 1

    async def idle(self) -> None:
        await self._until(lambda: False)

    async def after(self, calls: Collection[int], then: Callable[[], None] | None = None) -> bool:
        """Waits until the calls have ended, or else the loop is idle, and tells whether it had to wait.

        `then` follows at once, in the task of the last call to end.
        """
        waiting = [then] if then else []

        def have_ended() -> bool:
            return all(self.outcomes.get(call) != "blocked" for call in calls)

        def go_on() -> None:
            if waiting and have_ended():
                waiting.pop()()

        tick, self._on_end = self.tick, go_on
        await self._until(have_ended)
        self._on_end = None
        if waiting:
            waiting.pop()()
        return self.tick > tick

    async def _until(self, is_enough: Callable[[], bool]) -> None:
        quiet, count, since = 0, self._progress, self.loop.now
        while not is_enough():
            limit = QUIET_TICKS_IN_CALL if self._unfinished else QUIET_TICKS
            if quiet < limit:
                goes_on = self._has_work(quiet, since)
            else:
                goes_on = quiet < limit + LAST_TICKS and self.loop.is_busy()
            if goes_on:
                await self.ticks()
            else:
                self._unfinished.clear()
                if await self._look():
                    return
            quiet += 1
            if count != self._progress:
                quiet, count, since = 0, self._progress, self.loop.now

    def _has_work(self, quiet: int, since: float) -> bool:
        before = self.loop.now
        # A call that polls until a distant deadline gets there only if the clock speeds up.
        leap = (before - since) / 20 if quiet >= QUIET_TICKS_IN_CALL // 2 else 0
        has_work = self.loop.has_work(may_wait=quiet >= QUIET_TICKS // 2, at_least=leap)
        if self.loop.now > before and self._blocking:
            self._mark_timer("timer")
        return has_work

    async def _look(self) -> bool:
        """Asks the observers and the invariant, and tells whether the calls stayed as they were meanwhile."""
        names = [*self.contract.observers, *(["invariant"] if hasattr(self.adapter, "invariant") else [])]
        outcomes = dict(self.outcomes)
        answers: dict[str, tuple[Any, Exception | None]] = {}
        for name in names if self._is_made else ():
            try:
                result = getattr(self.adapter, name)()
                if hasattr(result, "__await__"):
                    task = await self._wait_for_reader(result)
                    if task is None:
                        continue
                    result = task.result()
            except Exception as error:
                self._warnings.clear()
                answers[name] = None, error
            else:
                self._check_awaited(name, result)
                answers[name] = result, None
        if self.outcomes != outcomes:
            return False
        self.mark("idle")
        self.observed.clear()
        for name, (result, raised) in answers.items():
            if name in self.contract.observers:
                self.observed[name] = (
                    self._classify(name, raised) if raised else self.contract.outcome_of(name, result)
                )
                self.mark(f"look {name} {self.observed[name]}")
            elif raised:
                self.mark(f"broken {self._classify(name, raised)}")
            elif result is False:
                self.mark("broken invariant() returned False")
        return True

    async def _wait_for_reader(self, result: Awaitable[Any]) -> asyncio.Task[Any] | None:
        """Lets an `async` reader end, in no ticks. Nothing if it waits, as for a lock that a call holds."""
        task = asyncio.Task(self._await_reader(result), loop=self.loop, eager_start=True)
        for quiet in range(QUIET_TICKS_IN_CALL):
            if task.done() or not self._has_work(quiet, self.loop.now):
                break
            await asyncio.sleep(0)
        if task.done():
            return task
        task.cancel()
        await asyncio.sleep(0)
        return None

    async def _await_reader(self, result: Awaitable[Any]) -> Any:
        self.loop.held[asyncio.current_task()] = []
        return await awaited(result)

    def _check_awaited(self, name: str, result: object = None) -> None:
        """A coroutine that the adapter made and never awaited did not run, which is no fault of the subject's."""
        parts = result if isinstance(result, (list, tuple)) else ()
        if not parts and not self._warnings:
            return
        for each in [*parts, *(warning.source for warning in self._warnings)]:
            if not inspect.iscoroutine(each):
                continue
            file, line, _ = (each.cr_origin or [("", 0, "")])[0]
            if file in self.contract.test_files:
                self.mark(f"error {name} does not await {each.__qualname__}() on line {line}.")
        self._warnings.clear()

    async def _perform(self, event: int, name: str, perform: Callable[[], Any]) -> None:
        task = asyncio.current_task()
        if name in self.contract.untimed:
            self.loop.held[task] = []
        try:
            result = await awaited(perform())
            self._check_awaited(name, result)
            outcome = self.contract.outcome_of(name, result)
            self._is_made |= name == "set_up"
        except asyncio.CancelledError:
            outcome = "cancelled"
        except Stuck:
            return
        except (Exception, SystemExit) as error:
            if isinstance(error, NotImplementedError) and not self._is_from_subject(error):
                self.mark(f"unoffered {event} {text_of(error)}")
            outcome = self._classify(name, error)
        if self.is_over:
            return
        self.loop.release(task)
        self._warnings.clear()
        self.outcomes[event] = outcome
        self._unfinished.discard(event)
        self._blocking.discard(event)
        self.mark(f"end {event} {outcome}")
        if self._on_end:
            self._on_end()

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
            else:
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

    def on_jump(self, code: CodeType, _source: int, _target: int) -> Any:
        is_subject = self.contract.is_subject(code)
        if code.co_qualname.startswith(("Run.", "BaseEventLoop.", "VirtualClockLoop.")):
            return sys.monitoring.DISABLE
        if not is_subject and code.co_filename not in self.contract.test_files:
            return sys.monitoring.DISABLE
        self._jumps += 1
        if self._jumps > MAX_JUMPS:
            self.mark(f"{'stuck' if is_subject else 'error'} {code.co_qualname} loops without end")
            self.is_over = True
            raise Stuck
        return None

    async def _play(self, scenario: Callable[["Run", Any], Awaitable[None]]) -> None:
        name = "set_up"
        try:
            if not self.contract.has_set_up:
                await self._use("set_up")
            name = "the test"
            await scenario(self, self.adapter)
            await self.idle()
            name = "clean_up"
            if self._is_made:
                self.is_over = True
                for task in self.tasks.values():
                    task.cancel()
                await self._use("clean_up")
        except Exception as error:
            if name != "clean_up" or not self._is_from_subject(error):
                self.is_over = self._jumps > MAX_JUMPS
                self.fail(name, error)

    async def _use(self, name: str) -> None:
        if hasattr(self.adapter, name):
            await awaited(getattr(self.adapter, name)())
            self._check_awaited(name)

    def play(self, scenario: Callable[["Run", Any], Awaitable[None]]) -> None:
        """Runs the scenario, goes on until the loop is idle, and cleans up."""
        monitoring = sys.monitoring
        if monitoring.get_tool(MONITOR) is None:
            monitoring.use_tool_id(MONITOR, "races")
        monitoring.register_callback(MONITOR, monitoring.events.JUMP, self.on_jump)
        monitoring.set_events(MONITOR, monitoring.events.JUMP)
        depth = sys.get_coroutine_origin_tracking_depth()
        sys.set_coroutine_origin_tracking_depth(1)
        try:
            with warnings.catch_warnings(record=True, action="always", category=RuntimeWarning) as caught:
                self._warnings = caught
                self.loop.run_until_complete(self._play(scenario))
        except Stuck:
            pass
        except (RuntimeError, asyncio.CancelledError) as error:
            self.fail("the test", error)
        finally:
            sys.set_coroutine_origin_tracking_depth(depth)
            self.is_over = True
            self.loop.close()

    def check(self, scenario: Callable[["Run", Any], Awaitable[None]], allowed: list[dict[Any, str]]) -> None:
        """Plays the scenario, and fails unless it ends in one of the ways that are allowed."""
        __tracebackhide__ = True
        try:
            self.play(scenario)
        finally:
            stop_monitoring()
        print("\n".join(self.marks))
        faults = [mark for mark in self.marks if mark.split()[1] in ("error", "broken", "stuck")]
        assert not faults, faults[0]
        ending = dict[object, str]([*self.outcomes.items(), *self.observed.items()])
        unread = set(self.contract.observers) - set(self.observed)
        is_allowed = any(
            all(key in unread or ending.get(key) == text for key, text in each.items()) for each in allowed
        )
        assert is_allowed, f"the net does not allow the run to end in {ending}"


def stop_monitoring() -> None:
    """It is not part of `play`, since switching monitoring on and off makes Python instrument all code again."""
    if sys.monitoring.get_tool(MONITOR):
        sys.monitoring.set_events(MONITOR, 0)
        sys.monitoring.free_tool_id(MONITOR)
