"""Answers the request `learn`, with an adapter and a table of what each call did."""

import importlib
import logging
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import replace
from types import ModuleType
from typing import Any

from pathwise import deadline, project
from pathwise.advice import explain_import_failure
from pathwise.messages import Emit
from pathwise.protocol import (
    LearnedEdge,
    LearnedOperation,
    LearnedSubject,
    LearnEvent,
    LearnReply,
    LearnRequest,
)
from pathwise.races.learning import classes, subjects
from pathwise.races.learning.adapter import adapter_text, parameters_of, qualified
from pathwise.races.learning.gauges import Refusal
from pathwise.races.learning.inputs import Inputs
from pathwise.races.learning.interface import Arguments, CannotLearn, Interface, Operation
from pathwise.races.learning.machine import MAX_DEPTH, Edge, Machine, calls_of
from pathwise.races.learning.operations import method_operation
from pathwise.races.learning.probing import BLOCKED, Call, Probe, Prober, StoppedClock, Unfit, Weather
from pathwise.races.playing import Player, player
from pathwise.solver import audit
from pathwise.streams import Output, no_input
from pathwise.threads import sandboxed
from pathwise.threads.scheduler import Deadlock, Scheduler

_SECONDS = 50
_WEATHERS = (*map(Weather, range(1, 6)), Weather(has_calendar=True), Weather(leaps=True))


def _edge(state: int, edge: Edge) -> LearnedEdge:
    return {
        "state": state,
        "args": list(edge.call.args),
        "outcome": edge.outcome,
        "isRaised": edge.is_raised,
        "to": edge.to,
        "tag": edge.tag,
    }


def _operation(
    interface: Interface,
    operation: Operation,
    edges: list[LearnedEdge],
    late: Probe | None = None,
    refusals: Iterable[Refusal] = (),
) -> LearnedOperation:
    return {
        "name": operation.name,
        "parameters": parameters_of(interface, operation),
        "kind": operation.kind,
        "isCompound": operation.is_compound,
        "release": operation.release,
        "isRelease": operation.is_release,
        "edges": edges,
        "givesUp": {"outcome": late.outcome, "isRaised": late.error is not None} if late else None,
        "whileBusy": [
            {"args": list(call.args), "outcome": outcome, "isRaised": is_raised}
            for call, outcome, is_raised in refusals
            if call.operation == operation.name
        ],
    }


def _subject(
    interface: Interface, adapter: str, operations: list[LearnedOperation], machine: Machine | None
) -> LearnedSubject:
    return {
        "name": interface.name,
        "isProgram": interface.is_program,
        "usesThreads": interface.uses_threads,
        "adapter": adapter,
        "parameters": interface.arguments.parameters,
        "starts": [{"args": list(call.args), "state": state} for call, state in machine.starts.items()]
        if machine
        else [],
        "states": [dict(each.fields) for each in machine.states] if machine else [],
        "depth": None
        if not machine or machine.is_complete
        else min(MAX_DEPTH, len(machine.states[-1].history) - 1),
        "operations": operations,
        "notes": interface.notes,
    }


def _try_invariant(given: str, text: str, imports: list[str], interface: Interface, prober: Prober) -> None:
    check = Operation("check", "{1}", Arguments(text, prelude=imports))
    prober.use(replace(interface, operations=[check]))
    with suppress(Unfit):
        probe = prober.outcomes([Call("set_up", interface.arguments.cases[0]), Call(check.name)])[-1]
        if probe.error:
            raise CannotLearn(
                f"The invariant {given} raises {probe.outcome} on a new object: {probe.error}"[:400]
            )


def _learn_class(
    request: LearnRequest, module: ModuleType, name: str | None, prober: Prober
) -> LearnedSubject:
    checks = [qualified(each, module, "An invariant") for each in request["invariants"]]
    if request["make"] is not None:
        interface, made = classes.by_expression(module, request["make"], prober)
        if name and not isinstance(made, subjects.named(module, name, is_class=True)):
            raise CannotLearn(f"{request['make']} gives {type(made).__name__}, and not {name}.")
    else:
        assert name
        way = (
            "with --make, as in --make '{0}(...)'"
            if request["near"] is None
            else "under Make it with, as in {0}(...)"
        )
        cls = subjects.named(module, name, is_class=True)
        interface, made = classes.by_constructor(module, name, cls, prober, f"Say how to make one {way}.")
    for given, (text, imports) in zip(request["invariants"], checks, strict=True):
        _try_invariant(given, text, imports, interface, prober)
    machine, giving_up, refusals = classes.learn_class(interface, made, module, prober)
    operations = [
        _operation(
            interface,
            each,
            [_edge(*found) for found in machine.edges_for(each)],
            giving_up.get(each.name),
            refusals,
        )
        for each in interface.operations
    ]
    adapter = adapter_text(
        interface, [text for text, _ in checks], [line for _, lines in checks for line in lines]
    )
    return _subject(interface, adapter, operations, machine)


