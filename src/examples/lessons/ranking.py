def ranked(scores: list[int]) -> list[int]:
    """The same scores, the highest first."""
    return sorted(scores, reverse=True)
