"""Writes an input as the lines that set it up, and the call that uses it."""

import asyncio
import itertools
import re
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from pathwise.solver.environment import EnvironmentVariable, FrozenDate, Patch
from pathwise.solver.focal import FocalFunction
from pathwise.solver.frameworks.entry import Entry
from pathwise.solver.hermetic.needs import write_isolation
from pathwise.solver.search.delivery import Delivery
from pathwise.solver.search.execution import Outcome
from pathwise.solver.shapes.base import OMITTED, Node, Value, shapes_in
from pathwise.solver.shapes.linked import Reference
from pathwise.solver.shapes.objects import Arguments, MadeBy
from pathwise.solver.writing.literals import snake_case
from pathwise.solver.writing.script import Script

_SHOWN_YIELDS = 5
_BUILTIN_FOR = {"__len__": "len", "__str__": "str", "__repr__": "repr"}


class Argument(NamedTuple):
    name: str
    text: str
    is_by_keyword: bool


@dataclass
class WrittenCall:
    """Either an expression, or statements that leave any value in `result`."""

    expression: str | None = None
    statements: tuple[str, ...] = ()
    returned: str | None = None
    """After the statements, an expression for what the generator returned."""
    plain: tuple[str, list[Argument]] | None = None
    """The function and its arguments, where the expression is a call of it and no more."""

    def lines(self, keeps_result: bool) -> list[str]:
        if not self.expression:
            return [line if keeps_result else re.sub(r" as result:$", ":", line) for line in self.statements]
        return [f"result = {self.expression}" if keeps_result else self.expression]


def _is_unused(shape: object, outcome: Outcome) -> bool:
    if isinstance(shape, Patch) and isinstance(shape.fields[0], FrozenDate):
        return shape.fields[0] not in outcome.guard.used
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
        if name in script.wanted:
            text = script.variables[name] = script.named(name, text)
        return script.watch(name.replace("self", "instance"), text) if type(part) is Node else text

    return arguments.shape.write_each(arguments.parts, write)  # type: ignore[attr-defined,no-any-return]


def _drive(call: str, how: Delivery, script: Script) -> WrittenCall:
    steps = ["next(generator)", *map(script.write, how.actions)]
    last = steps.pop() if how.has_stopped and how.actions else "next(generator)"
    items = (
        f"[{', '.join(steps)}]"
        if how.actions
        else f"list({script.name_of(itertools.islice)}(generator, {how.items}))"
    )
    lines = [f"generator = {call}", f"result = {items}"]
    if not how.has_stopped:
        return WrittenCall(statements=tuple(lines))
    script.imports["import pytest"] = None
    lines += [
        f"with pytest.raises(StopIteration){'' if how.returned is None else ' as stop'}:",
        f"    {last}",
    ]
    return WrittenCall(statements=tuple(lines), returned=None if how.returned is None else "stop.value.value")


def _deliver(call: str, how: Delivery, script: Script) -> WrittenCall:
    if how.kind == "driven" or how.returned is not None:
        return _drive(call, how, script)
    body = f"raise {script.write(how.actions[0].parts[0])}" if how.actions else "pass"
    match how.kind:
        case "items":
            return WrittenCall(f"list({call})")
        case "endless items":
            return WrittenCall(f"list({script.name_of(itertools.islice)}({call}, {_SHOWN_YIELDS}))")
        case "coroutine":
            return WrittenCall(f"{script.name_of(asyncio)}.run({call})")
        case "async items":
            script.lines += ["async def collect():", f"    return [item async for item in {call}]", ""]
            return WrittenCall(f"{script.name_of(asyncio)}.run(collect())")
        case "async context":
            script.lines += [
                "async def collect():",
                f"    async with {call} as result:",
                f"        {body}",
                "    return result",
                "",
            ]
            return WrittenCall(f"{script.name_of(asyncio)}.run(collect())")
        case "context":
            return WrittenCall(statements=(f"with {call} as result:", f"    {body}"))
    return WrittenCall(call)


def write_call(focal: FocalFunction, value: Node, outcome: Outcome, script: Script) -> WrittenCall:
    environment, receiver, arguments, follow_ups, _ = value.parts
    shapes = shapes_in(value)
    script.names_objects = {each.target for each in shapes if isinstance(each, Reference)}
    _write_environment(environment, outcome, script)
    if isinstance(arguments.shape, Entry):
        return WrittenCall(arguments.shape.write_call(arguments.parts, script))
    if focal.access == "constructor":
        callee = script.write(receiver) if receiver else script.name_of(focal.owner)
    elif receiver is None:
        callee = script.attribute_of(focal.owner, focal.name) + (f".{focal.unwrap}" if focal.unwrap else "")
        script.subject = callee.rpartition(".")[0]
    else:
        hint, subject = snake_case(focal.owner.__name__), script.write(receiver)
        if "self" in script.wanted or any(isinstance(each, MadeBy) and not each.module for each in shapes):
            subject = script.variables["self"] = script.named(hint, subject)
        subject = script.subject = script.watch(hint, subject)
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
    written = _deliver(call, outcome.delivery, script)
    if written.expression == f"{callee}({', '.join(given)})" and type(arguments.shape) is Arguments:
        placed = zip(arguments.shape.placed(arguments.parts), given, strict=True)
        written.plain = (
            callee,
            [
                Argument(each.name, text.removeprefix(f"{each.name}=") if by_keyword else text, by_keyword)
                for (each, _, by_keyword), text in placed
            ],
        )
    return written
