def final_grade(marks: list[int], drop_lowest: bool) -> str:
    """It looks right, but some inputs crash it. Generate tests to find them."""
    if drop_lowest:
        marks = sorted(marks)[1:]
    average = sum(marks) / len(marks)
    if average >= 70:
        return "distinction"
    if average >= 40:
        return "pass"
    return "fail"
