"""Rewrites the user's code so that it behaves as on another machine, to show which results depend on that.

Running a test twice in one interpreter changes neither the hash seed nor the word size.
"""

import ast
import builtins
import errno
import math
from collections.abc import Iterator
from types import CodeType
from typing import Any

from pathwise.file_cache import remembered
from pathwise.probes.nodes import hook
from pathwise.solver.modules import compile_rewritten
from pathwise.solver.writing.literals import is_inexact
from pathwise.solver.writing.wider import nudge_each, unset, widen

_OF_THE_FILE_SYSTEM = ("st_ino", "st_dev", "st_uid", "st_gid", "st_nlink", "st_blocks", "st_blksize")
_SET_METHODS = ("union", "intersection", "difference", "symmetric_difference", "copy")
_SET_OPERATORS = (ast.BitOr, ast.BitAnd, ast.BitXor, ast.Sub)
_HOOK_BY_OPERATOR: dict[type, str] = {ast.Pow: "@nudge", **dict.fromkeys(_SET_OPERATORS, "@reorder")}
_HOOK_BY_FUNCTION = {"hash": "@scramble", "id": "@scramble", "set": "@reorder", "frozenset": "@reorder"}
_INEXACT_IN_NUMPY = "sin cos tan arcsin arccos arctan arctan2 sinh cosh tanh exp log log2 log10 power".split()
_HOOK_BY_NUMPY_FUNCTION = {
    **dict.fromkeys(("empty", "empty_like"), "@unset"),
    **dict.fromkeys(_INEXACT_IN_NUMPY, "@nudge_array"),
}
_HOOK_BY_ATTRIBUTE = {
    "st_mode": "@umask",
    "errno": "@errno",
    **dict.fromkeys(_OF_THE_FILE_SYSTEM, "@scramble"),
}
_ERRNO_ON_LINUX = {
    errno.EPERM: 1,
    errno.ENOENT: 2,
    errno.EBADF: 9,
    errno.EACCES: 13,
    errno.EEXIST: 17,
    errno.ENOTDIR: 20,
    errno.EISDIR: 21,
    errno.EINVAL: 22,
    errno.ENOTEMPTY: 39,
}


class Machine:
    variant = 0
    """Which imagined machine the code runs on. 0 is this one."""


def reordered(items: list[Any]) -> list[Any]:
    """Each item comes first in some variant, if the set is small."""
    turn = Machine.variant
    if not items or not turn:
        return items
    at = turn // 2 % len(items)
    return (items[at:] + items[:at])[:: -1 if turn % 2 else 1]


class _Set(set[Any]):
    def __iter__(self) -> Iterator[Any]:
        return iter(reordered(list(super().__iter__())))

    def __repr__(self) -> str:
        return f"{{{', '.join(map(repr, self))}}}" if self else "set()"

    def pop(self) -> Any:
        item = next(iter(self)) if self else super().pop()
        self.remove(item)
        return item


class _FrozenSet(frozenset[Any]):
    def __iter__(self) -> Iterator[Any]:
        return iter(reordered(list(super().__iter__())))


def reorder_set(value: Any) -> Any:
    return _Set(value) if type(value) is set else _FrozenSet(value) if type(value) is frozenset else value


class InjectNondeterminism(ast.NodeTransformer):
    """Puts a hook around each expression that might give a set, a hash, a power or a number of the system's."""

    def __init__(self, uses_arrays: bool) -> None:
        self.uses_arrays = uses_arrays

    def _wrap(self, node: ast.expr, name: str | None = "@reorder") -> ast.expr:
        self.generic_visit(node)
        return ast.copy_location(hook(name, node), node) if name else node

    visit_Set = visit_SetComp = _wrap

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        return self._wrap(node, _HOOK_BY_OPERATOR.get(type(node.op)))

    def visit_Call(self, node: ast.Call) -> ast.AST:
        text = ast.unparse(node) if self.uses_arrays else ""
        if text and "int32" not in text and ast.unparse(node.func) not in _HOOK_BY_FUNCTION:
            name = _HOOK_BY_NUMPY_FUNCTION.get(ast.unparse(node.func).rpartition(".")[2], "@widen")
            return ast.copy_location(hook(name, self._wrap_call(node)), node)
        return self._wrap_call(node)

    def _wrap_call(self, node: ast.Call) -> ast.expr:
        if isinstance(node.func, ast.Name):
            return self._wrap(node, _HOOK_BY_FUNCTION.get(node.func.id))
        is_set_method = isinstance(node.func, ast.Attribute) and node.func.attr in _SET_METHODS
        return self._wrap(node, "@reorder" if is_set_method else None)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        is_errno = isinstance(node.value, ast.Name) and node.value.id == "errno"
        name = "@errno" if is_errno else _HOOK_BY_ATTRIBUTE.get(node.attr)
        return self._wrap(node, name if isinstance(node.ctx, ast.Load) else None)

    def visit_For(self, node: ast.For | ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.iter = ast.copy_location(hook("@reorder", node.iter), node.iter)
        return node

    visit_comprehension = visit_For

    def _leave(self, node: ast.AST) -> ast.AST:
        return node

    visit_arg = visit_MatchValue = visit_MatchClass = visit_MatchMapping = visit_TypeAlias = _leave

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        node.value = node.value and self.visit(node.value)
        return node


def perturbed(path: str) -> CodeType:
    return remembered(
        "perturbed",
        path,
        lambda text: compile_rewritten(path, text, InjectNondeterminism("numpy" in text).visit),
    )


def _scramble(number: Any) -> Any:
    return number * 1_000_003 + Machine.variant * 7919 if type(number) is int else number


def _umask(mode: Any) -> Any:
    """Applies a usual umask, since Pyodide makes files without one."""
    return mode & ~0o022 if type(mode) is int else mode


class _Errno(int):
    """Pyodide numbers its errors otherwise than Linux. This equals either number, and shows as Linux's."""

    def __int__(self) -> int:
        return _ERRNO_ON_LINUX.get(self.real, self.real + 100)

    def __eq__(self, other: object) -> bool:
        return other in (self.real, int(self)) if type(other) is int else super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __repr__(self) -> str:
        return str(int(self))

    def __format__(self, spec: str) -> str:
        return format(int(self), spec)

    __hash__ = int.__hash__


def _renumber(number: Any) -> Any:
    return _Errno(number) if type(number) is int and number in errno.errorcode else number


def nudge(number: Any) -> Any:
    """Changes the last digit. Every maths library agrees on a round result, such as `log10(1000)`."""
    if type(number) is complex:
        return complex(nudge(number.real), nudge(number.imag))
    if type(number) is float and math.isfinite(number) and is_inexact(number) and not number.is_integer():
        return math.nextafter(number, math.inf if Machine.variant % 2 else -math.inf)
    return number


def install_hooks() -> None:
    hooks = {
        "reorder": reorder_set,
        "scramble": _scramble,
        "umask": _umask,
        "errno": _renumber,
        "nudge": nudge,
        "nudge_array": lambda value: nudge_each(value, nudge),
        "widen": widen,
        "unset": unset,
    }
    vars(builtins).update({f"@{name}": function for name, function in hooks.items()})
