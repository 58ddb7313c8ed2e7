"""Keeps the distinct calls of one function, as far as there is room."""

from collections.abc import Iterator
from itertools import pairwise

from pathwise.protocol import TraceEnd

Signals = tuple[int, ...]


class DistinctCalls[T]:
    """Once it is full, it takes only a call in which two signals follow each other for the first time."""

    def __init__(self, max_calls: int, max_signals: int) -> None:
        self.calls: dict[tuple[Signals, TraceEnd], T] = {}
        self.left_out: set[int] = set()
        """The signals of the calls that it had no room for."""
        self._max_calls = max_calls
        self._room = max_signals
        self._pairs: set[tuple[int, int]] | None = None

    def add(self, signals: Signals, end: TraceEnd, call: T) -> None:
        if (signals, end) in self.calls:
            return
        if (len(self.calls) < self._max_calls and self._room > 0) or self._is_novel(signals):
            self.calls[signals, end] = call
            self._room -= len(signals)
        else:
            self.left_out.update(signals)

    def _is_novel(self, signals: Signals) -> bool:
        if self._pairs is None:
            self._pairs = {pair for kept, _ in self.calls for pair in _pairs_of(kept)}
        known = len(self._pairs)
        self._pairs.update(_pairs_of(signals))
        return len(self._pairs) > known


def _pairs_of(signals: Signals) -> Iterator[tuple[int, int]]:
    return pairwise((-1, *signals, -1))
