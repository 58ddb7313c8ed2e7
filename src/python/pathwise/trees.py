"""Helpers for rewriting a syntax tree."""

import ast
from collections.abc import Iterator

Definition = ast.FunctionDef | ast.AsyncFunctionDef
Position = tuple[int, int]

SCRIPT_LINE = 0
"""A file's top level counts as a function whose `def` is on this line."""


def body_start(function: Definition | ast.Module) -> int:
    """The index of the first statement after any docstring and future imports, which must stay first."""
    futures = sum(getattr(each, "module", "") == "__future__" for each in function.body)
    return futures + (ast.get_docstring(function, clean=False) is not None)


def script_of(tree: ast.Module) -> ast.FunctionDef:
    """The top level as a function with no parameters. It shares the tree's statements."""
    last_line = tree.body[-1].end_lineno if tree.body else SCRIPT_LINE
    body = tree.body[body_start(tree) :]
    return ast.FunctionDef("__main__", ast.arguments(), body, lineno=SCRIPT_LINE, end_lineno=last_line)


def position_of(statement: ast.stmt) -> Position:
    return statement.lineno, statement.col_offset


def blocks_of(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """The lists of statements directly inside a statement."""
    clauses = [*getattr(node, "handlers", ()), *getattr(node, "cases", ())]
    for holder in (node, *clauses):
        yield from (
            block for name in ("body", "orelse", "finalbody") if (block := getattr(holder, name, None))
        )


def definitions_in(node: ast.AST) -> Iterator[Definition]:
    """Every function at any depth, the outer before the inner. It is quick, since it looks at no expression."""
    pending = [node]
    for holder in pending:
        statements = [statement for block in blocks_of(holder) for statement in block]
        yield from (each for each in statements if isinstance(each, Definition))
        pending += statements


def chain_to(tree: ast.AST, line: int) -> list[ast.ClassDef | Definition]:
    """The classes and functions around the function whose `def` is on the line, and then that function."""
    for child in (statement for block in blocks_of(tree) for statement in block):
        if isinstance(child, Definition) and child.lineno == line:
            return [child]
        if child.lineno <= line <= (child.end_lineno or line) and (inner := chain_to(child, line)):
            return [child, *inner] if isinstance(child, ast.ClassDef | Definition) else inner
    return []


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


def names_in(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
