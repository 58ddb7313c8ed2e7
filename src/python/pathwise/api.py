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


def _on_demand(module: str, name: str) -> Operation:
    """For code that is not needed to run tests."""
    return lambda request, emit: getattr(import_module(f"pathwise.{module}"), name)(request, emit)


_OPERATIONS: dict[str, Operation] = {
    "check": lambda request, _: {"problem": syntax.find_problem(request["text"])},
    "trim": lambda request, _: {"text": syntax.trim_until_valid(request["text"])},
    "measure": session.measure,
    "solve": _on_demand("solver.driver", "solve"),
    "mutants": _on_demand("mutation.verdicts", "run_mutants"),
    "kill": _on_demand("mutation.hunt", "find_killing_test"),
    "stepTest": _on_demand("stepping.runs", "step_test"),
    "tryInput": _on_demand("stepping.runs", "try_input"),
    "races": _on_demand("races.driver", "run_races"),
    "standIns": write_stand_ins,
}


def handle(text: str, send: Callable[[str], None]) -> str:
    request = decode(text)
    work = partial(_OPERATIONS[request["op"]], request, lambda event: send(encode(event)))
    if "tests" in request:
        session.warm_up()
    return encode(isolated(work) if "project" in request else work())
