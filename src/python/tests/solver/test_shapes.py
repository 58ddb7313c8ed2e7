import re
from collections import deque
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Literal

import pytest

from pathwise.solver.infer.context import Context
from pathwise.solver.infer.docstrings import documented_type, example_calls
from pathwise.solver.infer.factory import ShapeFactory
from pathwise.solver.infer.reader import UsageAnalysis
from pathwise.solver.infer.usage import View
from pathwise.solver.shapes.base import build
from pathwise.solver.shapes.regex import sample_match
from pathwise.solver.shapes.rng import Constants, Rng
from pathwise.solver.side_effects import SideEffectGuard
from pathwise.solver.writing.script import Script

pytestmark = pytest.mark.pyodide


def shape_of(annotation):
    return ShapeFactory(UsageAnalysis(), []).shape(annotation, View(), Context({}))


def values_of(shape, count=150):
    rng = Rng(1, Constants(ints=[7], strings=["\"'\\\n"], characters='é"\\'))
    for _ in range(count):
        rng.profile = rng.new_profile()
        value = shape.sample(rng)
        yield from (value, shape.mutate(value, rng), *list(shape.simpler(value))[:3])


@pytest.mark.parametrize(
    "annotation",
    [
        list[list[int]],
        dict[str, tuple[float, bytes]],
        tuple[str, ...],
        set[Decimal],
        frozenset[date],
        deque[Fraction | None],
        tuple[datetime, timedelta, bool],
    ],
)
def test_a_value_as_written_equals_the_value_as_built(annotation):
    for value in values_of(shape_of(annotation)):
        script = Script("json")
        text = script.write(value)
        names = {}
        exec("\n".join(script.imports), names)
        assert eval(text, names) == build(value, SideEffectGuard())


def test_values_keep_to_their_annotation():
    for value in values_of(shape_of(dict[int, list[Literal["a", "b"] | None]])):
        for key, items in build(value, SideEffectGuard()).items():
            assert type(key) is int and type(items) is list and set(items) <= {"a", "b", None}


@pytest.mark.parametrize(
    "pattern", [r"[A-Z]{3}-\d{2,4}(/r)?", r"(?i)(a|bc)+\1[^a-z\s]", r"\w+@\w+\.(?:org|com)", r"(?=.*\d)\S{4}"]
)
def test_samples_of_a_regex_match_it(pattern):
    rng, compiled = Rng(0, Constants()), re.compile(pattern)
    assert sum(bool(compiled.search(sample_match(compiled, rng))) for _ in range(100)) >= 90


@pytest.mark.parametrize(
    "docstring",
    [
        ":type size: list of int",
        ":param list[int] size: how big",
        "Args:\n    size (:obj:`list[int]`, optional): how big",
        "size : list[int]",
    ],
)
def test_documented_types_are_read_in_each_style(docstring):
    assert documented_type(docstring, "size") == "list[int]"


def test_example_calls_are_read_from_a_docstring():
    docstring = ">>> pad('a',\n...     width=2)\n'a '\n>>> pad(unknown)\n>>> other(1)"
    assert list(example_calls(docstring, "pad")) == [(["a"], {"width": 2})]
