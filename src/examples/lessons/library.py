def late_fee(days: int, is_child: bool) -> int:
    """The fee, in cents, for a book that is overdue."""
    if days <= 0:
        return 0
    if is_child:
        return 10 * days
    if days > 30:
        return 1000
    return 25 * days
