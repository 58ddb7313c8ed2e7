import pytest

from pathwise.solver.writing.assertions import assertions, changes
from pathwise.solver.writing.literals import attribute, quoted
from pathwise.solver.writing.script import Script
from pathwise.solver.writing.snapshot_builder import SnapshotBuilder


def snapshots(*values):
    return [SnapshotBuilder(Script("json")).take(each) for each in values]


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        ((None, None), ["assert result is None"]),
        ((1 / 3, 1 / 3), ["assert result == pytest.approx(0.333333333)"]),
        ((float("nan"),), ["assert math.isnan(result)"]),
        ((["b", "a"], ["a", "b"]), ['assert sorted(result) == ["a", "b"]']),
        (
            ({"id": 1, "ok": True}, {"id": 2, "ok": True}),
            [
                "assert len(result) == 2",
                'assert isinstance(result["id"], int)',
                'assert result["ok"] is True',
            ],
        ),
        (("<a at 0x7f00>",), ["assert isinstance(result, str)"]),
        (
            (2**2000,),
            [
                "assert isinstance(result, int)",
                "assert result.bit_length() == 2001",
                f"assert result % 1_000_000_007 == {2**2000 % 1_000_000_007:_}",
            ],
        ),
        ((1, "a", 1.0), []),
    ],
    ids=["none", "inexact", "nan", "order", "partly", "address", "huge", "unrelated"],
)
def test_only_what_is_the_same_in_every_run_is_asserted(runs, expected):
    assert list(assertions("result", snapshots(*runs))) == expected


def test_an_argument_is_asserted_only_if_it_changed():
    before, same, longer = snapshots([1], [1], [1, 2])
    assert list(changes("items", before, [same])) == []
    assert list(changes("items", before, [longer])) == ["assert items == [1, 2]"]


def test_quoted_text_evaluates_to_itself(shape_of, samples):
    for text, _ in samples(shape_of(str | bytes), 300):
        assert eval(quoted(text)) == text


def test_a_name_that_source_cannot_spell_goes_through_getattr():
    assert [attribute("a", name) for name in ("b", "class")] == ["a.b", 'getattr(a, "class")']


def test_a_variable_hides_no_builtin_module_or_earlier_variable():
    script = Script("json")
    names = [script.define(hint, "1") for hint in ("list", "os", "row", "row")]
    assert names == ["the_list", "the_os", "row", "row2"]


def test_an_error_is_expected_with_its_message(solve):
    _, tests = solve("""
        def check(age):
            if age < 0:
                raise ValueError("age (years) is negative")

        def focal(age: int):
            check(age)
    """)
    assert 'with pytest.raises(ValueError, match=r"age \\(years\\) is negative"):\n    focal(-1)' in tests


def test_a_procedure_is_tested_by_its_effects(solve):
    _, tests = solve("""
        def add(items):
            items.append(7)
            print("added")

        def focal(items: list[int]):
            add(items)
    """)
    assert tests == [
        'items = []\nfocal(items)\nassert items == [7]\nassert capsys.readouterr().out == "added\\n"'
    ]


def test_the_order_of_a_set_is_not_asserted(solve):
    _, tests = solve("""
        def letters():
            return list({"x", "y", "z"})

        def focal():
            return letters()
    """)
    assert tests == ['assert sorted(focal()) == ["x", "y", "z"]']
