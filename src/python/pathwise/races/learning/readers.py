"""Adds readers for what only a call with arguments shows, such as `get(key)`, so that every run ends with a look at it."""

from collections.abc import Iterator
from dataclasses import replace

from pathwise.races.learning.interface import Arguments, Operation
from pathwise.races.learning.machine import Machine
from pathwise.races.learning.operations import operation_name

_MAX_ADDED = 4


def _answers(machine: Machine, operation: Operation) -> list[str] | None:
    """By state. None unless it always only reads."""
    edges = list(machine.edges_for(operation))
    only_reads = all(
        edge.to == at and not edge.outcome.startswith(("a new ", "the same ")) for at, edge in edges
    )
    has_result = any(edge.outcome != "ok" and not edge.is_raised for _, edge in edges)
    return (
        [edge.outcome for _, edge in edges]
        if only_reads and has_result and len(edges) == len(machine.states)
        else None
    )


def _cases_of(operation: Operation) -> Iterator[Operation]:
    arguments = operation.arguments
    for case in arguments.cases if arguments.parameters else ():
        yield replace(
            operation,
            name=operation_name("_".join([operation.name, "of", *map(str, case)])),
            arguments=Arguments(arguments.given(case), prelude=arguments.prelude),
            is_compound=False,
            case_of=(operation.name, case),
        )


def add_keyed_readers(machine: Machine) -> None:
    """One is added only if it tells states apart that the other readers do not."""
    interface = machine.interface
    plain = [
        each for each in interface.operations if not (each.release or each.is_release or each.timed_form_of)
    ]
    known = [found for each in plain if (found := _answers(machine, each))]
    added = 0
    for reader in (each for operation in plain for each in _cases_of(operation) if not interface.has_twin):
        answers = _answers(machine, reader)
        if not answers or added == _MAX_ADDED or interface.find(reader.name):
            continue
        if len(set(zip(*known, answers, strict=True))) > max(1, len(set(zip(*known, strict=True)))):
            interface.operations.append(reader)
            known.append(answers)
            added += 1
