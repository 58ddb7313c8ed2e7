"""Inputs that break a rule which callers keep without being told, so that a crash on them says nothing new."""

import ast
import re
from collections.abc import Container
from inspect import Parameter
from itertools import islice

from pathwise.solver.blaming.flow import Flow, Source, Sources, flows_along
from pathwise.solver.infer.sources import definition_of_code
from pathwise.solver.input_types.sequences import is_list
from pathwise.solver.search.execution import Outcome
from pathwise.solver.shapes.base import Node, Value, guess_behind, slots
from pathwise.solver.shapes.objects import Arguments

_SIZES = re.compile(r"(\w+_)?(depth|width|height|size|length|capacity|index)|(n|num)_\w+", re.IGNORECASE)
_UNPACKING = re.compile(r"values to unpack \(expected (?:at least )?(\d+)(?:, got (\d+))?")
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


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
        for slot in slots(value)
        if type(slot.value) is Node and isinstance(slot.value.shape, Arguments)
        for parameter, part, _ in slot.value.shape.placed(slot.value.parts)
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


class Lookup:
    """The subscript, or the `pop`, at which a run failed."""

    def __init__(self, outcome: Outcome, container: ast.expr, index: ast.expr) -> None:
        self.container = container
        self.index = index
        # A recursion repeats its frames.
        frames = tuple(dict.fromkeys(outcome.frames[:-1])) + tuple(outcome.frames[-1:])
        self.flows = flows_along(frames, True)
        self._makers = flows_along(frames, False)[-1].of(container)
        self._nodes = list(ast.walk(self.flows[-1].definition))
        self._assigned = {
            node.id
            for each in self._nodes
            if isinstance(each, ast.Assign | ast.AugAssign)
            for node in ast.walk(each)
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
        }

    @classmethod
    def of(cls, outcome: Outcome) -> "Lookup | None":
        code, _ = outcome.frames[-1]
        place = next(islice(code.co_positions(), outcome.instruction // 2, None))
        # A generator expression has a frame of its own, but no definition.
        definitions = (definition_of_code(each) for each, _ in reversed(outcome.frames))
        for node in ast.walk(next(filter(None, definitions), ast.Pass())):
            match node:
                case ast.Subscript(container, index) | ast.Call(ast.Attribute(container, "pop"), [index]) if (
                    place == (node.lineno, node.end_lineno, node.col_offset, node.end_col_offset)
                ):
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
            if any(map(is_list, rows)):
                lengths = {len(row.parts) if is_list(row) else 0 for row in rows}
                if len(lengths) > 1 or min(lengths) <= last:
                    return True
        whole = self.container
        while isinstance(whole, ast.Subscript):
            last, whole = max(last, self._last_field(whole.value)), whole.value
        is_given = self._makers and isinstance(whole, ast.Name) and whole.id not in self._assigned
        return bool(is_given and last) and any(
            is_list(slot.value) and guess_behind(slot.shape, slot.value) for slot in slots(value)
        )

    def is_of_empty_state(self, message: object) -> bool:
        """Whether it asks for an end of one of the object's own lists, as `peek` or `get_min` does."""
        is_own = re.fullmatch(r"self\.\w+", ast.unparse(self.container))
        return bool(is_own) and ast.unparse(self.index) in ("0", "-1") and "string" not in str(message)

    def _is_bounded(self, flow: Flow, chosen: Sources, bounds: Sources) -> bool:
        for node in ast.walk(flow.definition):
            if isinstance(node, ast.Compare) and any(isinstance(each, _ORDERINGS) for each in node.ops):
                sides = [
                    flow.of(each)
                    for each in (node.left, *node.comparators)
                    if not isinstance(each, ast.Subscript)
                ]
                if any(each & chosen for each in sides) and (
                    not bounds or any(each & bounds for each in sides)
                ):
                    return True
        return False

    def _is_as_given(self) -> bool:
        match self.index:
            case ast.Name(name) | ast.BinOp(ast.Name(name), ast.Add() | ast.Sub(), ast.Constant()):
                return name not in self._assigned
        return False

    def is_callers_choice(self, assumed: Container[str]) -> bool:
        """Whether one argument gives the index and another the container, and the code never relates the two.

        An index into the code's own table counts only if the code takes it as it comes.
        """
        names = {each.parameter for each in self._makers}
        bounds = Sources(Source(name, aspect) for name in names for aspect in ("value", "length"))
        sources = self.flows[-1].of(self.index)
        chosen = sources - bounds - self._makers
        if not chosen or any(each.parameter in assumed for each in chosen):
            return False
        if any(each.aspect == "length" for each in sources & bounds) or not (bounds or self._is_as_given()):
            return False
        return not any(self._is_bounded(flow, chosen, bounds) for flow in self.flows)
