"""The one entry point that the host calls."""

import json
from collections.abc import Callable
from importlib import import_module

from pathwise import library, syntax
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
    "trace": session.trace,
    "solve": _on_demand("solver.driver", "solve"),
    "mutants": _on_demand("mutation.verdicts", "run_mutants"),
    "kill": _on_demand("mutation.hunt", "find_killing_test"),
    "stepTest": _on_demand("stepping.runs", "step_test"),
    "tryInput": _on_demand("stepping.runs", "try_input"),
    "races": _on_demand("races.driver", "run_races"),
    "standIns": write_stand_ins,
}

# Bound now, because a test may monkeypatch the json module.
_encode = json.JSONEncoder().encode
_decode = json.JSONDecoder().decode


def handle(text: str, send: Callable[[str], None], on_spoilt: Callable[[str], None]) -> str:
    """Calls `on_spoilt` if the request has left something that a later one could notice."""
    request = _decode(text)
    reply = _encode(_OPERATIONS[request["op"]](request, lambda event: send(_encode(event))))
    if "project" in request and (changed := library.changes()):
        on_spoilt(" ".join(changed[:20]))
    return reply
