"""An event loop that needs no selector, so that `asyncio.run` works in any host."""

import asyncio
import heapq
from typing import Any

from pathwise.threads.scheduler import Scheduler, Wait


class Deadlock(RuntimeError):
    """Natively the loop would wait for ever."""


class VirtualLoop(asyncio.BaseEventLoop):
    """Runs callbacks in asyncio's own order, and jumps its clock instead of sleeping."""

    _ready: Any
    _scheduled: list[Any]
    _stopping: bool

    def __init__(self) -> None:
        super().__init__()
        self._now = 0.0

    def time(self) -> float:
        return self._now

    def _write_to_self(self) -> None:
        """There is no selector to wake."""

    def _run_once(self) -> None:
        timers = self._scheduled
        while timers and timers[0].cancelled():
            heapq.heappop(timers)._scheduled = False
        scheduler = Scheduler.here()
        if not self._ready and not self._stopping and scheduler and len(scheduler.threads) > 1:
            # Another thread may hand the loop a result before its next timer.
            began = scheduler.now
            deadline = began + timers[0].when() - self._now if timers else None
            scheduler.wait("waits", Wait(lambda: bool(self._ready), deadline, is_poll=True))
            self._now += scheduler.now - began
        if not self._ready and not self._stopping:
            if not timers:
                raise Deadlock("every task is waiting, and nothing is left that could wake one")
            self._now = max(self._now, timers[0].when())
        while timers and timers[0].when() <= self._now:
            timer = heapq.heappop(timers)
            timer._scheduled = False
            self._ready.append(timer)
        for _ in range(len(self._ready)):
            handle = self._ready.popleft()
            if not handle.cancelled():
                handle._run()


def install() -> None:
    """Replaces Pyodide's loop, which is always running and cannot be waited for."""
    events: Any = asyncio.events

    class Policy(events._BaseDefaultEventLoopPolicy):  # type: ignore[misc]
        _loop_factory = VirtualLoop

    events._set_running_loop(None)
    events._set_event_loop_policy(Policy())
    asyncio.run = asyncio.runners.run
    asyncio.sleep = asyncio.tasks.sleep
