SECONDS = {"s": 1, "m": 60, "h": 3600}


def parse_duration(text: str) -> int | None:
    """Reads "90s" or "2h" as seconds."""
    if not text:
        return None
    try:
        amount = int(text[:-1])
    except ValueError:
        return None
    if text[-1] not in SECONDS:
        raise ValueError("the unit must be s, m or h")
    return amount * SECONDS[text[-1]]
