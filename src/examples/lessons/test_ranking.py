from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from ranking import ranked


@given(st.lists(st.integers(0, 9)))
def test_highest_first(scores):
    assert all(a >= b for a, b in pairwise(ranked(scores)))
