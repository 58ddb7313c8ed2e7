"""Shortens a long trace without changing which paths it follows and, if it can, which requirements it meets."""

from collections.abc import Callable
from typing import Literal

_MIN_LENGTH = 200
_SHORT_ENOUGH = 2000
_MOST_KINDS_OF_TURN = 24

Loss = Literal["flows", "tours"]
"""What a trace no longer shows: which definitions reach which uses, or also which turn follows which."""

_Recent = tuple[int, ...]


def _drop_repeated_turns(signals: list[int], turn: int, outer: set[int], memory: int | None) -> list[int]:
    """Drops turns that bring nothing new, and that leave the last `memory` distinct turns as they were.

    With a `memory` of None all distinct turns count, and a loop that has too many is left whole.
    """
    kept: list[int] = []
    kinds: dict[tuple[int, ...], int] = {}
    seen: set[tuple[_Recent, int]] = set()
    recent: _Recent = ()
    checkpoints: dict[_Recent, int] = {}
    start = -1
    for signal in signals:
        if signal == turn:
            if start >= 0:
                kind = kinds.setdefault(tuple(kept[start:]), len(kinds))
                if (recent, kind) not in seen:
                    seen.add((recent, kind))
                    checkpoints.clear()
                if not recent or recent[0] != kind:
                    recent = (kind, *[each for each in recent if each != kind])[:memory]
                if len(recent) > _MOST_KINDS_OF_TURN:
                    return signals
                del kept[checkpoints.setdefault(recent, len(kept)) :]
                while next(reversed(checkpoints)) != recent:
                    checkpoints.popitem()
            start = len(kept)
        elif start >= 0 and signal in outer:
            start, recent = -1, ()
            seen.clear()
            checkpoints.clear()
        kept.append(signal)
    return kept


def abridge(
    signals: list[int],
    loops: dict[int, list[int]],
    limit: int,
    on_progress: Callable[[], None] = lambda: None,
) -> tuple[list[int], Loss | None]:
    """Works on inner loops first, and gives up no more than it must. Each distinct turn is always kept."""
    if len(signals) <= min(_MIN_LENGTH, limit):
        return signals, None
    inner_first = sorted(loops.keys() & set(signals), key=lambda turn: -len(loops[turn]))
    steps: tuple[tuple[int | None, int, Loss | None], ...] = (
        (None, 0, None),
        (1, _SHORT_ENOUGH, "flows"),
        (0, limit, "tours"),
    )
    lost = None
    for memory, short_enough, loss in steps:
        length = len(signals)
        if length > min(short_enough, limit):
            for turn in inner_first:
                signals = _drop_repeated_turns(signals, turn, set(loops[turn]), memory)
                on_progress()
            lost = loss if len(signals) < length else lost
    return signals, lost
