"""Shortens a long trace without changing which paths it follows."""

_WORTH_ABRIDGING = 200


def _drop_repeated_turns(signals: list[int], turn: int, outer: set[int]) -> list[int]:
    kept: list[int] = []
    seen: set[tuple[int, ...]] = set()
    start = -1
    for signal in signals:
        if signal == turn:
            if start >= 0:
                finished = tuple(kept[start:])
                if finished in seen:
                    del kept[start:]
                seen.add(finished)
            start = len(kept)
        elif signal in outer:
            start = -1
            seen.clear()
        kept.append(signal)
    return kept


def abridge(signals: list[int], loops: dict[int, list[int]]) -> list[int]:
    """Drops each turn that repeats an earlier turn of the same run of a loop, inner loops first."""
    if len(signals) < _WORTH_ABRIDGING:
        return signals
    for turn in sorted(loops.keys() & set(signals), key=lambda turn: -len(loops[turn])):
        signals = _drop_repeated_turns(signals, turn, set(loops[turn]))
    return signals
