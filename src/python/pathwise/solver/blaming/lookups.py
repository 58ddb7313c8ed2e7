"""Reads the expression at which a run failed, to see whose doing a bad index or key is."""

import ast
import re
from collections.abc import Container
from itertools import islice
from typing import Self

from pathwise.solver.blaming.flow import Flow, Source, Sources, flows_to
from pathwise.solver.infer.sources import definition_of_code
from pathwise.solver.input_types.sequences import is_list
from pathwise.solver.search.execution import Outcome
from pathwise.solver.shapes.base import Node, guess_behind, slots
from pathwise.trees import names_in

_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_OWN_ATTRIBUTE = re.compile(r"self(\.\w+)?")


def _failing_expression(outcome: Outcome) -> ast.expr | None:
    code, _ = outcome.frames[-1]
    place = next(islice(code.co_positions(), outcome.instruction // 2, None))
    # A generator expression has a frame of its own, but no definition.
    definitions = (definition_of_code(each) for each, _ in reversed(outcome.frames))
    nodes = (
        each for each in ast.walk(next(filter(None, definitions), ast.Pass())) if isinstance(each, ast.expr)
    )
    return next(
        (
            each
            for each in nodes
            if place == (each.lineno, each.end_lineno, each.col_offset, each.end_col_offset)
        ),
        None,
    )


def is_a_builtins_refusal(outcome: Outcome) -> bool:
    """Whether a lookup failed inside a call such as `format` or `group`, which is that call's answer to its argument."""
    match _failing_expression(outcome):
        case ast.Call(ast.Attribute(attr=method)):
            return not method.startswith(("pop", "remove", "heappop", "choice"))
        case ast.Call(ast.Name("getattr")):
            return True
    return False


def is_of_missing_state(outcome: Outcome, message: str) -> bool:
    """Whether it looked into one of the object's own attributes that is None, or asked for an end of an empty one."""
    match _failing_expression(outcome):
        case ast.Attribute(holder) | ast.Subscript(holder) if "NoneType" in message:
            return bool(_OWN_ATTRIBUTE.fullmatch(ast.unparse(holder)))
        case ast.Subscript(holder, index) if ast.unparse(index) in ("0", "-1") and "string" not in message:
            return bool(_OWN_ATTRIBUTE.fullmatch(ast.unparse(holder)))
        case ast.Call(ast.Attribute(holder)) if "pop from" in message:
            return bool(_OWN_ATTRIBUTE.fullmatch(ast.unparse(holder)))
        case ast.Call(ast.Name("min" | "max"), [holder]):
            return bool(_OWN_ATTRIBUTE.fullmatch(ast.unparse(holder)))
    return False


def missing_own_attribute(outcome: Outcome) -> str | None:
    match _failing_expression(outcome):
        case ast.Attribute(ast.Name("self" | "cls"), name):
            return name
    return None


class Lookup:
    """The subscript, or the `pop`, at which a run failed."""

    def __init__(self, outcome: Outcome, container: ast.expr, index: ast.expr) -> None:
        self.container = container
        self.index = index
        self.flows = flows_to(outcome, with_contents=True)
        self._makers = flows_to(outcome, with_contents=False)[-1].of(container)
        self._bounds = Sources(
            Source(each.parameter, aspect) for each in self._makers for aspect in ("value", "length")
        )
        self._sources = self.flows[-1].of(index)
        self._chosen = self._sources - self._bounds - self._makers
        """What goes into the index, and has no say in the container's size."""
        self._nodes = list(ast.walk(self.flows[-1].definition))
        self._assigned = {
            node.id
            for each in self._nodes
            if isinstance(each, ast.Assign | ast.AugAssign)
            for node in ast.walk(each)
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
        }

    @classmethod
    def of(cls, outcome: Outcome) -> Self | None:
        match _failing_expression(outcome):
            case ast.Subscript(container, index) | ast.Call(ast.Attribute(container, "pop"), [index]):
                return cls(outcome, container, index)
        return None

    def _highest(self, index: ast.expr) -> int:
        """The highest that it can be, if it is a constant or counts up to one."""
        loops = (node for node in self._nodes if isinstance(node, ast.For | ast.comprehension))
        counted = (each.iter for each in loops if ast.unparse(each.target) == ast.unparse(index))
        match next(counted, index):
            case ast.Constant(int() as number):
                return number
            case ast.Call(
                ast.Name("range"), [ast.Constant(int() as stop)] | [_, ast.Constant(int() as stop)]
            ):
                return stop - 1
        return -1

    @property
    def is_in_what_was_given(self) -> bool:
        return bool(self._makers)

    def _last_field(self, container: ast.expr) -> int:
        """The highest index that the function names for it."""
        same = ast.unparse(container)
        uses = (each for each in self._nodes if isinstance(each, ast.Subscript))
        return max((self._highest(each.slice) for each in uses if ast.unparse(each.value) == same), default=0)

    def is_of_an_odd_record(self, value: Node) -> bool:
        """Whether a table's rows differ or lack a column, or the code names the fields of a list that we guessed."""
        last = max(0, self._last_field(self.container))
        for slot in slots(value):
            rows = slot.value.parts if is_list(slot.value) else ()
            if is_list(slot.value) and len(slot.route) > 2 and 0 < last >= len(rows):
                return True
            if any(map(is_list, rows)):
                lengths = {len(row.parts) if is_list(row) else 0 for row in rows}
                if len(lengths) > 1 or min(lengths) <= last:
                    return True
        whole = self.container
        while isinstance(whole, ast.Subscript):
            last, whole = max(last, self._last_field(whole.value)), whole.value
        is_given = self._makers and isinstance(whole, ast.Name) and whole.id not in self._assigned
        is_text = any(
            isinstance(node, ast.Attribute) and ast.unparse(node.value) == ast.unparse(whole)
            for node in self._nodes
        )
        return bool(is_given and last) and any(
            guess_behind(slot.shape, slot.value) and (is_list(slot.value) or not is_text)
            for slot in slots(value)
        )

    def _is_bounded(self, flow: Flow) -> bool:
        names = names_in(self.index)
        for node in ast.walk(flow.definition):
            if isinstance(node, ast.Compare) and any(isinstance(each, _ORDERINGS) for each in node.ops):
                sides = [
                    each for each in (node.left, *node.comparators) if not isinstance(each, ast.Subscript)
                ]
                has_index = any(flow.of(each) & self._chosen or ast.unparse(each) in names for each in sides)
                if has_index and (not self._bounds or any(flow.of(each) & self._bounds for each in sides)):
                    return True
        return False

    def _is_as_given(self) -> bool:
        match self.index:
            case ast.Name(name) | ast.BinOp(ast.Name(name), ast.Add() | ast.Sub(), ast.Constant()):
                return name not in self._assigned
        return False

    @property
    def is_by_length(self) -> bool:
        """Whether the index comes of the container's own length, so that no other value can be to blame."""
        return any(each.aspect == "length" for each in self._sources & self._bounds)

    @property
    def is_worked_out(self) -> bool:
        """Whether the code takes the index from the container, or holds it against the container's length."""
        if self.is_by_length or (self._sources and not self._chosen):
            return True
        return any(self._is_bounded(flow) for flow in self.flows)

    def is_callers_choice(self, assumed: Container[str]) -> bool:
        """Whether one argument gives the index and another the container, and the code never relates the two.

        An index into the code's own table counts only if the code takes it as it comes.
        """
        if self.is_worked_out or any(each.parameter in assumed for each in self._chosen):
            return False
        return bool(self._chosen and (self._bounds or self._is_as_given()))
