"""Counts turns of loops and calls, so that an endless mutant is stopped at the same point on any machine."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType

from pathwise.deadline import Stopped

_TOOL = 4
_EVENTS = (sys.monitoring.events.JUMP, sys.monitoring.events.PY_START)


def meter(code: CodeType) -> None:
    sys.monitoring.set_local_events(_TOOL, code, sum(_EVENTS))
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            meter(constant)


@contextmanager
def counting(burn: Callable[..., object]) -> Iterator[None]:
    """Calls `burn` at each jump and each start of the code that is metered."""
    sys.monitoring.use_tool_id(_TOOL, "pathwise.fuel")
    for event in _EVENTS:
        sys.monitoring.register_callback(_TOOL, event, burn)
    try:
        yield
    finally:
        sys.monitoring.free_tool_id(_TOOL)


class Fuel:
    def __init__(self) -> None:
        self.used = 0
        self.limit = math.inf

    @property
    def is_spent(self) -> bool:
        return self.used > self.limit

    def fill(self, limit: float) -> None:
        self.used, self.limit = 0, limit

    def burn(self, *_: object) -> None:
        self.used += 1
        if self.used > self.limit:
            raise Stopped("it ran far longer than the original")
