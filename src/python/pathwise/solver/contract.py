"""What a function may assume of its arguments, and what it promises of its result, as Python expressions."""

import ast
import builtins
import copy
import importlib
import re
import symtable
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from pathwise.protocol import Clause, Contract
from pathwise.solver.infer.signatures import parameters_of
from pathwise.solver.search.comparisons import LogComparisons, Sites
from pathwise.trees import Definition

RESULT = "__return__"
OLD = "__old__"
"""`__old__.items` is the argument as it was before the call."""
_AT_HAND = frozenset("math re string itertools collections operator json".split())
"""These modules need no import."""


class BadContract(Exception):
    """The message says what is wrong with something that the user typed."""


@dataclass(eq=False)
class Condition:
    text: str
    line: int | None
    """Where the docstring has it, unless the user gave it."""
    tree: ast.expr
    names: list[str]
    """All the names that it takes from outside."""
    variables: list[str]
    """Those of them that each call gives a value."""
    function: Callable[..., object]


class Breach(NamedTuple):
    condition: Condition
    error: Exception | None
    """A condition that raises, as `items[0] > 0` does of an empty list, does not hold."""


def _first_breach(conditions: list[Condition], values: Mapping[str, Any]) -> Breach | None:
    for condition in conditions:
        try:
            if not condition.function(*[values[name] for name in condition.variables]):
                return Breach(condition, None)
        except Exception as error:
            return Breach(condition, error.with_traceback(None))
    return None


def free_names(expression: str) -> list[str]:
    tables = [symtable.symtable(f"lambda: ({expression}\n)", "<contract>", "eval")]
    for table in tables:
        tables += table.get_children()
    return sorted({each.get_name() for table in tables for each in table.get_symbols() if each.is_global()})


def _condition(clause: Clause, variables: list[str], names: dict[str, Any], sites: Sites) -> Condition:
    text = clause["text"].strip()
    try:
        tree = ast.parse(text, mode="eval").body
        compile(text, "<contract>", "eval")
        used = free_names(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        hint = " To compare, write == and not =." if re.search(r"(?<![=<>!])=(?!=)", text) else ""
        raise BadContract(f"is not a Python expression: {getattr(error, 'msg', error)}.{hint}") from None
    unknown = [
        name for name in used if name not in variables and name not in names and not hasattr(builtins, name)
    ]
    if missing := [name for name in unknown if name not in _AT_HAND]:
        raise BadContract(f"uses {missing[0]}, which is neither a parameter nor a name of the file.")
    own = [name for name in used if name in variables]
    template: Any = ast.parse(f"lambda {', '.join([*own, *unknown])}: 0", mode="eval")
    template.body.body = LogComparisons(sites, in_function=True).visit(copy.deepcopy(tree))
    function = eval(compile(ast.fix_missing_locations(template), "<string>", "eval"), names)
    function.__defaults__ = tuple(map(importlib.import_module, unknown))
    return Condition(text, clause["line"], tree, used, own, function)


class Terms:
    """A clause that the user gave must make sense. One in a docstring may be prose, and then gets a note."""

    def __init__(
        self, contract: Contract, definition: Definition, names: dict[str, Any], sites: Sites
    ) -> None:
        self.notes: list[str] = []
        parameters = [each.name for each in parameters_of(definition)]
        self.result_names = [RESULT, *(name for name in ("result", "_") if name not in parameters)]

        def read(clauses: list[Clause], noun: str, variables: list[str]) -> list[Condition]:
            found = []
            for clause in clauses:
                try:
                    found.append(_condition(clause, variables, names, sites))
                except BadContract as error:
                    message = f"The {noun} `{clause['text'].strip()}` {error}"
                    if clause["line"] is None:
                        raise BadContract(message) from None
                    self.notes.append(f"{message} So line {clause['line']} is passed over.")
            return found

        self.assumptions = read(contract["assume"], "assumption", parameters)
        self.promises = read(contract["ensure"], "postcondition", [*parameters, *self.result_names, OLD])
        self._keeps_old = any(OLD in each.names for each in self.promises)

    def unmet_assumption(self, arguments: Mapping[str, Any]) -> Breach | None:
        return _first_breach(self.assumptions, arguments)

    def remember(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """What the promises will need of the moment at which the call begins."""
        kept = dict(arguments)
        if self._keeps_old:
            names = {name: value for name, value in kept.items() if name.isidentifier()}
            kept[OLD] = type("Old", (), copy.deepcopy(names))
        return kept

    def broken_promise(self, remembered: dict[str, Any], result: object) -> Breach | None:
        return _first_breach(self.promises, remembered | dict.fromkeys(self.result_names, result))
