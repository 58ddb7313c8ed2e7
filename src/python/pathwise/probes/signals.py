"""Numbers for the things that probes report, and their names by source position."""

import ast
from dataclasses import dataclass, field

RAISED = 0
FINISHED = 1


@dataclass
class Decision:
    """A fork, with the numbers of its two signals."""

    when_true: int
    when_false: int


@dataclass
class SignalTable:
    lines: list[str]
    names: list[str] = field(default_factory=lambda: ["raised", "finished"])
    loops: dict[int, list[int]] = field(default_factory=dict)
    """For the signal that starts a loop's turn, those of the loops around it."""
    reraises: set[int] = field(default_factory=set)
    """The signals of bare `raise` statements, which leave no mark in a traceback."""
    by_function: dict[int, range] = field(default_factory=dict)
    """The signals of each function, by the line of its `def`."""

    def position(self, line: int, byte_column: int) -> str:
        """The host counts columns in UTF-16 units, and `ast` in UTF-8 bytes."""
        text = self.lines[line - 1]
        if text.isascii():
            return f"{line}:{byte_column}"
        return f"{line}:{len(text.encode()[:byte_column].decode().encode('utf-16-le')) // 2}"

    def add(self, node: ast.stmt | ast.expr | ast.excepthandler, outcome: str) -> int:
        self.names.append(f"{self.position(node.lineno, node.col_offset)}:{outcome}")
        return len(self.names) - 1

    def add_decision(self, node: ast.stmt | ast.expr, prefix: str = "") -> Decision:
        return Decision(self.add(node, f"{prefix}true"), self.add(node, f"{prefix}false"))

    def add_operand(self, node: ast.expr) -> Decision:
        """Operands can start at the same place, so their names hold their ends too."""
        end = self.position(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return self.add_decision(node, f"{end}:")
