def turned(volume: int, step: int) -> int:
    """The volume after a turn of the knob. It stays from 0 to 10."""
    if volume + step > 10:
        result = 10
    elif volume + step < 0:
        result = 0
    elif step == 0:
        result = volume
    else:
        result = volume + step
    return result
