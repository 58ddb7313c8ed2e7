"""Threads for the Paths view, under one schedule: as near to a real one as a clock that jumps allows."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Literal

from pathwise import deadline
from pathwise.threads import primitives, sandboxed, scheduler, stacks
from pathwise.threads.primitives import ScheduledThreading
from pathwise.threads.scheduler import POLL_SECONDS, Listener, ScheduledThread, Scheduler, Wait

_TIME_SLICE = 0.2
"""A thread that has run for so many real seconds may be busy-waiting, and lets the others run."""

scheduled: ScheduledThreading | None = None
"""Set while the user's code may start threads."""


class _AsPythonDoes(Listener):
    def on_crash(self, thread: ScheduledThread, error: BaseException) -> None:
        threading.excepthook(threading.ExceptHookArgs([type(error), error, error.__traceback__, None]))


class FixedScheduler(Scheduler):
    """Time passes only when every thread waits. A thread that is started runs first, unless another `order` is given."""

    def __init__(self, order: Literal["oldest", "newest"] | None = None) -> None:
        super().__init__(listener=_AsPythonDoes())
        self._order = order
        self._since = monotonic()
        self.on_switch = self._restart_slice

    def _restart_slice(self) -> None:
        self._since = monotonic()

    def read_clock(self, _origin: float, real: Callable[[], float]) -> float:
        return real() + self.now

    def step(self, *_: object) -> None:
        """There is no choice to note."""

    def give_way(self, at: str, first: ScheduledThread | None = None) -> None:
        super().give_way(at, None if self._order else first)

    def pick(self, key: tuple[str, str, int], usual: str, costs: dict[str, int]) -> str:
        if self._order != "newest" or usual == key[0]:
            return usual
        return next(each.name for each in reversed(self.threads) if each.name in costs and each.can_run())

    def sleep(self, at: str, seconds: float) -> None:
        self.wait(at, Wait(lambda: False, self.now + seconds, is_poll=True))

    def _pass_time(self) -> bool:
        # Only the time limit ends threads that poll for ever.
        self.made_progress()
        return super()._pass_time()

    def end_time_slice(self) -> None:
        if not self.is_alone() and monotonic() > self._since + _TIME_SLICE:
            self._restart_slice()
            self.sleep("spins", _TIME_SLICE + POLL_SECONDS)


def _on_tick() -> None:
    if isinstance(active := Scheduler.active, FixedScheduler):
        active.end_time_slice()


@contextmanager
def threads_allowed() -> Iterator[None]:
    """Where the host cannot switch stacks, to start a thread still raises. Enter it again inside each isolation."""
    global scheduled
    if not stacks.can_switch():
        yield
    elif scheduled:
        with FixedScheduler():
            yield
    else:
        deadline.clock.on_tick = _on_tick
        # The files are also copied into tests, where this would hide the test itself.
        for module in (primitives, scheduler):
            vars(module)["__tracebackhide__"] = True
        with sandboxed.threading() as scheduled, FixedScheduler():
            yield
