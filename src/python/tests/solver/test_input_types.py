"""Laws that every entry of the registry keeps, so a new entry is tested as soon as it is listed."""

import collections
import math
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from http import HTTPStatus
from itertools import islice
from pathlib import Path
from typing import Protocol

import pytest

from pathwise.solver.infer.guesses import guess_types
from pathwise.solver.infer.usage import Usage, View
from pathwise.solver.input_types.registry import INPUT_TYPES
from pathwise.solver.search.comparisons import gap
from pathwise.solver.shapes.base import UNFIT, Node, build, slots
from pathwise.solver.side_effects import SideEffectGuard
from pathwise.solver.writing.assertions import assertions
from pathwise.solver.writing.script import Script
from pathwise.solver.writing.snapshot_builder import SnapshotBuilder

NESTED = [list[list[int]], dict[str, tuple[float, bytes]], set[date] | None, HTTPStatus]
ANNOTATIONS = [*(each.cls for each in INPUT_TYPES if each.cls), *NESTED]
# Building a path makes files, and a function equals only itself.
WRITABLE = [each for each in ANNOTATIONS if each not in (Path, collections.abc.Callable)]


@pytest.fixture(autouse=True)
def libraries_for_their_types(request):
    annotation = getattr(request.node, "callspec", None) and request.node.callspec.params.get("annotation")
    if getattr(annotation, "__module__", "").startswith("pathwise"):
        request.getfixturevalue("real_libraries")


def evaluate(script, source):
    names = {"math": math, "pytest": pytest}
    exec("\n".join([*script.imports, *script.lines]), names)
    return eval(source, names), names


def comparable(value):
    """Text is equal where NaNs are not. Streams and iterators are compared by their content."""
    if isinstance(value, collections.abc.Iterator):
        return repr(list(value))
    return sorted(map(repr, value)) if isinstance(value, set | frozenset) else repr(value)


def is_in_shape(shape, value):
    parts = slots(value) if type(value) is Node else []
    return shape.owns(value) and all(slot.shape.owns(slot.value) for slot in parts)


def test_no_class_has_two_entries():
    classes = [cls for each in INPUT_TYPES for cls in (each.cls, *each.aliases) if cls]
    assert len(classes) == len(set(classes))


@pytest.mark.parametrize("annotation", ANNOTATIONS, ids=str)
def test_mutating_and_simplifying_stay_in_the_shape(annotation, shape_of, samples):
    shape = shape_of(annotation)
    for value, rng in samples(shape):
        for _ in range(3):
            assert all(is_in_shape(shape, each) for each in (value, *islice(shape.simpler(value), 5)))
            value = shape.mutate(value, rng)


@pytest.mark.parametrize("annotation", WRITABLE, ids=str)
def test_a_written_value_evaluates_to_the_built_one(annotation, shape_of, samples):
    for value, _ in samples(shape_of(annotation)):
        script = Script("json")
        written, _ = evaluate(script, script.write(value))
        assert comparable(written) == comparable(build(value, SideEffectGuard()))


@pytest.mark.parametrize("annotation", WRITABLE, ids=str)
def test_the_assertions_on_a_value_hold_for_it(annotation, shape_of, samples):
    for value, _ in samples(shape_of(annotation), 15):
        script, real = Script("json"), build(value, SideEffectGuard())
        lines = list(assertions("result", [SnapshotBuilder(script).take(real)]))
        exec("\n".join(lines), evaluate(script, "None")[1] | {"result": real})


@pytest.mark.parametrize("real", [Decimal("NaN"), Decimal("sNaN"), Fraction(10**400), 10**400], ids=type)
@pytest.mark.parametrize("annotation", [int, float, Decimal, Fraction])
def test_a_number_that_the_search_cannot_work_with_is_not_adopted(annotation, real, shape_of):
    assert shape_of(annotation).adopt(real) is UNFIT


def test_a_protocol_can_stand_in_a_type_annotation(shape_of, samples):
    class Closer(Protocol):
        def close(self): ...

    value, _ = next(samples(shape_of(type[Closer])))
    assert build(value, SideEffectGuard()) is Closer


@pytest.mark.parametrize(
    ("name", "attributes", "expected"),
    [
        ("has_items", [], bool),
        ("options", [], dict),
        ("prices", [], list),
        ("row_count", [], int),
        ("x", ["total_seconds"], timedelta),
        ("x", ["bit_length"], int),
        ("x", ["suffix", "parent"], Path),
        ("x", ["balance"], object),
    ],
)
def test_a_type_is_guessed_from_a_name_or_from_attributes(name, attributes, expected):
    usage = Usage(attributes={each: Usage() for each in attributes})
    assert next(iter(guess_types(View([usage]), name))) is expected


def test_distances_are_counted_in_the_unit_of_their_type():
    assert gap(date(2024, 1, 4), date(2024, 1, 1)) == 3
    assert gap(timedelta(hours=12), timedelta(days=1)) == -0.5
    assert gap("a", "b") is None
