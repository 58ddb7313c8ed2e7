"""The parts that need no project and no host."""

import ast
import errno
from dataclasses import dataclass

import pytest

from pathwise import limits
from pathwise.advice import explain_import_failure
from pathwise.deadline import Stopped
from pathwise.fuel import Fuel, counting, meter
from pathwise.probes.expressions import Watcher
from pathwise.probes.record import Call
from pathwise.probes.statements import add_probes
from pathwise.races.bans import first_violation
from pathwise.runner.distinct_calls import DistinctCalls
from pathwise.runner.safe_repr import safe_repr
from pathwise.runner.sandbox_errors import limit_causing
from pathwise.stepping.values import show


def call_with_probes(text, *arguments):
    tree, call = ast.parse(text), Call()
    call.function, call.errors, call.halted, call.leaving = 1, None, None, None
    table, names = add_probes(tree, text, Watcher()), {"@enter": lambda _line: call}
    exec(compile(tree, "<source>", "exec"), names)
    try:
        names["f"](*arguments)
    except (ZeroDivisionError, Stopped):
        assert call.errors
    signals, end = call.ending()
    return [table.names[signal] for signal in signals], end


def stop():
    raise Stopped


@pytest.mark.parametrize(
    ("body", "argument", "signals", "end"),
    [
        ("if x: pass", 0, ["2:1:false"], "returned"),
        ("for _ in x: pass", "ab", ["2:1:true", "2:1:true", "2:1:false"], "returned"),
        ("return x or 1 / x", 0, ["2:8:2:9:false", "raised"], "raised"),
        ("if x: x()", stop, ["2:1:true"], "cut"),
    ],
)
def test_probes_report_each_decision_and_the_end(body, argument, signals, end):
    assert call_with_probes(f"def f(x):\n {body}", argument) == (signals, end)


def test_a_full_set_of_calls_still_takes_one_with_a_new_pair_of_signals():
    kept = DistinctCalls(max_calls=1, max_signals=100)
    for signals in [(2, 2, 3), (2, 2, 2, 3), (3, 2)]:
        kept.add(signals, "returned", None)
    assert [signals for signals, _ in kept.calls] == [(2, 2, 3), (3, 2)]
    assert kept.left_out == {2, 3}


@dataclass
class Touchy:
    size: int

    def __repr__(self):
        raise ValueError


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Touchy(3), "Touchy(size=3)"),
        (list(range(9)), "[0, 1, 2, 3, 4, 5, ...]"),
        ({"a": [[1]]}, "{'a': [...]}"),
        (1 << 1000, "<an int of 1001 bits>"),
    ],
    ids=["object", "long", "deep", "huge"],
)
def test_an_operand_is_shown_briefly_and_without_its_own_repr(value, text):
    assert safe_repr(value) == text


def test_the_stepper_keeps_the_order_of_a_dict_and_survives_a_failing_repr():
    assert show({"b": 1, "a": 2}) == "{'b': 1, 'a': 2}"
    assert show(Touchy(3)) == "<Touchy instance>"


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        (RuntimeError("can't start new thread"), limits.THREADS),
        (OverflowError("Python int too large to convert to C long"), limits.WORD_SIZE),
        (OSError(errno.ENOSYS, "no"), limits.lacking("a call to the system")),
        (OSError(errno.ENOENT, "no"), None),
        (ValueError("bad input"), None),
    ],
)
def test_only_an_error_of_the_sandbox_is_a_limit(error, reason):
    assert limits.limit_behind(error) == reason


def test_a_limit_is_found_behind_causes_and_groups_even_in_a_cycle():
    outer = ValueError()
    outer.__cause__ = ExceptionGroup("", [outer, RuntimeError("can't start new thread")])
    assert limit_causing(outer).startswith("Threads cannot run here")


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (ModuleNotFoundError(name="yaml"), "press Install in the page"),
        (SystemExit(), "calls exit()"),
        (Stopped(), "never ends"),
        (NameError("name 'x' is not defined"), "Define or import"),
    ],
)
def test_a_failed_import_says_what_to_do(error, words):
    assert words in explain_import_failure(error)


def test_fuel_stops_an_endless_loop_by_count():
    fuel, code = Fuel(), compile("while True: turns.append(1)", "<source>", "exec")
    turns = []
    with counting(fuel.burn), pytest.raises(Stopped):
        meter(code)
        fuel.fill(100)
        exec(code, {"turns": turns})
    assert len(turns) == 100


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("await run.idle()", None),
        ("import time", "invented"),
        ("run._guard", "invented"),
        ("raise run", "weakened"),
        ("open('x')", "crashed"),
    ],
)
def test_a_written_race_test_may_only_perform_events(line, fault):
    violation = first_violation(ast.parse(f"async def scenario(run, adapter):\n    {line}"))
    assert (violation and violation[0]) == fault
