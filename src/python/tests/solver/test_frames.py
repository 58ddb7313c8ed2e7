"""pandas has no wheel for WebAssembly on an index, so its inputs are tried on the native Python alone."""

from pathlib import Path

import pytest

SCORES = Path(__file__).parents[4] / "fixtures/projects/scores.py"

pytestmark = pytest.mark.usefixtures("real_libraries")


def written_for(solve, source, call, parameters):
    notes, tests = solve(f"{source}\n\ndef outer({parameters}):\n    return {call}\n")
    assert notes == []
    return tests


def test_a_frame_has_the_columns_that_the_code_reads(solve):
    tests = written_for(
        solve, SCORES.read_text(), "big_orders(orders, floor)", "orders: pd.DataFrame, floor: float"
    )
    assert len(tests) >= 2
    assert all('"price"' in each and '"qty"' in each and "assert_frame_equal" in each for each in tests)


def test_a_series_and_a_frame_that_only_its_use_shows(solve):
    source = """import pandas as pd

def best(sales, weights: pd.Series):
    totals = sales.groupby("city")["amount"].sum()
    if totals.max() > 100:
        return totals
    if weights.mean() < 0:
        return weights.abs()
    return len(sales.dropna())
"""
    tests = written_for(solve, source, "best(sales, weights)", "sales, weights: pd.Series")
    assert sum("assert_series_equal" in each for each in tests) >= 2
    assert all("pd.DataFrame(" in each for each in tests)
