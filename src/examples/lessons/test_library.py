from library import late_fee


def test_no_fee_on_the_due_date():
    assert late_fee(0, is_child=False) == 0
