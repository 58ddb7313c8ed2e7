from unittest.mock import Mock

from reminders import remind


def test_counts_the_overdue():
    assert remind({"Ann": -1}, Mock()) == 1
