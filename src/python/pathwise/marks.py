"""Puts statements of our own before the user's, in a tree that already has its probes."""

import ast
from collections.abc import Iterator

Position = tuple[int, int]


def position_of(statement: ast.stmt) -> Position:
    return statement.lineno, statement.col_offset


def blocks_of(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """The lists of statements directly inside a statement."""
    clauses = [*getattr(node, "handlers", ()), *getattr(node, "cases", ())]
    for holder in (node, *clauses):
        yield from (
            block for name in ("body", "orelse", "finalbody") if (block := getattr(holder, name, None))
        )


def mark_statements(node: ast.AST, marks: dict[Position, ast.stmt]) -> None:
    """Uses the marks up. Probes take their statement's position, so the first at each stands for it."""
    for block in blocks_of(node):
        marked = []
        for statement in block:
            if mark := marks.pop(position_of(statement), None):
                marked.append(ast.copy_location(mark, statement))
            marked.append(statement)
            mark_statements(statement, marks)
        block[:] = marked
