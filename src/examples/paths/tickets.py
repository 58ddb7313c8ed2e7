def ticket_price(age: int) -> int:
    """One path here cannot be followed. Which, and why?"""
    price = 12
    if age < 16:
        price -= 6
    if age >= 65:
        price -= 4
    elif age > 80:
        price = 0
    return price
