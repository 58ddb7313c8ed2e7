"""Counts a search's work, so that it ends at the same point on any machine. The clock can only cut it short."""

from collections.abc import Callable
from time import monotonic

_REPORT_SECONDS = 0.25


class Work:
    """What each thing costs. A unit is roughly a microsecond on a laptop."""

    INPUT, RUN = 40, 70
    """To make up an input, and to run one."""
    OBJECT, STEP, COMPARISON, TURN = 40, 2, 0.7, 0.15
    FILES, STUCK = 1200, 250_000
    """For a run that touches files, and for one that the clock had to stop."""
    TEST, COMPILED_LINE = 500, 10


class Effort:
    def __init__(self, seconds: float, report: Callable[[], None]) -> None:
        self.done = 0.0
        self.was_cut = False
        self._seconds = seconds
        self._start = monotonic()
        self._report = report
        self._next_report = 0.0

    def spend(self, work: float) -> None:
        self.done += work
        if (now := monotonic()) > self._next_report:
            self._next_report = now + _REPORT_SECONDS
            self._report()

    def is_late(self, share: float = 1) -> bool:
        """Whether that share of the time is gone. Ask only where a yes changes what is done."""
        is_late = monotonic() > self._start + share * self._seconds
        self.was_cut |= is_late
        return is_late
