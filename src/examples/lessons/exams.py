def outcome(mark: int, resit: bool) -> str:
    if mark < 40:
        return "fail"
    if mark >= 70 and not resit:
        return "merit"
    return "pass"
