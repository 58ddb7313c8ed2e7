import pytest

from pathwise.solver.input_types.sequences import TupleOf
from pathwise.solver.search.shrink import shrink
from pathwise.solver.shapes.base import build
from pathwise.solver.side_effects import SideEffectGuard


def built(value):
    return build(value, SideEffectGuard())


@pytest.mark.parametrize(
    ("annotation", "goal"),
    [
        (list[int], lambda numbers: sum(numbers) > 10),
        (list[list[int]], lambda rows: len(rows) > 1),
        (str, lambda text: len(set(text)) > 2),
        (dict[str, float], lambda table: any(each > 1 for each in table.values())),
        (tuple[int, int], lambda pair: pair[0] == pair[1]),
    ],
    ids=["sum", "grid", "text", "dict", "equal"],
)
@pytest.mark.parametrize("tries", [5, 250])
def test_shrinking_keeps_the_goal_and_ends(annotation, goal, tries, shape_of, samples):
    starts = [value for value, _ in samples(TupleOf([shape_of(annotation)])) if goal(*built(value))]
    assert starts
    for start in starts:
        tried = []
        shrunk = shrink(start, lambda value, tried=tried: tried.append(value) or goal(*built(value)), tries)
        assert goal(*built(shrunk))
        assert len(set(tried)) == len(tried) <= tries


def test_shrinking_ends_at_the_boundary(shape_of):
    shape = TupleOf([shape_of(list[int]), shape_of(str)])

    def works(value):
        numbers, text = built(value)
        return any(number > 41 for number in numbers) and "-" in text

    assert built(shrink(shape.adopt(([5, 900, -3], "xy-zzy")), works)) == ([42], "-")


def test_values_that_must_be_equal_shrink_together(shape_of):
    start = TupleOf([shape_of(int), shape_of(int)]).adopt((731, 731))
    assert built(shrink(start, lambda value: len(set(built(value))) == 1)) == (1, 1)


def test_a_grid_stays_rectangular(shape_of):
    start = TupleOf([shape_of(list[list[int]])]).adopt(([[1, 2, 3], [4, 9, 6], [7, 8, 0]],))

    def works(value):
        (rows,) = built(value)
        return len(rows) > 1 and any(9 in row for row in rows)

    assert list(map(len, built(shrink(start, works))[0])) == [1, 1]


def test_a_list_that_must_keep_an_even_length_shrinks(shape_of):
    shape = TupleOf([shape_of(list[int])])

    def works(value):
        (numbers,) = built(value)
        return len(numbers) % 2 == 0 and len(numbers) > 0 and numbers[0] < numbers[-1]

    assert len(*built(shrink(shape.adopt([[0, 5, 0, 0, 0, 1]]), works))) == 2
