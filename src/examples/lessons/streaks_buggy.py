def longest_streak(wins: list[bool]) -> int:
    """The most wins in a row."""
    best = current = 0
    for has_won in wins:
        if has_won:
            current += 1
        else:
            best = max(best, current)
            current = 0
    return best
