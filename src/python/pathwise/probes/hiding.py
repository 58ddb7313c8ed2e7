"""Hides probes from coverage.py, so that one run gives both the traces and the source's own coverage.

coverage.py follows a branch through the bytecode to the first instruction of another line. Most probes
run on their statement's line, and change nothing. One that runs after a block would take the place of
the line that the branch really leads to, so it gets a column by which it can be passed over.
"""

import ast
from types import CodeType

_HIDDEN = 1 << 24
"""No line of a source file is this long."""


def hidden[N: ast.AST](probe: N, line: int) -> N:
    for node in ast.walk(probe):
        vars(node).update(lineno=line, end_lineno=line, col_offset=_HIDDEN, end_col_offset=_HIDDEN)
    return probe


def visible_lines(code: CodeType) -> dict[int, int]:
    """The line of each instruction that is not hidden, by its offset."""
    return {
        2 * index: line
        for index, (line, _, column, _) in enumerate(code.co_positions())
        if line is not None and column != _HIDDEN
    }
