"""Helpers for rewriting a syntax tree."""

import ast
from collections.abc import Iterator

Definition = ast.FunctionDef | ast.AsyncFunctionDef
Position = tuple[int, int]


def body_start(function: Definition) -> int:
    """The index of the first statement after any docstring, which must stay first."""
    return 0 if ast.get_docstring(function, clean=False) is None else 1


def position_of(statement: ast.stmt) -> Position:
    return statement.lineno, statement.col_offset


def blocks_of(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """The lists of statements directly inside a statement."""
    clauses = [*getattr(node, "handlers", ()), *getattr(node, "cases", ())]
    for holder in (node, *clauses):
        yield from (
            block for name in ("body", "orelse", "finalbody") if (block := getattr(holder, name, None))
        )


def insert_before(node: ast.AST, additions: dict[Position, ast.stmt]) -> None:
    """Puts each addition before the first statement at its position, which may be a probe, and pops it."""
    for block in blocks_of(node):
        extended = []
        for statement in block:
            if addition := additions.pop(position_of(statement), None):
                extended.append(ast.copy_location(addition, statement))
            extended.append(statement)
            insert_before(statement, additions)
        block[:] = extended
