def bill(units: int, is_night: bool, has_panels: bool) -> int:
    rate = 30
    if is_night:
        rate = 20
    if has_panels:
        return (units - 5) * rate
    return units * rate
