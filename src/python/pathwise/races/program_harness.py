"""Runs a function that starts its own tasks, and lets chosen sleeps last longer. Exported tests hold a copy of this file."""

import asyncio
import heapq
import inspect
from collections import Counter
from collections.abc import Callable, Collection, Coroutine, Iterable, Mapping
from typing import Any

from pathwise.races.harness import Run, VirtualClockLoop
from pathwise.races.recording import Contract, text_of

MAX_OVERTAKING = 50
"""A sleep that is late still ends after so many others."""

Sleep = tuple[str, str, int]
"""The task, the word `sleeps`, and which of its sleeps it is."""


class Hang(BaseException):
    """Every task waits."""


class DelayingLoop(VirtualClockLoop):
    """A sleep stands for input or output, which can take any time. Ready tasks still run in asyncio's own order."""

    def __init__(self, run: "ProgramRun", late: Collection[Sleep]) -> None:
        super().__init__()
        self.names: dict[object, str] = {}
        self.sleeps: list[Sleep] = []
        self.overlapping: set[Sleep] = set()
        """Those that ended while another task still slept."""
        self._run, self._late = run, late
        self._visits = Counter[str]()
        self._sleeping: set[asyncio.TimerHandle] = set()
        self._delayed: list[asyncio.TimerHandle] = []
        self._overtaken = 0

    def create_task(self, coro: Any, **options: Any) -> asyncio.Task[Any]:
        task = super().create_task(coro, **options)
        self.names[task] = f"1.{len(self.names)}" if self.names else "1"
        if len(self.names) == 2:
            self._run.mark("overlap")
        return task

    def call_at(  # type: ignore[override]
        self, when: float, callback: Callable[..., Any], *args: Any, context: Any = None
    ) -> asyncio.TimerHandle:
        if getattr(callback, "__name__", "") != "_set_result_unless_cancelled":
            return super().call_at(when, callback, *args, context=context)
        name = self._run.lane()
        self._visits[name] += 1
        sleep = (name, "sleeps", self._visits[name])

        def wake() -> None:
            self._sleeping.discard(timer)
            if any(not each.cancelled() for each in self._sleeping):
                self.overlapping.add(sleep)
            callback(*args)

        timer = asyncio.TimerHandle(when, wake, (), self, context)
        self._sleeping.add(timer)
        if sleep in self._late:
            self._run.mark(f"switch {name} others {sleep[2]} sleeps")
            self._delayed.append(timer)
        else:
            heapq.heappush(self._scheduled, timer)
        self.sleeps.append(sleep)
        self._run.tick = len(self.sleeps)
        return timer

    def _run_once(self) -> None:
        if self._delayed and not self._ready:
            following = min((each for each in self._scheduled if not each.cancelled()), default=None)
            self._overtaken += 1
            # No timeout expires because of a delay.
            if following not in self._sleeping or self._overtaken > MAX_OVERTAKING:
                heapq.heappush(self._scheduled, self._delayed.pop(0))
                self._overtaken = 0
        super()._run_once()  # type: ignore[misc]

    def select(self, timeout: float | None) -> None:
        if timeout is None and not self._delayed:
            raise Hang
        self.now += timeout or 0


class ProgramRun(Run):
    """The function may be `async`, or call `asyncio.run`."""

    loop: DelayingLoop

    def __init__(self, adapter: Any, contract: Contract, switches: Iterable[tuple[Any, ...]] = ()) -> None:
        super().__init__(adapter, contract)
        self.loop.close()
        self.loop = DelayingLoop(self, {each[:3] for each in switches})
        self.loop.set_exception_handler(self._on_unhandled)

    def lane(self) -> str:
        return self.loop.names.get(asyncio.current_task(self.loop) if self.loop.is_running() else None, "1")

    def _on_unhandled(self, _loop: object, context: dict[str, Any]) -> None:
        if isinstance(error := context.get("exception"), Exception):
            self.mark(f"broken A task ended in {type(error).__name__}: {text_of(error)[:200]}")

    def _complete(self, main: Coroutine[Any, Any, Any], **_options: Any) -> Any:
        return self.loop.run_until_complete(main)

    def call(
        self,
        event: int,
        name: str,
        perform: Callable[[], Any],
        needs: Mapping[int, str] | None = None,
        holder: int = 0,
    ) -> None:
        self._begin(event, name, needs)
        real, asyncio.run = asyncio.run, self._complete  # type: ignore[assignment]
        try:
            result = perform()
            outcome = self._returned(name, self._complete(result) if inspect.iscoroutine(result) else result)
        except Hang:
            return
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            outcome = self._raised(event, name, error)
        finally:
            asyncio.run = real
        self._end(event, outcome)

    def _drive(self, scenario: Callable[..., Any]) -> None:
        try:
            asyncio.set_event_loop(self.loop)
            scenario(self, self.adapter)
            self.mark("idle")
        finally:
            asyncio.set_event_loop(None)
