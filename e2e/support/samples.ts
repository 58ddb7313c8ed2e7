export const FEES = `def late_fee(days, member):
    if days <= 0:
        return 0
    if member:
        return 1
    return 2 * days


def unrelated(text):
    return text.upper()
`;

export const FEES_TESTS = `from fees import late_fee


def test_on_time():
    assert late_fee(0, False) == 0


def test_member():
    assert late_fee(3, True) == 1
`;

export const FEES_FILES = { "fees.py": FEES, "test_fees.py": FEES_TESTS };

/** Its first path is infeasible. */
export const SIGN = `def sign(x: int):
    if x > 0:
        if x < 0:
            return 0
    return 1
`;

/** Thirty lines, with an infeasible path and a division by zero. */
export const ORDER_TOTAL = `def order_total(items: list[tuple[str, int, float]], coupon: str = "", member: bool = False) -> float:
    """The price of an order, with discounts and shipping."""
    if not items:
        raise ValueError("an order needs an item")
    subtotal = 0.0
    heavy = 0
    for name, count, price in items:
        if count <= 0:
            continue
        if name.startswith("box"):
            heavy += count
        subtotal += count * price
    if coupon == "HALF":
        subtotal /= 2
    elif coupon == "TEN":
        subtotal -= 10
    elif coupon:
        raise KeyError(coupon)
    if subtotal > 100:
        shipping = 0
    elif member:
        shipping = 2
    else:
        shipping = 5
    if subtotal > 200 and shipping > 0:
        shipping = 1
    if heavy > 3:
        shipping += 20 / (heavy - 5)
    total = subtotal + shipping
    return round(total, 2)
`;
