from collections.abc import Callable


def remind(days_left: dict[str, int], send: Callable[[str, str], object]) -> int:
    """Writes to each borrower whose book is overdue, and says how many there are."""
    late = [name for name, days in days_left.items() if days < 0]
    for name in late:
        send(name, "Your book is overdue.")
    return len(late)
