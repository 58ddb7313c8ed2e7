def longest_streak(wins: list[bool]) -> int:
    """The most wins in a row."""
    best = current = 0
    for has_won in wins:
        current = current + 1 if has_won else 0
        best = max(best, current)
    return best
