"""What a test that someone else wrote may not say. It can then reach the subject only through `restricted.py`."""

import ast
import builtins
import re
from collections.abc import Iterator

_PLAIN_NAMES = (
    "all any bool dict enumerate int len list max min print range reversed set sorted str tuple zip"
)
BUILTINS = {name: getattr(builtins, name) for name in _PLAIN_NAMES.split()}

# Frames lead to the harness as surely as private names do.
_INTERNAL = re.compile(r"_|(cr|gi|ag|tb|f)_")
_CATCHES = "weakened", "it may not catch or raise an exception, since run.call notes how each call ends"
_STATEMENTS: dict[type[ast.AST], tuple[str, str]] = {
    **dict.fromkeys((ast.Try, ast.TryStar, ast.With, ast.AsyncWith, ast.Raise), _CATCHES),
    **dict.fromkeys(
        (ast.Import, ast.ImportFrom),
        ("invented", "it may import nothing. Only await run.idle() and await run.ticks(n) let time pass"),
    ),
    ast.ClassDef: ("invented", "it may define no class, since it is given the adapter"),
    ast.Match: ("invented", "it may not use match"),
}


def _findings(tree: ast.Module) -> Iterator[tuple[int, str, str]]:
    nodes = list(ast.walk(tree))
    known = {
        *BUILTINS,
        *(each.id for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)),
        *(each.arg for each in nodes if isinstance(each, ast.arg)),
        *(each.name for each in nodes if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef)),
    }
    for node in nodes:
        if isinstance(node, ast.stmt) and type(node) in _STATEMENTS:
            yield node.lineno, *_STATEMENTS[type(node)]
        elif isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load):
            yield node.lineno, "invented", f"it may not replace {node.attr}"
        elif isinstance(node, ast.Attribute) and _INTERNAL.match(node.attr):
            yield node.lineno, "invented", f"it may not use {node.attr}"
        elif isinstance(node, ast.Name) and (node.id not in known or node.id.startswith("__")):
            yield node.lineno, "crashed", f"it is given only run and adapter, and there is no {node.id}"


def first_violation(tree: ast.Module) -> tuple[str, str] | None:
    """The kind of structural fault, and a sentence."""
    finding = min(_findings(tree), key=lambda each: each[0], default=None)
    return finding and (finding[1], f"The test breaks a ban on line {finding[0]}: {finding[2]}.")
