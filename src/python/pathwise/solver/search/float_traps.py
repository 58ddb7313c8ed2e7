"""WebAssembly has no floating-point exceptions, so numpy cannot raise one here as it would at home."""

import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pytest

from pathwise.packages.site import library
from pathwise.solver import audit
from pathwise.solver.side_effects import SideEffectGuard

_REASON = "has numpy raise on a division by zero or an overflow, which WebAssembly cannot detect"


def _is_unbounded(value: object) -> bool:
    numpy = library("numpy")
    if type(value) in (tuple, list):
        return any(isinstance(each, float) and not math.isfinite(each) for each in value)  # type: ignore[attr-defined]
    is_real = isinstance(value, numpy.ndarray | numpy.generic) and value.dtype.kind in "fc"
    return is_real and not numpy.isfinite(value).all()


def check_result(guard: SideEffectGuard, result: object) -> None:
    if guard.traps_floats and _is_unbounded(result):
        guard.meet_limit(_REASON)


@contextmanager
def watching_float_traps() -> Iterator[None]:
    """An infinity or a NaN that is left where numpy was told to raise shows that it would have."""
    with pytest.MonkeyPatch.context() as patch:
        if numpy := library("numpy"):
            leave = numpy.errstate.__exit__

            def leaving(state: Any, *error: object) -> None:
                guard, frame = audit.observer, sys._getframe(1)
                if (
                    isinstance(guard, SideEffectGuard)
                    and audit.is_user_frame(frame)
                    and "raise" in numpy.geterr().values()
                ):
                    guard.traps_floats = True
                    for value in list(frame.f_locals.values()):
                        check_result(guard, value)
                leave(state, *error)

            patch.setattr(numpy.errstate, "__exit__", leaving)
        yield
