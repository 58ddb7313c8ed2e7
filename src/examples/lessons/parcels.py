def postage(grams: int, abroad: bool, tracked: bool) -> int:
    cost = 3
    if grams > 500:
        cost += 2
    if abroad:
        cost *= 2
    if tracked:
        cost += 1
    return cost
