def count_frosts(temperatures: list[int]) -> int:
    frosts = 0
    for degrees in temperatures:
        if degrees < 0:
            frosts += 1
    return frosts
