"""Asks CPython's compiler whether text is valid. Nothing is executed."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from pathwise.messages import Emit
from pathwise.protocol import (
    CheckEvent,
    CheckReply,
    CheckReplyProblem,
    CheckRequest,
    TrimEvent,
    TrimReply,
    TrimRequest,
)

_DEEP = 20_000


@contextmanager
def room_for_deep_trees() -> Iterator[None]:
    """Raises the recursion limit, since each term of a long sum, or each `elif`, is one more level of the tree."""
    depth = sys.getrecursionlimit()
    sys.setrecursionlimit(_DEEP)
    try:
        yield
    finally:
        sys.setrecursionlimit(depth)


def find_problem(text: str) -> CheckReplyProblem | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(text, "<source>", "exec", dont_inherit=True)
    except SyntaxError as error:
        return {"line": error.lineno or 1, "message": error.msg}
    except (ValueError, RecursionError, MemoryError) as error:
        return {"line": 1, "message": str(error) or "the code is nested too deeply"}
    return None


def check(request: CheckRequest, _emit: Emit[CheckEvent]) -> CheckReply:
    return {"problem": find_problem(request["text"])}


def trim(request: TrimRequest, _emit: Emit[TrimEvent]) -> TrimReply:
    """Drops lines from the end until the rest compiles."""
    lines = request["text"].split("\n")
    while problem := find_problem("\n".join(lines)):
        del lines[min(problem["line"], len(lines) - 1) :]
    return {"text": "\n".join(lines)}
