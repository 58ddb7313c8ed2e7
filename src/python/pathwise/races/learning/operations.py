"""Lists what can be called and read on an object."""

import dis
import inspect
import keyword
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from pathwise.races.learning.adapter import TAKEN_NAMES
from pathwise.races.learning.inputs import Inputs, required_among, signature_of, timeout_among
from pathwise.races.learning.interface import Operation
from pathwise.solver.infer.sources import plain_function

STATISTIC = re.compile(r"(^|_)(hits?|miss(es)?|stats?|statistics|metrics)(_|$)")
"""Such tallies are by custom approximate, and would make every state a new one."""

_SPECIAL = {
    "__getitem__": "{0}[{1}]",
    "__contains__": "{1} in {0}",
    "__setitem__": "{0}.__setitem__({1})",
    "__delitem__": "del {0}[{1}]",
    "__call__": "{0}({1})",
    "__next__": "next({0})",
}
_MIXINS = ("collections.abc", "_collections_abc", "typing", "abc", "builtins", "collections", "threading")
"""What a class inherits from these is not its author's promise."""


def operation_name(name: str) -> str:
    plain = re.sub(r"\W", "_", name).strip("_")
    return f"{plain}_" if plain in TAKEN_NAMES or keyword.iskeyword(plain) else plain or "call"


def _members_of(cls: type) -> dict[str, Any]:
    bases = [each for each in cls.__mro__ if each is cls or each.__module__ not in _MIXINS]
    return {name: inspect.getattr_static(cls, name) for base in bases for name in vars(base)}


def is_async(member: object) -> bool:
    return inspect.iscoroutinefunction(member) or inspect.iscoroutinefunction(plain_function(member))


def _is_compound(function: Any) -> bool:
    """Whether it is more than a getter of one attribute, or of that one's length."""
    steps = list(dis.get_instructions(function))
    calls = sum(each.opname in ("CALL", "CALL_KW") for each in steps) - sum(
        each.argval in ("len", "bool") for each in steps
    )
    waits_or_loops = any(each.opname in ("GET_ITER", "GET_AWAITABLE") for each in steps)
    return waits_or_loops or calls > 0 or sum(each.opname == "LOAD_ATTR" for each in steps) > 1


def method_operation(name: str, member: Any, inputs: Inputs, is_bound: bool = True) -> Operation:
    function = plain_function(member)
    parameters = signature_of(function or member, is_bound and not isinstance(member, staticmethod))
    template = _SPECIAL.get(name, f"{{0}}.{name}({{1}})")
    if inspect.isgeneratorfunction(member):
        template = f"[item for _, item in zip(range(5), {template})]"
    first, *alternatives = inputs.for_call(member, parameters)
    return Operation(
        operation_name(name),
        template,
        first,
        alternatives,
        [each.name for each in required_among(parameters)],
        is_async=is_async(member),
        is_compound=bool(function) and _is_compound(function),
        timeout=timeout_among(parameters),
    )


def _assigned_later(members: dict[str, Any]) -> set[str]:
    """The attributes that a method other than the constructor sets."""
    functions = [plain_function(each) for name, each in members.items() if name != "__init__"]
    steps = (each for function in functions if function for each in dis.get_instructions(function))
    return {each.argval for each in steps if each.opname == "STORE_ATTR"}


def operations_of(made: object, inputs: Inputs) -> Iterator[Operation]:
    """Whether one only reads is for a run to show."""
    cls = type(made)
    members = _members_of(cls)
    later = _assigned_later(members)
    for name, member in (members | dict(getattr(made, "__dict__", {}))).items():
        if (name.startswith("_") and name not in _SPECIAL) or STATISTIC.search(name):
            continue
        if isinstance(member, property | cached_property):
            yield Operation(operation_name(name), f"{{0}}.{name}", kind="property")
            if isinstance(member, property) and member.fset:
                setter = method_operation(f"set_{name}", member.fset, inputs)
                setter.template = f"{{0}}.{name} = {{1}}"
                yield from [setter] * (f"set_{name}" not in members)
        elif plain_function(member):
            if not inspect.isasyncgenfunction(member):
                yield method_operation(
                    name, member, inputs, is_bound=member is members.get(name) or inspect.ismethod(member)
                )
        elif name not in _SPECIAL and not inspect.isclass(member) and not inspect.isroutine(member):
            yield Operation(
                operation_name(name), f"{{0}}.{name}", kind="attribute", is_compound=name in later
            )
    if hasattr(cls, "__len__"):
        yield Operation("length", "len({0})", kind="property")
        if hasattr(cls, "__iter__") and not hasattr(cls, "__next__"):
            yield Operation("contents", "set({0})", kind="property")
