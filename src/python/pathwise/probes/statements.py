"""Probes at statements. They keep every line number, so tracebacks still point at the source."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager

from pathwise.probes.expressions import ExpressionProbes, Watcher, reporting_truth
from pathwise.probes.hiding import hidden
from pathwise.probes.nodes import CALL, assign, hook, load, record, report, reporting_exceptions
from pathwise.probes.signals import FINISHED, RAISED, SignalTable
from pathwise.trees import SCRIPT_LINE, Definition, body_start

Block = list[ast.stmt]

_EXITS = ("sys.exit", "exit", "quit")


class _FunctionProbes:
    """Rewrites the statements of one function, leaving those nested in it alone."""

    def __init__(self, table: SignalTable, watcher: Watcher, is_script: bool) -> None:
        self.is_script = is_script
        self.table = table
        self.watcher = watcher
        self.expressions = ExpressionProbes(table, watcher)
        self.loops: list[int] = []
        self.guarded = False
        """Inside `try` or `with`, where it matters which statement an exception came from."""

    def block(self, statements: Block) -> Block:
        return [
            new if hasattr(new, "lineno") else ast.copy_location(new, old)
            for old in statements
            for new in self._statement(old)
        ]

    def _statement(self, node: ast.stmt) -> Block:
        match node:
            case ast.If() | ast.While() | ast.For() | ast.AsyncFor():
                return self._fork(node)
            case ast.Assert():
                decision = self.table.add_decision(node)
                node.test = reporting_truth(self.expressions.test(node.test, decision), decision)
                return [node]
            case ast.Match():
                return self._match(node)
            case ast.Try() | ast.TryStar():
                return self._try(node)
            case ast.With() | ast.AsyncWith():
                return self._with(node)
            case ast.Return() | ast.Raise():
                return self._leave(node)
            case ast.Expr(ast.Call() as call) if self.is_script and ast.unparse(call.func) in _EXITS:
                return self._exit(node, call)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                return [node, *self._done(node)]
            case _:
                return [self.expressions.visit(node), *self._done(node)]

    def _done(self, node: ast.stmt) -> Block:
        return [report(self.table.add(node, "done"))] if self.guarded else []

    def _then_done(self, node: ast.stmt, value: ast.expr) -> ast.expr:
        return ast.copy_location(record("after", value, self.table.add(node, "done")), value)

    @contextmanager
    def _guarding(self) -> Iterator[None]:
        outer, self.guarded = self.guarded, True
        yield
        self.guarded = outer

    def _fork(self, node: ast.If | ast.While | ast.For | ast.AsyncFor) -> Block:
        decision = self.table.add_decision(node)
        passed_by = report(decision.when_false)
        # A constant test compiles to nothing, so only the probe is left to stand for its line.
        if not isinstance(node, ast.If | ast.While) or _reads_a_name(node.test):
            hidden(passed_by, node.lineno)
        if isinstance(node, ast.If | ast.While):
            node.test = self.expressions.test(node.test, decision)
        else:
            node.iter = self.expressions.visit(node.iter)
        if isinstance(node, ast.If):
            node.body = [report(decision.when_true), *self.block(node.body)]
        else:
            self.table.loops[decision.when_true] = self.loops[:]
            self.loops.append(decision.when_true)
            node.body = [report(decision.when_true), *self.watcher.turn(), *self.block(node.body)]
            self.loops.pop()
        node.orelse = [passed_by, *self.block(node.orelse)]
        return [node]

    def _leave(self, node: ast.Return | ast.Raise) -> Block:
        self.expressions.visit(node)
        if isinstance(node, ast.Return):
            if self.guarded and node.value:
                node.value = self._then_done(node, node.value)
        elif node.cause:
            node.cause = self._then_done(node, node.cause)
        elif node.exc:
            node.exc = self._then_done(node, node.exc)
        else:
            signal = self.table.add(node, "done")
            self.table.reraises.add(signal)
            return [report(signal), node]
        return [node]

    def _exit(self, node: ast.stmt, call: ast.Call) -> Block:
        """It ends a path as `raise` does."""
        self.expressions.visit(node)
        if not call.args or isinstance(call.args[-1], ast.Starred):
            return [report(self.table.add(node, "done")), node]
        call.args[-1] = self._then_done(node, call.args[-1])
        return [node]

    def _match(self, node: ast.Match) -> Block:
        decisions = [self.table.add_decision(case.body[0], "case-") for case in node.cases]
        node.subject = self.watcher.subject(self.expressions.visit(node.subject), decisions)
        if self.guarded:
            node.subject = self._then_done(node, node.subject)
        cases = []
        for case, decision in zip(node.cases, decisions, strict=True):
            if case.guard:
                case.guard = self.watcher.condition(case.guard, [decision])
            case.body = [ast.copy_location(report(decision.when_true), case.pattern), *self.block(case.body)]
            cases.append(case)
            if case.guard or not _always_matches(case.pattern):
                # A case that reports and never matches: it is reached only if the one above failed.
                anything = ast.copy_location(ast.MatchAs(), case.pattern)
                guard = ast.copy_location(record("append", decision.when_false), case.pattern)
                cases.append(ast.match_case(anything, guard, [ast.copy_location(ast.Pass(), case.pattern)]))
        node.cases = cases
        return [node]

    def _try(self, node: ast.Try | ast.TryStar) -> Block:
        with self._guarding():
            node.body = self.block(node.body)
            for handler in node.handlers:
                caught = ast.Expr(record("fail", self.table.add(handler, "caught")))
                handler.body = [caught, *self.block(handler.body)]
            node.orelse = self.block(node.orelse)
        cleanup, node.finalbody = self.block(node.finalbody), []
        inner: Block = [node] if node.handlers else node.body
        if isinstance(node, ast.TryStar):
            signal = self.table.add(node, "handled")
            for handler in node.handlers:
                # Python folds an exception from here into the group, and its line would be lost.
                noting = ast.ExceptHandler(None, None, [ast.Expr(record("hold_error")), ast.Raise()])
                finished = [report(self.table.add(handler, "done")), assign(f"@{signal}", True)]
                guarded = hidden(ast.Try([], [noting], [], []), handler.lineno)
                guarded.body = handler.body
                handler.body = [guarded, *(hidden(each, handler.lineno) for each in finished)]
            inner = [assign(f"@{signal}", False), node, _report_if_set(signal, node)]
        if not cleanup:
            return inner
        resumed = self.table.add(node, "resumed")
        cleanup.append(_report_if_set(resumed, node))
        guarded = reporting_exceptions(inner, self.table.add(node, "unwinding"), cleanup)
        guarded.handlers[0].body.insert(0, assign(f"@{resumed}", True))
        return [assign(f"@{resumed}", False), guarded]

    def _with(self, node: ast.With | ast.AsyncWith) -> Block:
        last_line = node.items[-1].context_expr.end_lineno or node.lineno
        for item in node.items:
            item.context_expr = self.expressions.visit(item.context_expr)
        entered = self._done(node)
        with self._guarding():
            body = self.block(node.body)
        signal = self.table.add(node, "swallowed")
        flag = f"@{signal}"
        # One block and no more, since Python allows only some twenty inside each other.
        observer = record("managed", self.table.add(node, "exit-failed"), node.lineno, last_line)
        node.body = [*entered, ast.With([ast.withitem(observer, ast.Name(flag, ast.Store()))], body)]
        # Only a swallowed exception comes past the `with`.
        return [assign(flag, False), node, ast.Expr(record("pass_with", load(flag), signal))]


def _report_if_set(signal: int, node: ast.stmt) -> ast.stmt:
    """A call and not an `if`, at which coverage.py would lose the branch that led here."""
    return hidden(ast.Expr(record("append_if", load(f"@{signal}"), signal)), node.lineno)


def _reads_a_name(test: ast.expr) -> bool:
    return any(isinstance(part, ast.Name) and part.id != "__debug__" for part in ast.walk(test))


def _always_matches(pattern: ast.pattern) -> bool:
    if isinstance(pattern, ast.MatchOr):
        return any(map(_always_matches, pattern.patterns))
    return isinstance(pattern, ast.MatchAs) and (pattern.pattern is None or _always_matches(pattern.pattern))


def _probe_body(node: Definition | ast.Module, table: SignalTable, watcher: Watcher) -> None:
    start, first_signal = body_start(node), len(table.names)
    is_script = isinstance(node, ast.Module)
    number = SCRIPT_LINE if isinstance(node, ast.Module) else node.lineno
    # A script has no heading, so its probes go on the line that is sure to run.
    line = number or next((each.lineno for each in node.body[start:]), 1)
    body = _FunctionProbes(table, watcher, is_script).block(node.body[start:]) or [ast.Pass()]
    table.by_function[number] = range(first_signal, len(table.names))
    enter = assign(CALL, hook("@enter", number))
    guarded = reporting_exceptions([], RAISED, [report(FINISHED)])
    if is_script or node.body[-1].lineno > line:
        hidden(enter, line)
        hidden(guarded, line)
    guarded.body = body
    node.body[start:] = [enter, guarded]


def _locate_probes(tree: ast.Module) -> None:
    for node in ast.walk(ast.fix_missing_locations(tree)):
        # A method's call runs on the line where its name ends, which would be the last of a whole block.
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id == CALL:
            node.end_lineno, node.end_col_offset = node.lineno, node.col_offset


def add_probes(tree: ast.Module, text: str, watcher: Watcher) -> SignalTable:
    """Rewrites every function of the module in place."""
    table = SignalTable(text.split("\n"))
    for node in list(ast.walk(tree)):
        if isinstance(node, Definition):
            _probe_body(node, table, watcher)
    _locate_probes(tree)
    return table


def add_script_probes(tree: ast.Module, table: SignalTable, watcher: Watcher) -> None:
    """Rewrites the top level too. That leaves a name among the globals, so it is only for a run as a script."""
    _probe_body(tree, table, watcher)
    _locate_probes(tree)
