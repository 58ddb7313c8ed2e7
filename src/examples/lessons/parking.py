def parking_fee(minutes: int) -> int:
    """The fee in pence for a stay of so many minutes."""
    if minutes < 0:
        raise ValueError("a stay cannot be negative")
    if minutes <= 30:
        return 0
    if minutes <= 180:
        return 200
    return 900
