"""Inputs that break a rule which callers keep without being told, so that a crash on them says nothing new."""

import ast
import re
from collections.abc import Container

from pathwise.solver.focal import ARGUMENTS
from pathwise.solver.infer.signatures import parameters_of
from pathwise.solver.infer.sources import definition_of_code
from pathwise.solver.input_types.sequences import ListOf
from pathwise.solver.search.execution import Outcome
from pathwise.solver.shapes.base import Node, Value, slots

_SIZES = re.compile(r"(\w+_)?(depth|width|height|size|length|capacity|index)|num_\w+")


def _is_list(value: Value) -> bool:
    return type(value) is Node and type(value.shape) is ListOf


def breaks_a_convention(value: Node, assumed: Container[str], known_texts: Container[object]) -> bool:
    """Whether it has a negative size, or made-up text in place of a default such as a format or an alphabet."""
    arguments = value.parts[ARGUMENTS]
    for parameter, part, _ in arguments.shape.placed(arguments.parts):
        default = parameter.default
        is_setting = type(part) in (str, bytes) and (
            default is ... or (type(default) is type(part) and default)
        )
        is_odd_text = is_setting and part != default and part not in known_texts
        is_negative = type(part) is int and part < 0 and _SIZES.fullmatch(parameter.name)
        if (is_odd_text or is_negative) and parameter.name not in assumed:
            return True
    return False


def _failing_indexes(outcome: Outcome) -> list[ast.expr]:
    code, line = outcome.frames[-1]
    nodes = ast.walk(definition) if (definition := definition_of_code(code)) else ()
    return [node.slice for node in nodes if isinstance(node, ast.Subscript) and node.lineno == line]


def has_odd_rows(value: Node, outcome: Outcome) -> bool:
    """Whether a table's rows are not all alike, or are too short for a column that the failing line names."""
    named = (each.value for each in _failing_indexes(outcome) if isinstance(each, ast.Constant))
    last = max((each for each in named if type(each) is int), default=0)
    for slot in slots(value):
        rows = slot.value.parts if _is_list(slot.value) else ()
        if any(map(_is_list, rows)):
            lengths = {len(row.parts) if _is_list(row) else 0 for row in rows}
            if len(lengths) > 1 or min(lengths) <= last:
                return True
    return False


def is_callers_index(outcome: Outcome, assumed: Container[str]) -> bool:
    """Whether the line that failed indexes by a value that was given, and that the code never checks."""
    if not (definition := definition_of_code(outcome.frames[-1][0])):
        return False
    nodes = list(ast.walk(definition))

    def names_in(*trees: ast.AST) -> set[str]:
        return {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}

    # A helper's arguments are the code's own doing.
    given = {each.name for each in parameters_of(definition) if len(outcome.frames) == 1}
    given -= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    loops = (node for node in nodes if isinstance(node, ast.For) and not isinstance(node.iter, ast.Call))
    given |= names_in(*(each.target for each in loops if names_in(each.iter) & (given | {"self"})))
    compared = (
        side for node in nodes if isinstance(node, ast.Compare) for side in (node.left, *node.comparators)
    )
    given -= names_in(*(side for side in compared if not isinstance(side, ast.Subscript)))
    return any(
        isinstance(each, ast.Name) and each.id in given and each.id not in assumed
        for each in _failing_indexes(outcome)
    )
