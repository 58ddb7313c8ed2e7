"""Performs events on asyncio's own loop, and marks what happens. Exported tests hold a copy of this file."""

import asyncio
import heapq
import inspect
import sys
import warnings
from collections.abc import Awaitable, Callable, Collection, Mapping
from types import CodeType
from typing import Any

from pathwise.races.recording import Answers, Contract, Recording, Stuck, text_of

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
HARNESS_CODE = (
    "Run.",
    "Recording.",
    "ProgramRun.",
    "BaseEventLoop.",
    "VirtualClockLoop.",
    "DelayingLoop.",
    "describe",
)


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


Job = tuple[int, str, Callable[[], Any]]


class Run(Recording):
    """One run of a scenario. Each call is a task of its own, which starts at once."""

    def __init__(self, adapter: Any, contract: Contract) -> None:
        super().__init__(adapter, contract)
        self.loop = VirtualClockLoop()
        self.loop.on_timeout = self._on_timeout
        self.tasks: dict[int, asyncio.Task[None]] = {}
        self._holders: dict[int, asyncio.Future[Job]] = {}
        """The calls whose tasks stay for the call that gives their resource back."""
        self._jumps = 0
        self._on_end: Callable[[], None] | None = None
        self._warnings: list[warnings.WarningMessage] = []

    def lane(self) -> str:
        task = asyncio.current_task(self.loop) if self.loop.is_running() else None
        name = task.get_name() if task else ""
        return name.removeprefix("call ") if name.startswith("call ") else "0"

    def _on_timeout(self, task: object) -> None:
        for event in self._blocking:
            if self.tasks.get(event) is task:
                self._mark_timer(f"timer {event}")

    def expect(self, event: int, *outcomes: object) -> None:
        self.mark(f"expect {event} {'|'.join(map(text_of, outcomes))}")

    def call(
        self,
        event: int,
        name: str,
        perform: Callable[[], Any],
        needs: Mapping[int, str] | None = None,
        holder: int = 0,
    ) -> None:
        """With a learned adapter, it runs in the task of the `holder`, since a lock may ask who holds it."""
        if not self._begin(event, name, needs):
            return
        if holder in self._holders:
            self.tasks[event] = self.tasks[holder]
            self._holders.pop(holder).set_result((event, name, perform))
        else:
            calling = self._serve(event, name, perform)
            self.tasks[event] = asyncio.Task(calling, loop=self.loop, name=f"call {event}", eager_start=True)

    async def _serve(self, event: int, name: str, perform: Callable[[], Any]) -> None:
        if not (self.is_learned and name in self.contract.makers):
            await self._perform(event, name, perform)
            return
        next_job = self._holders[event] = self.loop.create_future()
        await self._perform(event, name, perform)
        if self.outcomes[event] != "cancelled" and not self.is_over:
            job = await next_job
            self.tasks[event].set_name(f"call {job[0]}")
            await self._serve(*job)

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
        outcomes = dict(self.outcomes)
        answers: Answers = {}
        for name in self._readers():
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
        self._mark_idle(answers)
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
            outcome = self._returned(name, result)
        except asyncio.CancelledError:
            outcome = "cancelled"
        except Stuck:
            return
        except (Exception, SystemExit) as error:
            outcome = self._raised(event, name, error)
        if self.is_over:
            return
        self.loop.release(task)
        self._warnings.clear()
        self._end(event, outcome)
        if self._on_end:
            self._on_end()

    def on_jump(self, code: CodeType, _source: int, _target: int) -> Any:
        is_subject = self.contract.is_subject(code)
        if code.co_qualname.startswith(HARNESS_CODE):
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

    def _drive(self, scenario: Callable[..., Any]) -> None:
        self.loop.run_until_complete(self._play(scenario))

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
            with (
                self._same_chance(),
                warnings.catch_warnings(record=True, action="always", category=RuntimeWarning) as caught,
            ):
                self._warnings = caught
                self._drive(scenario)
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
        self.assert_allowed(allowed)


def stop_monitoring() -> None:
    """It is not part of `play`, since switching monitoring on and off makes Python instrument all code again."""
    if sys.monitoring.get_tool(MONITOR):
        sys.monitoring.set_events(MONITOR, 0)
        sys.monitoring.free_tool_id(MONITOR)
