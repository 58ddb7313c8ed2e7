"""Tests for durations.py. Generated ones expect what it does today, bugs included."""

from durations import parse_duration


def test_parse_duration_path_1():
    """Path 1: not text -> None"""
    assert parse_duration("") is None


def test_parse_duration_path_2():
    """Path 2: text, text[-1] not in SECONDS -> raises ValueError"""
    assert parse_duration("90s") == 90


def test_parse_duration_path_3():
    """Path 3: text, not (text[-1] not in SECONDS) -> amount * SECONDS[text[-1]]"""
    assert parse_duration("90s") == 90


def test_parse_duration_path_4():
    """Path 4: text, amount = int(text[:-1]) raises ValueError -> None"""
    assert parse_duration("90s") is None
