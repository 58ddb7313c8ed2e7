"""The one entry point that the host calls."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from pathwise import syntax
from pathwise.isolation import decode, encode, isolated
from pathwise.messages import Emit, Json
from pathwise.runner import session
from pathwise.stand_ins.missing import write_stand_ins

Operation = Callable[[Json, Emit], Json]

_OPERATIONS: dict[str, Operation] = {
    "check": lambda request, _: {"problem": syntax.find_problem(request["text"])},
    "trim": lambda request, _: {"text": syntax.trim_until_valid(request["text"])},
    "measure": session.measure,
    "standIns": write_stand_ins,
}
_ON_DEMAND = {
    "solve": ("solver.driver", "solve"),
    "isolate": ("solver.hermetic.written_tests", "isolate_tests"),
    "mutants": ("mutation.verdicts", "run_mutants"),
    "kill": ("mutation.kill_search", "find_killing_test"),
    "stepTest": ("stepping.runs", "step_test"),
    "tryInput": ("stepping.runs", "try_input"),
    "races": ("races.driver", "run_races"),
}
"""The module and the name of each operation whose code is not needed to run tests."""


def _load(op: str) -> Operation:
    """Imports it outside the isolation, so that it is there for the next request."""
    if op not in _OPERATIONS:
        module, name = _ON_DEMAND[op]
        _OPERATIONS[op] = getattr(import_module(f"pathwise.{module}"), name)
    return _OPERATIONS[op]


def handle(text: str, send: Callable[[str], None]) -> str:
    request = decode(text)
    work = partial(_load(request["op"]), request, lambda event: send(encode(event)))
    if "tests" in request:
        session.warm_up()
    return encode(isolated(work) if "project" in request else work())