def _program_edges(interface: Interface, operation: Operation, prober: Prober) -> Iterator[LearnedEdge]:
    """What it gives when each thread or task runs for as long as it can. An empty outcome says nothing of the result."""
    prober.use(interface)
    for call in calls_of(interface, operation):
        [usual] = prober.outcomes([call])
        is_steady = usual.outcome == "ok" or all(
            prober.outcomes([call], each)[0].outcome == usual.outcome for each in _WEATHERS
        )
        note = f"The result of {interface.name} depends on the clock or on chance, so it is not compared."
        interface.notes += [note] * (not is_steady and note not in interface.notes)
        is_known = is_steady and not usual.error and usual.outcome != BLOCKED
        if isinstance(usual.error, Exception) and not isinstance(usual.error, AssertionError):
            shown = f"{interface.name}({', '.join(map(repr, call.args))})"
            raise CannotLearn(
                f"{shown} raises {usual.outcome} under the plainest schedule: {usual.error}"[:400]
            )
        yield _edge(0, Edge(call, usual.outcome if is_known else "", False, 0, None))


def _learn_program(request: LearnRequest, module: ModuleType, name: str, prober: Prober) -> LearnedSubject:
    function = subjects.named(module, name, is_class=False)
    if request["make"] is not None or request["invariants"]:
        raise CannotLearn(
            f"{name} is a function, so there is no object to make or to check. Put an assert into it."
        )
    interface = Interface(module.__name__, name, "", uses_threads=subjects.uses_threads(function))
    classes.require_threads(interface)
    operation = method_operation(name, function, Inputs(module, None, interface.uses_threads), is_bound=False)
    interface.operations = [operation]
    try:
        if operation.alternatives:
            classes.choose_arguments(interface, operation, prober, [])
        edges = list(_program_edges(interface, operation, prober))
    except Unfit as unfit:
        raise CannotLearn(f"{name} cannot be searched: it {unfit}.") from None
    return _subject(interface, adapter_text(interface), [_operation(interface, operation, edges)], None)


def _import(opened: project.Project, stage: Player) -> Any:
    if clash := opened.name_clash():
        raise CannotLearn(clash)
    try:
        with Scheduler() if stage.threading else nullcontext():
            return importlib.import_module(opened.module)
    except (Exception, SystemExit, Deadlock) as error:
        raise CannotLearn(explain_import_failure(error)) from None


def _learn(request: LearnRequest, opened: project.Project) -> LearnedSubject:
    stopped = StoppedClock()
    sys.stdout = sys.stderr = Output()
    sys.stdin = no_input()
    logging.root.addHandler(logging.NullHandler())
    with (
        stopped.installed(),
        player(sandboxed.is_available()) as stage,
        warnings.catch_warnings(action="ignore"),
    ):
        module = _import(opened, stage)
        name, function = request["className"], request["functionName"]
        if not (name or function or request["make"] is not None):
            found = subjects.likeliest(module, request["near"])
            name, function = (found, None) if isinstance(vars(module)[found], type) else (None, found)
        prober = Prober(stage, module, stopped)
        with audit.installed():
            return (
                _learn_program(request, module, function, prober)
                if function
                else _learn_class(request, module, name, prober)
            )


def learn(request: LearnRequest, _emit: Emit[LearnEvent]) -> LearnReply:
    try:
        with project.opened(request["project"]) as opened, deadline.limit(_SECONDS):
            return {"problem": None, "subject": _learn(request, opened)}
    except (CannotLearn, sandboxed.NoStackSwitching) as error:
        return {"problem": str(error), "subject": None}
    except deadline.Stopped:
        return {
            "problem": f"The code took more than {_SECONDS} s over calls that came one at a time.",
            "subject": None,
        }
