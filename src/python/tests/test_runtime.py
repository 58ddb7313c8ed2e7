import asyncio
import itertools
import random
import re
import sys

import pytest

from pathwise.eventloop import Deadlock, VirtualLoop
from pathwise.messages import shorten
from pathwise.probes.abridge import abridge
from pathwise.stand_ins.missing import undefined_names
from pathwise.syntax import find_problem, trim

pytestmark = pytest.mark.pyodide

# In Pyodide it is the default loop.
LOOP = None if sys.platform == "emscripten" else VirtualLoop


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('x = 1\nprint "a"', 2),
        ("def f():\n    a\n      b", 3),
        ("try:\n    a\nb", 3),
        ("break", 1),
        ("a\0", 1),
    ],
)
def test_code_that_tree_sitter_accepts_is_refused(text, line):
    assert find_problem(text)["line"] == line


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("a = 1\nb = (2,", "a = 1"),
        ("def f():\n    a\n    if b:", "def f():\n    a"),
        ("a = 1\nThat was all.\nb = 2", "a = 1"),
        ("(", ""),
    ],
)
def test_trimming_drops_lines_from_the_end(text, kept):
    assert trim({"text": text}, print) == {"text": kept}


def test_shortening_keeps_both_ends():
    short = shorten("start" + "x" * 1000 + "end", 20)
    assert short.startswith("start") and short.endswith("end") and "988 characters" in short


def test_abridging_to_the_least_keeps_each_distinct_turn_of_each_run_of_a_loop():
    outer, inner, a, b, done = 1, 2, 3, 4, 5
    signals = [outer, *[inner, a] * 200, done, outer, *[inner, a, inner, b] * 200, done]
    assert abridge(signals, {outer: [], inner: [outer]}, 14)[0] == [
        *(outer, inner, a, inner, a, done),
        *(outer, inner, a, inner, b, inner, b, done),
    ]


@pytest.mark.parametrize("seed", range(10))
def test_abridging_keeps_which_turn_follows_which_and_what_comes_between(seed):
    def relations(signals):
        kinds = "".join(map(str, signals[1::2]))
        pairs = set(itertools.pairwise(kinds))
        # A definition in one kind of turn reaches a use in another, unless a third comes between.
        flows = itertools.product("2345", repeat=3)
        return pairs, {(a, b, c) for a, b, c in flows if re.search(f"{a}[^{a}{b}]*{c}", kinds)}

    turns = random.Random(seed).choices([2, 3, 4, 5], [200, 200, 3, 1], k=1500)
    signals = [signal for kind in turns for signal in (1, kind)]
    short, loss = abridge(signals, {1: []}, 20_000)
    assert loss is None
    assert len(short) < len(signals) / 5
    assert relations(short) == relations(signals)


def test_callbacks_run_first_in_first_out_and_timers_by_their_time():
    order = []

    async def main():
        loop = asyncio.get_running_loop()
        loop.call_later(2, order.append, "late")
        loop.call_later(1, order.append, "cancelled").cancel()
        loop.call_soon(order.append, "first")
        loop.call_soon(order.append, "second")
        await asyncio.sleep(3)
        return loop.time()

    assert asyncio.run(main(), loop_factory=LOOP) == 3
    assert order == ["first", "second", "late"]


def test_a_wait_that_nothing_can_end_is_an_error():
    with pytest.raises(Deadlock):
        asyncio.run(asyncio.Event().wait(), loop_factory=LOOP)


def test_undefined_names_leave_out_all_that_is_bound():
    text = "import os\n@app.get\ndef f(a):\n    global made\n    made = [b for b in a]\n    return len(made), os, logger, __file__"
    assert undefined_names(text) == ["app", "logger"]
