"""Tests for durations.py. Generated ones expect what it does today, bugs included."""

from durations import parse_duration


def test_parse_duration():
    """
    Testcase for parse_duration(text: str) -> int | None
    """
    assert parse_duration("90s") == 90
    assert parse_duration("2h") == 120
    assert parse_duration("1m") == 60
    assert parse_duration("1h") == 60
    assert parse_duration("1h 2m") == 90
    assert parse_duration("1h 2m 3s") == 90
    assert parse_duration("1h 2m 3s 4s") == 90
    assert parse_duration("1h 2m 3s 4s 5s") is None
