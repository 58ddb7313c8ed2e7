"""CPython's word on whether text is valid. Nothing is executed."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from pathwise.messages import Json

_DEEP = 20_000


@contextmanager
def room_for_deep_trees() -> Iterator[None]:
    """A walk of a tree takes a few calls for each level, and a long sum or chain of `elif`s has one a term."""
    depth = sys.getrecursionlimit()
    sys.setrecursionlimit(_DEEP)
    try:
        yield
    finally:
        sys.setrecursionlimit(depth)


def find_problem(text: str) -> Json | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(text, "<source>", "exec", dont_inherit=True)
    except SyntaxError as error:
        return {"line": error.lineno or 1, "message": error.msg}
    except (ValueError, RecursionError, MemoryError) as error:
        return {"line": 1, "message": str(error) or "the code is nested too deeply"}
    return None


def trim_until_valid(text: str) -> str:
    """Drops lines from the end until the rest compiles."""
    lines = text.split("\n")
    while problem := find_problem("\n".join(lines)):
        del lines[min(problem["line"], len(lines) - 1) :]
    return "\n".join(lines)
