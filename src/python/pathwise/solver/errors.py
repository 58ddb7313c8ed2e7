"""Tells an error that the user's code or data caused from a bug of the solver's own."""

import decimal
import os
import traceback

from pathwise.deadline import Stopped
from pathwise.folders import ROOT
from pathwise.solver.shapes.base import TooDeep
from pathwise.solver.shapes.doubles import OutOfAnswers
from pathwise.solver.side_effects import SideEffectRefused
from pathwise.solver.writing.script import Unnameable

_INTERRUPTIONS = (SystemExit, Stopped, SideEffectRefused, OutOfAnswers)
_BEYOND_LIMITS = (TooDeep, Unnameable, RecursionError, MemoryError, OverflowError, decimal.InvalidOperation)
"""A value can be of any depth and size, and of a class that no test can name."""

RECOVERABLE = (Exception, *_INTERRUPTIONS)
"""These cost one input, and the search goes on. Whoever catches them passes each to `own_bug`."""


def own_bug(error: BaseException) -> str | None:
    """Describes the error, unless it is expected or has come through the user's code or a test's lines."""
    frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    is_users = any(path.startswith((ROOT, "<string>")) for path, _ in frames)
    if is_users or isinstance(error, _INTERRUPTIONS + _BEYOND_LIMITS):
        return None
    path, line = next(each for each in reversed(frames) if "pathwise/" in each[0] or each is frames[0])
    return f"{type(error).__name__} in {os.path.basename(path)}, line {line}"
