def binary_search(items: list[int], wanted: int) -> int | None:
    """Finds the index of a number in a sorted list."""
    low, high = 0, len(items) - 1
    while low <= high:
        middle = (low + high) // 2
        if items[middle] == wanted:
            return middle
        if items[middle] < wanted:
            low = middle + 1
        else:
            high = middle - 1
    return None
