"""What a test can see of an object."""

import ast
import re
from contextlib import suppress
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from pathwise.solver.infer.sources import definition_of, has_user_base, plain_function

_HARMLESS_CALLS = frozenset(
    "len sum min max abs round any all sorted list tuple dict set frozenset str int float bool".split()
)
_LIBRARY_STATE: dict[type, tuple[str, ...]] = {
    re.Match: ("string", "regs"),
    re.Pattern: ("pattern", "flags"),
    slice: ("start", "stop", "step"),
}


def _only_reads(member: object) -> bool:
    definition = definition_of(plain_function(member)) if type(member) is property else None
    return definition is not None and not any(
        isinstance(node, ast.Raise | ast.Yield | ast.Global)
        or (isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load))
        or (isinstance(node, ast.Call) and ast.unparse(node.func) not in _HARMLESS_CALLS)
        for statement in definition.body
        for node in ast.walk(statement)
    )


@lru_cache(maxsize=512)
def _slots_and_properties(cls: type) -> tuple[list[str], list[str]]:
    """Of the properties, only the public ones that change nothing when they are read."""
    members = {name: member for base in reversed(cls.__mro__) for name, member in vars(base).items()}
    slots = [name for base in cls.__mro__ for name in getattr(base, "__slots__", ()) if isinstance(name, str)]
    return slots, [name for name, member in members.items() if name[0] != "_" and _only_reads(member)]


def state_of(value: object) -> dict[str, Any]:
    """Its attributes. Where some are private, the properties that show them come too."""
    cls: Any = type(value)
    names = ["args"] if isinstance(value, BaseException) else list(_LIBRARY_STATE.get(cls, ()))
    if isinstance(value, SimpleNamespace) or has_user_base(cls):
        slots, properties = _slots_and_properties(cls)
        names += [name for name in getattr(value, "__dict__", ()) if isinstance(name, str)] + slots
        names += properties if any(name.startswith("_") for name in names) else []
    state = {}
    for name in names:
        if not name.startswith("__"):
            with suppress(Exception):
                state[name] = getattr(value, name)
    return state


def message_of(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:
        return ""
