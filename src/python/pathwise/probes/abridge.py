"""Shortens a long trace without changing which paths it follows, or which requirements it meets."""

_WORTH_ABRIDGING = 200
_SHORT_ENOUGH = 2000
_DEEPEST_MEMORY = 8

_Turn = tuple[int, ...]
_Recent = tuple[_Turn, ...]


def _drop_repeated_turns(signals: list[int], turn: int, outer: set[int], memory: int) -> list[int]:
    """Drops turns that bring nothing new, and that leave the last `memory` distinct turns as they were."""
    kept: list[int] = []
    seen: set[tuple[_Recent, _Turn]] = set()
    recent: _Recent = ()
    marks: dict[_Recent, int] = {}
    start = -1
    for signal in signals:
        if signal == turn:
            if start >= 0:
                finished = tuple(kept[start:])
                if (recent, finished) not in seen:
                    seen.add((recent, finished))
                    marks.clear()
                recent = (finished, *(each for each in recent if each != finished))[:memory]
                del kept[marks.setdefault(recent, len(kept)) :]
                while next(reversed(marks)) != recent:
                    marks.popitem()
            start = len(kept)
        elif signal in outer and start >= 0:
            start, recent = -1, ()
            seen.clear()
            marks.clear()
        kept.append(signal)
    return kept


def abridge(signals: list[int], loops: dict[int, list[int]], limit: int) -> list[int]:
    """Works on inner loops first, and gives up no more than it must.

    A deep memory keeps which definitions reach which uses, a memory of one keeps which turn follows
    which, and with none each distinct turn is kept.
    """
    inner_first = sorted(loops.keys() & set(signals), key=lambda turn: -len(loops[turn]))
    for memory, bearable in (_DEEPEST_MEMORY, _WORTH_ABRIDGING), (1, _SHORT_ENOUGH), (0, limit):
        if len(signals) > min(bearable, limit):
            for turn in inner_first:
                signals = _drop_repeated_turns(signals, turn, set(loops[turn]), memory)
    return signals
