"""Inputs that break a rule which callers keep without being told, so that a crash on them says nothing new."""

import ast
import re
from collections.abc import Container, Iterable
from inspect import Parameter

from pathwise.solver.blaming.evidence import arguments_in, data_in
from pathwise.solver.blaming.flow import flows_to
from pathwise.solver.infer.signatures import parameters_of
from pathwise.solver.infer.sources import tree_of
from pathwise.solver.input_types.sequences import is_list
from pathwise.solver.search.execution import Outcome
from pathwise.solver.shapes.base import Node, Value, guess_behind, slots
from pathwise.solver.shapes.objects import ByName
from pathwise.trees import Definition

_SIZES = re.compile(r"(\w+_)?(depth|width|height|size|length|capacity|index)|(n|num)_\w+", re.IGNORECASE)
_UNPACKING = re.compile(r"values to unpack \(expected (?:at least )?(\d+)(?:, got (\d+))?")
_SEVERAL = 3


def _is_odd_setting(parameter: Parameter, value: Value, known_texts: Container[object]) -> bool:
    default = parameter.default
    if type(value) in (str, bytes):
        is_setting = default is ... or (type(default) is type(value) and default)
        return bool(is_setting) and value != default and value not in known_texts
    if type(value) not in (int, float):
        return False
    if type(default) in (int, float):
        return bool(value <= 0 < default or value < 0 == default)
    return bool(value < 0 and _SIZES.fullmatch(parameter.name))


def breaks_a_convention(value: Node, assumed: Container[str], known_texts: Container[object]) -> bool:
    """Whether a size is negative, an option has another sign than its default, or a format or the like is made up."""
    return any(
        parameter.name not in assumed and _is_odd_setting(parameter, part, known_texts)
        for parameter, part, _ in arguments_in(value)
    )


def is_short_of_fields(value: Node, message: str) -> bool:
    """Whether what could not be unpacked has the length of a list that was given, or of a text that we guessed."""
    if not (found := _UNPACKING.search(message)):
        return False
    expected, got = found.groups()
    lengths = (
        len(slot.value.parts if is_list(slot.value) else slot.value)
        for slot in slots(value)
        if is_list(slot.value) or (type(slot.value) is str and guess_behind(slot.shape, slot.value))
    )
    return any(each == int(got) if got else each > int(expected) for each in lengths)


def has_made_up_option(value: Node, assumed: Container[str], known_texts: Container[object]) -> bool:
    """Whether an option has a number, a collection or a text of ours. A first argument is data, and no option."""
    return any(
        parameter.default is not parameter.empty
        and not is_first
        and parameter.name not in assumed
        and part != parameter.default
        and (
            type(part) in (int, float)
            or (type(part) in (str, bytes) and (part not in known_texts or not str(part).isidentifier()))
            or (type(part) is Node and not part.shape.is_object and not isinstance(part.shape, ByName))
        )
        for parameter, part, is_first in arguments_in(value)
    )


def needs_many_values(value: Node) -> bool:
    """The more values a call is made of, the likelier it is that they break a rule between them."""
    return len(data_in(value)) >= _SEVERAL


def takes_bits_apart(outcome: Outcome) -> bool:
    """Whether a function under way treats a number that it was given as a code, of which few are valid."""
    return any(
        isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd | ast.RShift) and flow.of(node)
        for flow in flows_to(outcome, with_contents=True)
        for node in ast.walk(flow.definition)
    )


def is_fed_by_its_callers(definition: Definition, files: Iterable[str]) -> bool:
    """Whether the project calls it with several arguments that it says nothing of, and which may have to agree."""
    unknown = [
        each
        for each in parameters_of(definition)
        if each.name not in ("self", "cls") and each.annotation is each.default is each.empty
    ]
    own = set(ast.walk(definition))
    return len(unknown) >= _SEVERAL and any(
        isinstance(node, ast.Call)
        and ast.unparse(node.func).rpartition(".")[2] == definition.name
        and node not in own
        for file in files
        for node in ast.walk(tree_of(file))
    )


def _defined_by(node: ast.AST) -> str | None:
    match node:
        case ast.FunctionDef(name) | ast.Attribute(_, name, ast.Store()) | ast.Name(name, ast.Store()):
            return name
    return None


def is_supplied_elsewhere(attribute: str, files: Iterable[str]) -> bool:
    """Whether a subclass or another method gives an object the attribute that it lacks. A misspelt one is nowhere."""
    return any(_defined_by(node) == attribute for file in files for node in ast.walk(tree_of(file)))
