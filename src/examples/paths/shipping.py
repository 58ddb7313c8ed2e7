def shipping_cost(kilograms: int, abroad: bool, express: bool, member: bool) -> int:
    """Four ifs in a row make 16 paths. Compare the criteria."""
    cost = 5
    if kilograms > 20:
        cost += 10
    if abroad:
        cost *= 2
    if express:
        cost += 8
    if member:
        cost -= 3
    return cost
