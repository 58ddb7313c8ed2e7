"""Probes inside expressions: the operands of `and`, `or` and conditional expressions."""

import ast

from pathwise.probes.nodes import hook, record
from pathwise.probes.signals import Decision, SignalTable


class Watcher:
    """Lets a recorder see values as well as decisions. This one watches nothing."""

    reports_last_operand = False
    """Whether to report the truth of a value's last operand, as in `return a and b`. Only MC/DC asks."""

    def condition(self, node: ast.expr, decisions: list[Decision]) -> ast.expr:
        """Rewrites a condition that has no `and` or `or`, and feeds these decisions."""
        return node

    def turn(self) -> list[ast.stmt]:
        """Statements to run at the start of each turn of a loop."""
        return []

    def subject(self, node: ast.expr, cases: list[Decision]) -> ast.expr:
        """Rewrites what a `match` looks at."""
        return node


def _is_compound(node: ast.expr) -> bool:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return _is_compound(node.operand)
    return isinstance(node, ast.BoolOp)


def reporting_truth(test: ast.expr, decision: Decision) -> ast.expr:
    """`append` gives None, so the arms are True and None."""
    when_true = ast.UnaryOp(ast.Not(), record("append", decision.when_true))
    return ast.copy_location(ast.IfExp(test, when_true, record("append", decision.when_false)), test)


class ExpressionProbes(ast.NodeTransformer):
    """Splits conditions just as `src/paths/graph/build/conditions.ts` does."""

    def __init__(self, table: SignalTable, watcher: Watcher) -> None:
        self.table = table
        self.watcher = watcher

    def test(self, node: ast.expr, decision: Decision) -> ast.expr:
        """The test of a statement, which reports the outcome itself."""
        if _is_compound(node):
            return self._operands(node, [decision], keep_value=False)
        return self.watcher.condition(self.visit(node), [decision])

    def _operands(self, node: ast.expr, outer: list[Decision], keep_value: bool) -> ast.expr:
        if isinstance(node, ast.BoolOp):
            node.values = [self._operands(value, outer, keep_value) for value in node.values]
            return node
        if isinstance(node, ast.UnaryOp) and _is_compound(node):
            node.operand = self._operands(node.operand, outer, keep_value=False)
            return node
        own = self.table.add_operand(node)
        watched = self.watcher.condition(self.visit(node), [own, *outer])
        if keep_value:
            return ast.copy_location(record("report_truth", watched, own.when_true, own.when_false), node)
        return reporting_truth(watched, own)

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        *tested, last = node.values
        node.values = [*(self._operands(value, [], keep_value=True) for value in tested), self._last(last)]
        return ast.copy_location(record("unwrap", node), node)

    def _last(self, node: ast.expr) -> ast.expr:
        if not self.watcher.reports_last_operand or _is_compound(node):
            return self.visit(node)  # type: ignore[no-any-return]
        own = self.table.add_operand(node)
        watched = self.watcher.condition(self.visit(node), [own])
        return ast.copy_location(record("report_plain_truth", watched, own.when_true, own.when_false), node)

    def visit_IfExp(self, node: ast.IfExp) -> ast.expr:
        node.test = self._operands(node.test, [], keep_value=False)
        node.body, node.orelse = self.visit(node.body), self.visit(node.orelse)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if isinstance(node.func, ast.Name) and node.func.id in ("locals", "vars") and not node.args:
            return ast.copy_location(hook("@without_probes", node), node)
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        node.value = node.value and self.visit(node.value)
        return node

    def _leave(self, node: ast.AST) -> ast.AST:
        return node

    visit_Lambda = visit_GeneratorExp = visit_ListComp = visit_SetComp = visit_DictComp = _leave
    visit_TypeAlias = _leave
