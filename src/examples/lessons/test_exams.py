from exams import outcome


def test_low_mark():
    assert outcome(10, resit=False) == "fail"


def test_middle_mark():
    assert outcome(55, resit=False) != "fail"


def test_high_mark():
    assert outcome(90, resit=False) == "merit"
