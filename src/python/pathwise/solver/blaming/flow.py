"""Follows the arguments through the calls that led to a crash, to see which of them each name is made of."""

import ast
from functools import lru_cache
from types import CodeType
from typing import Literal, NamedTuple, Self

from pathwise.solver.infer.signatures import parameters_of
from pathwise.solver.infer.sources import definition_of_code
from pathwise.solver.search.execution import Outcome
from pathwise.trees import Definition

_POSITIONS = frozenset(("len", "index", "find", "rfind", "count", "bisect", "bisect_left", "bisect_right"))
_TAKERS = frozenset(("max", "min", "sum", "next", "pop", "popleft", "get", "heappop"))
_ADDERS = frozenset(("append", "appendleft", "add", "extend", "insert", "put", "push"))

Aspect = Literal["value", "items", "length"]


class Source(NamedTuple):
    """A parameter of the outermost call, and what of it is used."""

    parameter: str
    aspect: Aspect


Sources = frozenset[Source]


def _as(aspect: Aspect, sources: Sources) -> Sources:
    """A list of positions holds positions, and a row's length is a length."""
    return frozenset(each if each.aspect == "length" else each._replace(aspect=aspect) for each in sources)


def _callee(call: ast.Call) -> str:
    return call.func.attr if isinstance(call.func, ast.Attribute) else getattr(call.func, "id", "")


class Flow:
    """Of one call. The order of its statements does not count."""

    def __init__(self, definition: Definition, given: dict[str, Sources], with_contents: bool) -> None:
        self.definition = definition
        self.names = dict(given)
        nodes = list(ast.walk(definition))
        before = None
        while before != self.names:
            before = dict(self.names)
            for node in nodes:
                self._follow(node, with_contents)

    @classmethod
    def of_outermost(cls, definition: Definition, with_contents: bool) -> Self:
        given = {each.name: Sources([Source(each.name, "value")]) for each in parameters_of(definition)}
        return cls(definition, given, with_contents)

    def of(self, node: ast.AST) -> Sources:
        match node:
            case ast.Name(name):
                return self.names.get(name, Sources())
            case ast.Subscript(container, index):
                return (
                    self.of(container) if isinstance(index, ast.Slice) else _as("items", self.of(container))
                )
            case ast.Call(function, arguments):
                subject = [function.value] if isinstance(function, ast.Attribute) else []
                first = next(filter(None, map(self.of, [*subject, *arguments[:1]])), Sources())
                if _callee(node) in _POSITIONS:
                    return _as("length", first)
                if _callee(node) in _TAKERS and (subject or len(arguments) == 1):
                    return _as("items", first)
            case ast.IfExp(_, body, orelse):
                return self.of(body) | self.of(orelse)
        return Sources().union(*map(self.of, ast.iter_child_nodes(node)))

    def _bind(self, target: ast.expr, sources: Sources) -> None:
        match target:
            case ast.Name(name):
                self.names[name] = self.of(target) | sources
            case ast.Tuple(parts) | ast.List(parts):
                for part in parts:
                    self._bind(part, _as("items", sources))

    def _follow(self, node: ast.AST, with_contents: bool) -> None:
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                for target, value in zip(targets, values, strict=False):
                    self._bind(target, self.of(value))
            case ast.Assign(targets, value):
                for target in targets:
                    self._bind(target, self.of(value))
            case ast.AugAssign() | ast.AnnAssign() | ast.NamedExpr() if node.value:
                self._bind(node.target, self.of(node.value))
            case ast.withitem(opened, ast.expr() as target):
                self._bind(target, self.of(opened))
            case ast.For() | ast.comprehension():
                match node.target, node.iter:
                    case ast.Tuple([position, item]), ast.Call(ast.Name("enumerate"), [walked, *_]):
                        self._bind(position, _as("length", self.of(walked)))
                        self._bind(item, _as("items", self.of(walked)))
                    case _, ast.Call(ast.Name("range")) | ast.Call(_, [ast.Call(ast.Name("range"))]):
                        self._bind(node.target, self.of(node.iter))
                    case _:
                        self._bind(node.target, _as("items", self.of(node.iter)))
            case ast.Call(ast.Attribute(container, method), [*_, item]) if (
                with_contents and method in _ADDERS
            ):
                while isinstance(container, ast.Subscript):
                    container = container.value
                self._bind(container, self.of(item))

    def passed_to(self, callee: Definition, line: int) -> dict[str, Sources]:
        """What the names of a function that this line calls begin with."""
        calls = [
            node
            for node in ast.walk(self.definition)
            if isinstance(node, ast.Call) and node.lineno <= line <= (node.end_lineno or line)
        ]
        names = [each.name for each in parameters_of(callee)]
        given = dict(self.names) if any(node is callee for node in ast.walk(self.definition)) else {}
        call = next((each for each in calls if _callee(each) == callee.name), None)
        if not call:
            # A callback, a constructor or an operator may get any of them.
            return given | dict.fromkeys(names, Sources().union(*self.names.values()))
        arguments = call.args
        if isinstance(call.func, ast.Attribute) and names[:1] in (["self"], ["cls"]):
            arguments = [call.func.value, *arguments]
        given |= dict.fromkeys(names, Sources()) | dict(zip(names, map(self.of, arguments), strict=False))
        return given | {each.arg: self.of(each.value) for each in call.keywords if each.arg}


@lru_cache(maxsize=64)
def _flows(frames: tuple[tuple[CodeType, int], ...], with_contents: bool) -> list[Flow]:
    flows = []
    caller: tuple[Flow, int] | None = None
    for code, line in frames:
        if not (definition := definition_of_code(code)):
            continue
        if caller:
            flow = Flow(definition, caller[0].passed_to(definition, caller[1]), with_contents)
        else:
            flow = Flow.of_outermost(definition, with_contents)
        caller = flow, line
        flows.append(flow)
    return flows


def flows_to(outcome: Outcome, with_contents: bool) -> list[Flow]:
    """One for each of the user's functions under way, the outermost first. `with_contents` counts what a container holds."""
    # A recursion repeats its frames.
    return _flows((*dict.fromkeys(outcome.frames[:-1]), *outcome.frames[-1:]), with_contents)
