def classify(a: int, b: int, c: int) -> str:
    """Names the triangle with these sides."""
    if min(a, b, c) <= 0:
        raise ValueError("a side must be positive")
    if 2 * max(a, b, c) >= a + b + c:
        return "not a triangle"
    if a == b == c:
        return "equilateral"
    if a == b or b == c or a == c:
        return "isosceles"
    return "scalene"
