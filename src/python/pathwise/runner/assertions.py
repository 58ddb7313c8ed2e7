"""Notices whether a test checks anything as it runs, since only such tests count in an exercise."""

import ast
import builtins
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import pytest
from _pytest.assertion import rewrite

_NOTE = "@pathwise_checked"
"""No identifier looks like this, so no test can clash with it."""
_EXPECTATIONS = ("raises", "warns", "deprecated_call", "RaisesGroup", "RaisesExc")
_OF_MOCKS = re.compile(
    r"assert_(not_)?(called|awaited)|assert_(any|has)_(call|await)|(call|await)_(count|args)|(mock|method)_calls$|called$"
)


def _called_name(node: ast.AST | None) -> str:
    if not isinstance(node, ast.Call):
        return ""
    return getattr(node.func, "attr", None) or getattr(node.func, "id", "")


def _are_alike(nodes: list[ast.expr]) -> bool:
    return len(nodes) > 1 and len({ast.dump(node) for node in nodes}) == 1


def _can_fail(test: ast.expr) -> bool:
    """False for what plainly holds whatever the code does, such as `True` or `x == x`."""
    if isinstance(test, ast.BoolOp):
        return (all if isinstance(test.op, ast.Or) else any)(map(_can_fail, test.values))
    if isinstance(test, ast.Tuple | ast.List | ast.Lambda):
        return False
    if isinstance(test, ast.Compare) and _are_alike([test.left, *test.comparators]):
        return not isinstance(test.ops[0], ast.Eq | ast.LtE | ast.GtE)
    return _has_name(test)


def _has_name(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Name) for part in ast.walk(node))


def _is_checking_call(node: ast.expr) -> bool:
    name = _called_name(node)
    if not isinstance(node, ast.Call) or not name.startswith("assert"):
        return name in _EXPECTATIONS
    is_unittest = name[6:7].isupper()
    return not is_unittest or (any(map(_has_name, node.args)) and not _are_alike(node.args[:2]))


def _is_failure(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assert):
        return isinstance(node.test, ast.Constant) and not node.test.value
    if isinstance(node, ast.Raise):
        return "AssertionError" in (_called_name(node.exc), getattr(node.exc, "id", ""))
    return isinstance(node, ast.Expr) and _called_name(node.value) == "fail"


def _guards_a_failure(node: ast.stmt) -> bool:
    """An `if` or a `try` that fails the test one way is an assertion written out."""
    if isinstance(node, ast.If):
        return _has_name(node.test) and any(map(_is_failure, [*node.body, *node.orelse]))
    return isinstance(node, ast.Try) and any(map(_is_failure, [*node.body, *node.orelse]))


def _returns_before_a_failure(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    """As in `except ValueError: return`, with `assert False` after it."""
    for node, following in pairwise(block):
        can_leave = any(isinstance(part, ast.Return) for part in ast.walk(node))
        if can_leave and _is_failure(following) and _has_name(node):
            yield node


def _is_check(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assert):
        return _can_fail(node.test)
    if isinstance(node, ast.With):
        return any(_is_checking_call(item.context_expr) for item in node.items)
    return isinstance(node, ast.Expr | ast.Assign) and _is_checking_call(node.value)


def _looks_at_a_mock(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Attribute) and _OF_MOCKS.match(part.attr) for part in ast.walk(node))


class _Noting(ast.NodeTransformer):
    def __init__(self) -> None:
        self.is_about_mocks = False
        self.guards: set[ast.stmt] = set()

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            self.is_about_mocks = _looks_at_a_mock(node)
        if isinstance(node, ast.expr):
            return node
        if not isinstance(node, ast.stmt):
            return self.generic_visit(node)
        self.guards.update(_returns_before_a_failure(getattr(node, "body", [])))
        is_guard, is_check = node in self.guards or _guards_a_failure(node), _is_check(node)
        self.generic_visit(node)
        if not is_guard and not is_check:
            return node
        note = ast.Expr(ast.Call(ast.Name(_NOTE, ast.Load()), [ast.Constant(self.is_about_mocks)], []))
        for part in ast.walk(note):
            ast.copy_location(part, node)
        # A check is noted once it has held, so that one whose failure is swallowed does not count.
        return [note, node] if is_guard else [node, note]


class AssertionTracker:
    def __init__(self, source: str) -> None:
        self.source = source
        self.has_asserted = self.has_checked_a_mock = False

    def _note(self, is_about_mocks: bool) -> None:
        self.has_asserted = True
        self.has_checked_a_mock |= is_about_mocks

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Joins in where pytest rewrites the assertions of test files."""
        original = rewrite.rewrite_asserts

        def rewrite_asserts(
            tree: ast.Module, text: bytes, path: str | None = None, config: Any = None
        ) -> None:
            if path != self.source:
                _Noting().visit(tree)
            original(tree, text, path, config)

        setattr(builtins, _NOTE, self._note)
        with pytest.MonkeyPatch.context() as patcher:
            patcher.setattr(rewrite, "rewrite_asserts", rewrite_asserts)
            yield
