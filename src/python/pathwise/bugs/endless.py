"""Tells a call that never ends from one that is merely long."""

import ast
import inspect
import sys
from collections.abc import Callable

from pathwise.solver.infer.sources import definition_of_code
from pathwise.solver.search.execution import USUAL_STEPS, Outcome
from pathwise.solver.search.shrink import shrink
from pathwise.solver.session import RECURSION_LIMIT
from pathwise.solver.shapes.base import Node

STEPS_TO_CONFIRM = 500_000
_STEPS_WHEN_STUCK = 40_000
_SHRINKS = {"steps": 80, "depth": 80, "clock": 6}
_SHALLOW = 50

Run = Callable[[Node, int], Outcome | None]
"""Runs an input with so many steps. It gives None for one that is no use to the caller."""


def _is_open_ended(loop: ast.AST) -> bool:
    """A `for` ends by itself, unless what it goes through can grow or has no end."""
    if isinstance(loop, ast.For):
        source = ast.unparse(loop.iter)
        grows = any(
            isinstance(node, ast.Attribute)
            and ast.unparse(node) in (f"{source}.append", f"{source}.insert", f"{source}.extend")
            for node in ast.walk(loop)
        )
        return grows or source.removeprefix("itertools.").startswith(("count(", "cycle("))
    return isinstance(loop, ast.While)


def place_of(outcome: Outcome) -> tuple[str, int] | None:
    """The file and the line of the loop that did not end, or of the call that went on recursing."""
    own = [
        (code, line, definition) for code, line in outcome.frames if (definition := definition_of_code(code))
    ]
    if outcome.cut_by == "depth":
        places = [(code.co_filename, line) for code, line, _ in own]
        return max(places, key=places.count, default=None)
    for code, line, definition in own:
        for node in ast.walk(definition):
            if (
                isinstance(node, ast.stmt)
                and node.lineno <= line <= (node.end_lineno or line)
                and _is_open_ended(node)
            ):
                return code.co_filename, node.lineno
    return None


def smallest_endless(value: Node, cut: Outcome, run: Run) -> tuple[Node, Outcome] | None:
    """Shrinks the input while it is cut off, and then gives it far more room.

    One that was only long has shrunk to where it is just too long, and so ends the second time.
    """

    def is_cut(candidate: Node) -> bool:
        outcome = run(candidate, USUAL_STEPS)
        return outcome is not None and outcome.cut_by == cut.cut_by and place_of(outcome) is not None

    if not (cut.cut_by and place_of(cut)):
        return None
    if cut.cut_by == "depth":
        sys.setrecursionlimit(min(RECURSION_LIMIT, len(inspect.stack(0)) + _SHALLOW))
    try:
        value = shrink(value, is_cut, _SHRINKS[cut.cut_by])
    finally:
        sys.setrecursionlimit(RECURSION_LIMIT)
    outcome = run(value, _STEPS_WHEN_STUCK if cut.cut_by == "clock" else STEPS_TO_CONFIRM)
    return (value, outcome) if outcome and outcome.ending == "endless" and place_of(outcome) else None
