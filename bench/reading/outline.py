"""Prints what `ast` finds in each file that CPython compiles, as a line of JSON. Takes files and folders."""

import ast
import json
import sys
import tokenize
import warnings
from collections.abc import Iterator
from pathlib import Path

Function = ast.FunctionDef | ast.AsyncFunctionDef
KINDS = {"AsyncFunctionDef": "FunctionDef", "AsyncFor": "For", "AsyncWith": "With", "TryStar": "Try"}
EXPRESSION_STATEMENTS = ast.Assign | ast.AugAssign | ast.AnnAssign


class Outline:
    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")

    def position(self, line: int | None, byte_column: int | None) -> str:
        before = self.lines[(line or 0) - 1].encode()[:byte_column].decode()
        return f"{line}:{len(before.encode('utf-16-le')) // 2}"

    def span(self, node: ast.expr) -> str:
        return f"{self.position(node.lineno, node.col_offset)}:{self.position(node.end_lineno, node.end_col_offset)}"

    def statements(self, node: ast.AST, depth: int = 0) -> Iterator[str]:
        """Each statement's place, kind and depth. An `elif` is a clause, and no statement."""
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.stmt):
                if self.lines[child.lineno - 1].lstrip().startswith("elif") and isinstance(child, ast.If):
                    yield from self.statements(child, depth)
                    continue
                kind = "Expr" if isinstance(child, EXPRESSION_STATEMENTS) else type(child).__name__
                yield f"{self.position(child.lineno, child.col_offset)} {KINDS.get(kind, kind)} {depth}"
                yield from self.statements(child, depth + 1)
            elif not isinstance(child, ast.expr):
                yield from self.statements(child, depth)

    def functions(self, node: ast.AST, prefix: str = "") -> Iterator[str]:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, Function):
                yield f"{prefix}{child.name} {child.lineno}-{child.end_lineno}"
            if isinstance(child, Function | ast.ClassDef):
                yield from self.functions(child, f"{prefix}{child.name}.")
            elif not isinstance(child, ast.expr):
                yield from self.functions(child, prefix)

    def operands(self, tree: ast.AST) -> Iterator[str]:
        """The spans of all that a split graph may decide on."""
        for node in ast.walk(tree):
            if isinstance(node, ast.BoolOp):
                yield from map(self.span, node.values)
            elif isinstance(node, ast.IfExp):
                yield self.span(node.test)


def main() -> None:
    warnings.simplefilter("ignore")
    for given in map(Path, sys.argv[1:]):
        for path in sorted(given.rglob("*.py")) if given.is_dir() else [given]:
            if "site-packages" in path.relative_to(given).parts:
                continue
            try:
                with tokenize.open(path) as file:
                    text = file.read()
                tree = ast.parse(text)
                compile(tree, path, "exec", dont_inherit=True)
            except (SyntaxError, ValueError):
                continue
            outline = Outline(text)
            found = {
                "path": str(path),
                "text": text,
                "functions": list(outline.functions(tree)),
                "statements": list(outline.statements(tree)),
                "operands": list(outline.operands(tree)),
            }
            print(json.dumps(found))


if __name__ == "__main__":
    main()
