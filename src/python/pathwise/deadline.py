"""Stops code that runs too long.

The host raises SIGALRM many times a second. That reaches into a regex or a huge power as well as
into a loop, and costs nothing in between.
"""

import math
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from types import FrameType

__tracebackhide__ = True


class Stopped(BaseException):
    """Not an `Exception`, so that ordinary handlers let it through."""


NEVER = math.inf


class _Clock:
    expires = NEVER
    on_tick: Callable[[], None] | None = None
    """It is called in the middle of the user's code."""


clock = _Clock()


def _on_tick(_number: int, frame: FrameType | None) -> None:
    if frame is None or (monotonic() < clock.expires and not clock.on_tick):
        return
    # Inside our own tools it would damage their records; a later tick will find the user's code.
    package = frame.f_globals.get("__package__") or ""
    if not package.startswith(("pathwise", "coverage", "_pytest", "pluggy", "contextlib")):
        check()
        if clock.on_tick:
            clock.on_tick()


def check() -> None:
    if monotonic() >= clock.expires:
        # Leave time to unwind, then raise it again in case a bare `except` swallowed it.
        clock.expires = monotonic() + 0.1
        raise Stopped("it ran past its time limit")


def install() -> None:
    signal.signal(signal.SIGALRM, _on_tick)


@contextmanager
def limit(seconds: float) -> Iterator[None]:
    outer = clock.expires
    clock.expires = monotonic() + seconds
    try:
        yield
    finally:
        clock.expires = outer
