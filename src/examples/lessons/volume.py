def turned(volume: int, step: int) -> int:
    """The volume after a turn of the knob. It stays from 0 to 10."""
    return max(0, min(10, volume + step))
