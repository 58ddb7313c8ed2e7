def admission(age: int) -> int:
    price = 12
    if age < 16:
        price -= 6
    if age >= 65:
        price -= 4
    elif age > 80:
        price = 0
    return price
