"""Rewrites each condition so that it reports the values that it compares."""

import ast

from pathwise.probes.expressions import Watcher
from pathwise.probes.nodes import record
from pathwise.probes.signals import Decision


class OperandWatcher(Watcher):
    reports_last_operand = True

    def __init__(self, text: str) -> None:
        self.lines = [line.encode() for line in text.split("\n")]
        self.texts: list[str] = []
        self.operands: dict[int, list[int]] = {}
        """For each signal, the operands of its decision."""
        self.last_uses: dict[int, list[int]] = {}
        """For each signal, the operands that no later signal of its statement needs."""

    def _source(self, node: ast.expr) -> str:
        lines = self.lines[node.lineno - 1 : node.end_lineno]
        lines[-1] = lines[-1][: node.end_col_offset]
        lines[0] = lines[0][node.col_offset :]
        return " ".join(line.decode().strip() for line in lines)

    def _noted(self, node: ast.expr, decisions: list[Decision]) -> ast.expr:
        if all(
            isinstance(
                part, ast.Constant | ast.Tuple | ast.List | ast.Set | ast.UnaryOp | ast.unaryop | ast.Load
            )
            for part in ast.walk(node)
        ):
            return node
        index = len(self.texts)
        self.texts.append(self._source(node))
        for decision in decisions:
            for signal in (decision.when_true, decision.when_false):
                self.operands.setdefault(signal, []).append(index)
        for signal in (decisions[-1].when_true, decisions[-1].when_false):
            self.last_uses.setdefault(signal, []).append(index)
        return ast.copy_location(record("note", index, node), node)

    def condition(self, node: ast.expr, decisions: list[Decision]) -> ast.expr:
        match node:
            case ast.UnaryOp(op=ast.Not()):
                node.operand = self.condition(node.operand, decisions)
            case ast.BoolOp():
                node.values = [self.condition(value, decisions) for value in node.values]
            case ast.Compare():
                node.left = self._noted(node.left, decisions)
                node.comparators = [self._noted(each, decisions) for each in node.comparators]
            case _:
                return self._noted(node, decisions)
        return node

    def turn(self) -> list[ast.stmt]:
        return [ast.Expr(record("turn"))]

    def subject(self, node: ast.expr, cases: list[Decision]) -> ast.expr:
        return self._noted(node, cases)
