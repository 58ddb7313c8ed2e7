"""Whole requests, as the host makes them."""

from pkgutil import resolve_name
from typing import get_args, get_type_hints

import pytest

from pathwise import api, protocol

SUBJECT = "def sign(n):\n    if n < 0:\n        return -1\n    return 1\n"
TESTS = """from subject import sign

def test_negative():
    assert sign(-5) == -1

def test_wrong():
    assert sign(5) == 0

def test_endless():
    while True:
        pass
"""


@pytest.fixture
def project(project_of):
    return project_of({"subject.py": SUBJECT, "test_subject.py": TESTS})


@pytest.mark.parametrize("op", sorted({*protocol.OPERATIONS, *api.HANDLERS}))
def test_each_handler_takes_and_gives_the_messages_of_its_operation(op):
    """mypy checks a handler against its annotations, and cannot follow the table's strings."""
    request, emit, reply = get_type_hints(resolve_name(f"pathwise.{api.HANDLERS[op]}")).values()
    assert (request, *get_args(emit), reply) == protocol.OPERATIONS[op]


def test_a_run_gives_results_traces_and_coverage(ask, project):
    reply, events = ask(
        "measure", project=project, tests="test_subject.py", seconds=1, seed=0, skip=[], shallow=[]
    )
    results = [event["result"] for event in events if event["type"] == "result"]
    assert [result["outcome"] for result in results] == ["passed", "failed", "timeout"]
    assert results[1]["places"] == [{"file": "test_subject.py", "line": 7}]
    [trace] = next(event for event in events if event["type"] == "traces")["calls"]["traces"]
    assert (trace["signals"], trace["end"]) == (["2:4:true"], "returned")
    assert trace["operands"] == {"2:4:true": [["n", "-5"]]}
    assert reply["coverage"]["functions"]["1"]["branches"] == {"covered": 2, "total": 2}


def test_each_mutant_gets_a_verdict(ask, project):
    variants = [
        SUBJECT.replace("-1", "0"),
        SUBJECT.replace("<", "<="),
        SUBJECT.replace("return -1", "while n: pass"),
        f"{SUBJECT}1 / 0",
    ]
    killers = ["test_negative", "test_wrong"]
    _, events = ask("mutants", project=project, tests="test_subject.py", killers=killers, variants=variants)
    assert {"type": "killers", "names": ["test_negative"]} in events
    kills = [event["kill"] for event in events if event["type"] == "verdict"]
    assert [kill and kill["cause"] for kill in kills] == ["failed", None, "endless", "import"]


def test_stepping_a_test_gives_its_lines_and_its_result(ask, project):
    limits = {"seconds": 30, "isShallow": False, "seed": 0, "skip": []}
    reply, _ = ask("stepTest", project=project, tests="test_subject.py", line=1, name="test_wrong", **limits)
    assert [step["line"] for step in reply["steps"]] == [2, 4, 4]
    assert reply["result"]["outcome"] == "failed"


@pytest.mark.parametrize(
    ("call", "ending", "problem"),
    [
        ("sign(-2)", "returns", ""),
        ("sign(None)", "raises", ""),
        ("sign()", None, "The call did not get as far"),
        ("sign(", None, "The arguments are not valid"),
    ],
)
def test_a_typed_call_has_an_ending_or_a_problem(ask, project, call, ending, problem):
    fields = {"line": 1, "seconds": 30, "isShallow": False, "setUp": "", "isStatement": False}
    reply, _ = ask("tryInput", project=project, call=call, **fields)
    assert (reply["ending"] and reply["ending"]["kind"]) == ending
    assert (reply["problem"] or "").startswith(problem)


def test_stand_ins_cover_missing_modules_and_names(ask, project_of):
    reply, _ = ask("standIns", project=project_of({"app.py": "import no_such.db\nlog = logger"}))
    assert (reply["problem"], reply["missing"]) == (None, ["no_such", "logger"])
