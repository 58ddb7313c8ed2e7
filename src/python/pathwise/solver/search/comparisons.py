"""Logs the operands of comparisons, which tell the search how near a branch it came."""

import ast
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pathwise.probes.expressions import Watcher
from pathwise.probes.nodes import hook
from pathwise.probes.signals import Decision
from pathwise.solver.input_types.numbers import NUMBERS
from pathwise.solver.input_types.registry import BY_CLASS

Comparison = tuple[int, Any, Any]
"""Twice a site's number, plus one if it came out true; then its two operands."""

FAR = 1e12
_MAX_COMPARED_ITEMS = 50
_MAX_MEMBERS = 30

_OPERATORS: dict[type, tuple[str, Callable[[Any, Any], Any]]] = {
    ast.Eq: ("==", operator.eq), ast.NotEq: ("!=", operator.ne), ast.Lt: ("<", operator.lt), ast.LtE: ("<=", operator.le),
    ast.Gt: (">", operator.gt), ast.GtE: (">=", operator.ge), ast.Is: ("is", operator.is_), ast.IsNot: ("is not", operator.is_not),
    ast.In: ("in", lambda a, b: a in b), ast.NotIn: ("not in", lambda a, b: a not in b),
}  # fmt: skip
_WATCHED_METHODS = frozenset(
    "startswith endswith find rfind index count get match fullmatch search findall finditer "
    "isdigit isdecimal isnumeric isalpha isalnum isupper islower isspace istitle isidentifier".split()
)


def _first_of(value: Any) -> Any:
    """numpy and pandas compare item by item, and the search steers the first."""
    home = type(value).__module__.partition(".")[0]
    if home not in ("numpy", "pandas") or not hasattr(value, "__array__"):
        return value
    return next(iter(value.__array__().ravel()[:1].tolist()), None)


@dataclass
class Sites(Watcher):
    first: int = 0
    """The number of its first site. Each file's go on from those of the file before."""
    operators: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    by_signal: dict[int, set[int]] = field(default_factory=dict)
    """For each signal of a decision, the sites in its condition."""
    log: list[Comparison] = field(default_factory=list)
    _decisions: dict[ast.AST, list[Decision]] = field(default_factory=dict)

    def condition(self, node: ast.expr, decisions: list[Decision]) -> ast.expr:
        for part in ast.walk(node):
            if isinstance(part, ast.Compare | ast.Call):
                self._decisions.setdefault(part, []).extend(decisions)
        return node

    def turn(self) -> list[ast.stmt]:
        return [ast.Expr(hook("@step"))]

    def add(self, name: str, node: ast.AST) -> int:
        site = self.first + len(self.operators)
        self.operators.append(name)
        self.lines.append(getattr(node, "lineno", 0))
        for decision in self._decisions.get(node, ()):
            for signal in (decision.when_true, decision.when_false):
                self.by_signal.setdefault(signal, set()).add(site)
        return 2 * site

    def hooks(self) -> dict[str, Callable[..., Any]]:
        note = self.log.append
        log = self.log

        def logging(compare: Callable[[Any, Any], Any]) -> Callable[[int, Any, Any], Any]:
            def logged(code: int, left: Any, right: Any) -> Any:
                result = compare(left, right)
                if type(result) is bool:
                    note((code + result, left, right))
                else:
                    note((code + (_first_of(result) is True), _first_of(left), _first_of(right)))
                return result

            return logged

        def method(code: int, receiver: Any, name: str, *args: Any) -> Any:
            result = getattr(receiver, name)(*args)
            if receiver is re and len(args) > 1:
                note((code + bool(result), args[1], re.compile(args[0], *args[2:])))
            elif type(receiver) is re.Pattern:
                note((code + bool(result), args[0], receiver))
            elif type(receiver) is dict and args:
                note((code + (args[0] in receiver), args[0], receiver))
            elif type(receiver) is str:
                is_found = result >= 0 if "find" in name else bool(result)
                note((code + is_found, receiver, args[0] if args else None))
            return result

        def divisor(code: int, number: Any) -> Any:
            if type(number) in NUMBERS:
                note((code + (not number), number, 0))
            return number

        return {f"@{name}": logging(compare) for name, compare in _OPERATORS.values()} | {
            "@method": method,
            "@divisor": divisor,
            "@middle": lambda: log[-1][2],
        }


class LogComparisons(ast.NodeTransformer):
    """Rewrites comparisons inside functions. At a module's top level they run once, on import."""

    def __init__(self, sites: Sites, in_function: bool = False) -> None:
        self.sites = sites
        self.in_function = in_function

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.AST:
        outer, self.in_function = self.in_function, True
        node.body = [self.visit(statement) for statement in node.body]
        self.in_function = outer
        return node

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if not self.in_function:
            return node
        links, left = [], node.left
        for op, right in zip(node.ops, node.comparators, strict=True):
            name = _OPERATORS[type(op)][0]
            links.append(hook(f"@{name}", self.sites.add(name, node), left, right))
            left = hook("@middle")
        return ast.copy_location(links[0] if len(links) == 1 else ast.BoolOp(ast.And(), links), node)

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        if self.in_function:
            node.ifs.insert(0, ast.UnaryOp(ast.Not(), hook("@turn")))
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        """A divisor counts as compared with zero, so that the search looks there."""
        self.generic_visit(node)
        divides = isinstance(node.op, ast.Div | ast.FloorDiv | ast.Mod) and not isinstance(
            node.right, ast.Constant | ast.Tuple
        )
        if self.in_function and divides:
            node.right = ast.copy_location(
                hook("@divisor", self.sites.add("==", node), node.right), node.right
            )
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Attribute(receiver, name), arguments, []) if (
                self.in_function and name in _WATCHED_METHODS
            ):
                return ast.copy_location(
                    hook("@method", self.sites.add(name, node), receiver, name, *arguments), node
                )
        return node


def gap(left: Any, right: Any) -> float | None:
    """`left - right` as a number, where that makes sense."""
    kind = type(left)
    try:
        if kind in NUMBERS and type(right) in NUMBERS:
            return float(left - right) if kind is type(right) else float(left) - float(right)
        if kind is type(right) and (known := BY_CLASS.get(kind)) and known.unit:
            return float((left - right) / known.unit)
    except (ArithmeticError, TypeError):
        pass
    return None


def _difference(left: Any, right: Any) -> float:
    size = gap(left, right)
    if size is not None:
        return abs(size) if abs(size) < FAR else FAR
    if type(left) is type(right) and type(left) in (str, bytes, list, tuple):
        return abs(len(left) - len(right)) + sum(
            type(a) is not type(b) or (type(a) in (str, int) and a != b)
            for a, b in zip(left[:_MAX_COMPARED_ITEMS], right, strict=False)
        )
    return FAR


def distance_to_flip(op: str, comparison: Comparison) -> float:
    """How far the operands are from giving the other outcome."""
    code, left, right = comparison
    if op in ("<", "<=", ">", ">=") or (op, code & 1) in (("==", 0), ("!=", 1)):
        return _difference(left, right)
    is_absent = (op, code & 1) in (("in", 0), ("not in", 1))
    if is_absent and type(right) in (list, tuple, range) and len(right) < _MAX_MEMBERS:
        return min([_difference(left, each) for each in right], default=FAR)
    return 1
