from greetings import greet


def test_greets_a_doctor_in_the_evening():
    assert greet("Who", 20, is_doctor=True) == "Good evening, Dr Who"
