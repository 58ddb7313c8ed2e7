import re

import pytest

from pathwise.solver.focal import ARGUMENTS
from pathwise.solver.search import explorer
from pathwise.solver.search.comparisons import distance_to_flip
from pathwise.solver.search.goals import REACHED, Goal, SignalSequence, Walk
from pathwise.solver.writing import writer


def guarded_by(parameters, condition, above=""):
    names = ", ".join(each.partition(":")[0] for each in parameters.split(", "))
    return f"""{above}
def decide({names}):
    if {condition}:
        return "hit"
    return "miss"

def focal({parameters}):
    return decide({names})
"""


@pytest.mark.parametrize(
    ("parameters", "condition", "call"),
    [
        ("x: int", "3 * x + 11 == 70_001", "focal(23330)"),
        ("text: str", "text[::-1][::-1] == 'open' + ' sesame'", 'focal("open sesame")'),
        ("items: list[int]", "len(items) == 23", "focal([1] * 23)"),
        ("day: date", "day.year == 1666", "focal(date(1666, 1, 1))"),
        ("row", "row.get('kind') == 'refund'", 'focal({"kind": "refund"})'),
    ],
)
def test_the_search_finds_the_simplest_input_that_meets_a_narrow_condition(
    parameters, condition, call, solve
):
    notes, tests = solve(guarded_by(parameters, condition, "from datetime import date"))
    assert notes == []
    assert f'assert {call} == "hit"' in tests


def test_the_same_seed_gives_the_same_tests(solve):
    source = guarded_by("a: list[int], b: str", "len(a) > 2 and a[0] > a[1] > len(b)")
    assert solve(source, seed=3) == solve(source, seed=3)


def test_operands_that_raise_do_not_end_the_search_or_count_as_its_bug(solve):
    hostile = """
class Hostile(list):
    def __iter__(self): raise SystemExit
    def __len__(self): raise KeyError
    def __eq__(self, other): return False
"""
    notes, tests = solve(guarded_by("a: list[int], x: int", "a == Hostile() or x * 2 == 9_000", hostile))
    assert notes == []
    assert any('4500) == "hit"' in each for each in tests)


def test_an_input_that_makes_no_test_does_not_cost_the_others_theirs(solve, monkeypatch):
    write = writer.Writer.write

    def write_only_three(self, value):
        return write(self, value) if value.parts[ARGUMENTS].parts == (3,) else None

    monkeypatch.setattr(writer.Writer, "write", write_only_three)
    _, tests = solve(guarded_by("x: int", "x == 3"))
    assert tests == ['assert focal(3) == "hit"']


@pytest.mark.parametrize(("module", "name"), [(explorer, "substitutions"), (writer, "_expecting_result")])
def test_a_bug_in_the_solver_is_reported(module, name, solve, monkeypatch):
    monkeypatch.setattr(module, name, None)
    notes, _ = solve(guarded_by("x: int", "x * x == 2"))
    assert any("a bug in Pathwise, not in your code: TypeError in " in each for each in notes)


@pytest.mark.parametrize(
    ("op", "outcome", "left", "right", "distance"),
    [("<", 0, 10, 3, 7), ("==", 0, "cat", "cuts", 2), ("==", 1, 5, 5, 1), ("in", 0, 8, [1, 10], 2)],
)
def test_the_distance_to_a_comparisons_other_outcome(op, outcome, left, right, distance):
    assert distance_to_flip(op, (outcome, left, right)) == distance


@pytest.mark.parametrize(
    ("edges", "exited", "progress"),
    [((0, 1, 2), True, REACHED), ((0, 3, 4, 1, 2), True, REACHED), ((0, 1, 2), False, 3), ((0, 5), True, 1)],
)
def test_a_goal_allows_its_detours_and_counts_the_edges_taken(edges, exited, progress):
    matcher = {
        "edges": [0, 1, 2],
        "exits": True,
        "detours": [{"resumes": 1, "within": [3, 4], "closing": [4]}],
    }
    assert Goal(matcher, [0] * 6).progress(Walk(edges, exited, False)) == progress


def test_a_sequence_of_signals_may_lie_anywhere_in_a_run():
    goal = SignalSequence([1, 2, 3])
    assert [goal.progress(run) for run in ("\5\1\2\3\5", "\1\2\5\3", "")] == [REACHED, 2, 0]


@pytest.mark.parametrize(
    ("body", "call"),
    [
        ("a, b = given[0]\n    return hit(a < b)", r"focal\(\[\(-?\d+, -?\d+\)"),
        ("table = {(0, 0): 0}\n    table.update(given)\n    return hit(table[0, 0] > 0)", r"\{\(0, 0\): \d"),
        ("return [hit(a < b) for a, b in sorted(given, key=given.get)]", r"focal\(\{\(.+, .+\): "),
        (
            "def go(node, depth):\n        return hit(depth > 1), [go(each, depth + 1) for each in node.after]\n"
            "    return go(given, 0)",
            r"Node\(after=\[Node\(after=\[Node",
        ),
    ],
)
def test_pairs_edges_and_nodes_are_guessed_from_their_use(body, call, solve):
    helper = "def hit(is_hit):\n    if is_hit:\n        return 'hit'\n    return 'miss'\n"
    _, tests = solve(f"{helper}def focal(given):\n    {body}\n")
    assert any(re.search(call, test) and "hit" in test for test in tests), tests
