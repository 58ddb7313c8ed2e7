"""Rewrites source so that each statement, turn of a loop and way out of a call is reported."""

import ast
from collections import defaultdict
from types import CodeType

from pathwise.probes.expressions import Watcher
from pathwise.probes.nodes import hook
from pathwise.probes.signals import SignalTable
from pathwise.probes.statements import add_probes, add_script_probes
from pathwise.project import Project
from pathwise.syntax import room_for_deep_trees
from pathwise.trees import Definition, Position, blocks_of, body_start, insert_before, position_of

_WITHOUT_A_STEP = ast.While | ast.Try | ast.TryStar | ast.Global | ast.Nonlocal
"""A `while` reports from inside its test, and the others do nothing."""


def _statements_in(node: ast.AST, is_in_function: bool) -> list[ast.stmt]:
    found = []
    for block in blocks_of(node):
        for statement in block:
            is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
            if is_in_function and not is_docstring:
                found.append(statement)
            is_inside = isinstance(statement, Definition) or (
                is_in_function and not isinstance(statement, ast.ClassDef)
            )
            found += _statements_in(statement, is_inside)
    return found


def _line_hooks(statements: list[ast.stmt]) -> dict[Position, ast.stmt]:
    """An `except` is reported just before its first statement."""
    lines: dict[Position, list[int]] = defaultdict(list)
    for statement in statements:
        if not isinstance(statement, _WITHOUT_A_STEP):
            lines[position_of(statement)].append(statement.lineno)
        for handler in getattr(statement, "handlers", ()):
            lines[position_of(handler.body[0])].append(handler.lineno)
    return {
        position: ast.Expr(ast.Tuple([hook("@at", line) for line in each], ast.Load()))
        for position, each in lines.items()
    }


def _hook_within(statement: ast.stmt) -> None:
    match statement:
        case ast.While():
            statement.test = ast.BoolOp(ast.Or(), [hook("@at", statement.lineno), statement.test])
        case ast.For() | ast.AsyncFor():
            statement.iter = ast.copy_location(
                hook("@turns", statement.iter, statement.lineno), statement.iter
            )
        case ast.Return():
            statement.value = hook("@returns", statement.value or ast.Constant(None), statement.lineno)
        case ast.Expr(ast.Yield() as given) | ast.Assign(value=ast.Yield() as given):
            given.value = hook("@yields", given.value or ast.Constant(None), statement.lineno)


def _hook_exit(function: Definition | ast.Module) -> None:
    """Wraps all but the first statement, which is the probe that makes the record of the call."""
    start = body_start(function) + 1
    failing = ast.ExceptHandler(None, None, [ast.Expr(hook("@leaves", True)), ast.Raise()])
    function.body[start:] = [
        ast.Try(function.body[start:], [failing], [], [ast.Expr(hook("@leaves", False))])
    ]


@room_for_deep_trees()
def with_hooks(project: Project, as_script: bool) -> tuple[CodeType, SignalTable]:
    tree = ast.parse(project.text, project.source)
    statements = _statements_in(tree, is_in_function=as_script)
    line_hooks = _line_hooks(statements)
    table = add_probes(tree, project.text, Watcher())
    if as_script:
        add_script_probes(tree, table, Watcher())
    insert_before(tree, line_hooks)
    for statement in statements:
        _hook_within(statement)
    for node in list(ast.walk(tree)):
        if isinstance(node, Definition) or (as_script and isinstance(node, ast.Module)):
            _hook_exit(node)
    return compile(ast.fix_missing_locations(tree), project.source, "exec", dont_inherit=True), table
