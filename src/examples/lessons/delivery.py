def delivery(total: int, is_member: bool, speed: str) -> int:
    """What delivery costs, in pounds. The speed is "standard", "express" or "collect"."""
    if speed == "collect":
        return 0
    if speed == "express":
        return 5 if is_member else 9
    return 0 if is_member or total >= 50 else 4
