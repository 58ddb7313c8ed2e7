def greet(name: str, hour: int, is_doctor: bool) -> str:
    words = "Hello"
    if hour >= 18:
        words = "Good evening"
    if is_doctor:
        name = f"Dr {name}"
    return f"{words}, {name}"
