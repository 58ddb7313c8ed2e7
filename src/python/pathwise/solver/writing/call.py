"""Writes an input as the lines that set it up, and the call that uses it."""

import asyncio
import itertools
from dataclasses import dataclass
from functools import partial

from pathwise.solver.environment import EnvironmentVariable, Patch
from pathwise.solver.focal import FocalFunction
from pathwise.solver.hermetic.needs import write_isolation
from pathwise.solver.search.execution import Outcome
from pathwise.solver.shapes.base import OMITTED, Node, Value
from pathwise.solver.writing.literals import snake_case
from pathwise.solver.writing.script import Script

_SHOWN_YIELDS = 5
_BUILTIN_FOR = {"__len__": "len", "__str__": "str", "__repr__": "repr"}


@dataclass
class WrittenCall:
    """Either an expression, or statements that leave any value in `result`."""

    expression: str | None = None
    statements: tuple[str, ...] = ()

    def lines(self, keeps_result: bool) -> list[str]:
        if not self.expression:
            return list(self.statements)
        return [f"result = {self.expression}" if keeps_result else self.expression]


def _is_unused(shape: object, outcome: Outcome) -> bool:
    return isinstance(shape, Patch) and shape.is_call and shape not in outcome.guard.used


def _write_environment(environment: Node, outcome: Outcome, script: Script) -> None:
    parts = [
        part for part in environment.parts if part is not OMITTED and not _is_unused(part.shape, outcome)
    ]
    if outcome.needs:
        shapes = [part.shape for part in parts]
        variables = {each.name for each in shapes if isinstance(each, EnvironmentVariable)}
        patched = {
            (getattr(each.owner, "__name__", ""), each.name) for each in shapes if isinstance(each, Patch)
        }
        write_isolation(outcome.needs, script, variables, patched)
    for part in parts:
        if line := script.write(part):
            script.lines.append(line)


def _write_arguments(arguments: Node, script: Script) -> list[str]:
    def write(name: str, part: Value) -> str:
        text = script.write(part)
        return script.watch(name.replace("self", "instance"), text) if type(part) is Node else text

    return arguments.shape.write_each(arguments.parts, write)  # type: ignore[attr-defined,no-any-return]


def _deliver(call: str, outcome: Outcome, script: Script) -> WrittenCall:
    match outcome.delivery:
        case "generator":
            return WrittenCall(f"list({call})")
        case "endless generator":
            return WrittenCall(f"list({script.name_of(itertools.islice)}({call}, {_SHOWN_YIELDS}))")
        case "coroutine":
            return WrittenCall(f"{script.name_of(asyncio)}.run({call})")
        case "async generator":
            script.lines += ["async def collect():", f"    return [item async for item in {call}]", ""]
            return WrittenCall(f"{script.name_of(asyncio)}.run(collect())")
        case "context":
            return WrittenCall(statements=(f"with {call} as result:", "    pass"))
    return WrittenCall(call)


def write_call(focal: FocalFunction, value: Node, outcome: Outcome, script: Script) -> WrittenCall:
    environment, receiver, arguments, follow_ups = value.parts
    _write_environment(environment, outcome, script)
    if focal.access == "constructor":
        callee = script.name_of(focal.owner)
    elif receiver is None:
        callee = script.attribute_of(focal.owner, focal.name) + (f".{focal.unwrap}" if focal.unwrap else "")
    else:
        subject = script.watch(snake_case(focal.owner.__name__), script.write(receiver))
        callee = f"{subject}.{focal.name}"
    given = _write_arguments(arguments, script)
    are_by_position = partial(arguments.shape.are_by_position, arguments.parts)

    match focal.access:
        case "setter":
            return WrittenCall(statements=(f"{callee} = {given[0]}",))
        case "deleter":
            return WrittenCall(statements=(f"del {callee}",))
        case "getter":
            call = callee
        case "method" if focal.name in _BUILTIN_FOR and outcome.ending == "returned":
            call = f"{_BUILTIN_FOR[focal.name]}({subject})"
        case "method" if focal.name == "__call__":
            call = f"{subject}({', '.join(given)})"
        case "method" if focal.name == "__getitem__" and are_by_position(1):
            call = f"{subject}[{given[0]}]"
        case "method" if focal.name == "__setitem__" and focal.is_procedure and are_by_position(2):
            return WrittenCall(statements=(f"{subject}[{given[0]}] = {given[1]}",))
        case "method" if focal.name == "__delitem__" and focal.is_procedure and are_by_position(1):
            return WrittenCall(statements=(f"del {subject}[{given[0]}]",))
        case _:
            call = f"{callee}({', '.join(given)})"
    for later in follow_ups.parts[: outcome.follow_ups]:
        call += f"({', '.join(_write_arguments(later, script))})"
    return _deliver(call, outcome, script)
