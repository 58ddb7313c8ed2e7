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
