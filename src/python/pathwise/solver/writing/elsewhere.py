"""Imitates other machines and other days, to show which results depend on them.

Running a test twice in one interpreter changes neither the hash seed nor the word size.
"""

import ast
import builtins
import sys
import time
from collections.abc import Iterator
from typing import Any

from pathwise.probes.nodes import hook
from pathwise.solver.stage import Stage


class _Conditions:
    variant = 0


def _reordered(items: list[Any]) -> list[Any]:
    """Each item comes first in some variant, if the set is small."""
    turn = _Conditions.variant
    if not items or not turn:
        return items
    at = turn // 2 % len(items)
    return (items[at:] + items[:at])[:: -1 if turn % 2 else 1]


class _Set(set[Any]):
    def __iter__(self) -> Iterator[Any]:
        return iter(_reordered(list(super().__iter__())))

    def __repr__(self) -> str:
        return f"{{{', '.join(map(repr, self))}}}" if self else "set()"

    def pop(self) -> Any:
        item = next(iter(self)) if self else super().pop()
        self.remove(item)
        return item


class _FrozenSet(frozenset[Any]):
    def __iter__(self) -> Iterator[Any]:
        return iter(_reordered(list(super().__iter__())))


def unsettle(value: Any) -> Any:
    return _Set(value) if type(value) is set else _FrozenSet(value) if type(value) is frozenset else value


class Unsettle(ast.NodeTransformer):
    """Puts a hook around each expression that might give a set, a hash or a file's mode."""

    def _wrap(self, node: ast.expr) -> ast.AST:
        self.generic_visit(node)
        return ast.copy_location(hook("@unsettle", node), node)

    visit_Set = visit_SetComp = _wrap

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        return (
            self._wrap(node)
            if isinstance(node.op, ast.BitOr | ast.BitAnd | ast.BitXor | ast.Sub)
            else self.generic_visit(node)
        )

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if isinstance(node.func, ast.Name) and node.func.id in ("hash", "id"):
            self.generic_visit(node)
            return ast.copy_location(hook("@scramble", node), node)
        makes_set = isinstance(node.func, ast.Name) and node.func.id in ("set", "frozenset")
        is_set_method = isinstance(node.func, ast.Attribute) and node.func.attr in (
            "union",
            "intersection",
            "difference",
            "symmetric_difference",
            "copy",
        )
        return self._wrap(node) if makes_set or is_set_method else self.generic_visit(node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        is_mode = node.attr == "st_mode" and isinstance(node.ctx, ast.Load)
        return ast.copy_location(hook("@umask", node), node) if is_mode else node

    def visit_For(self, node: ast.For | ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.iter = ast.copy_location(hook("@unsettle", node.iter), node.iter)
        return node

    visit_comprehension = visit_For

    def _leave(self, node: ast.AST) -> ast.AST:
        return node

    visit_arg = visit_MatchValue = visit_TypeAlias = _leave

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        node.value = node.value and self.visit(node.value)
        return node


def _scramble(number: Any) -> Any:
    return number * 1_000_003 + _Conditions.variant * 7919 if type(number) is int else number


def _umask(mode: Any) -> Any:
    """Pyodide's files are made without one."""
    return mode & ~0o022 if type(mode) is int else mode


def install_hooks() -> None:
    vars(builtins).update({"@unsettle": unsettle, "@scramble": _scramble, "@umask": _umask})


def move_elsewhere(stage: Stage, variant: int) -> None:
    stage.patch(_Conditions, "variant", variant)
    stage.patch(sys, "maxsize", 2**63 - 1)
    stage.patch(sys, "platform", "linux")
    stage.patch(time, "tzname", ("CET", "CEST"))
    now, later = time.time, variant * 40_000_000.5
    stage.patch(time, "time", lambda: now() + later)
