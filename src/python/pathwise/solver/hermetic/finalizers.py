"""Runs what code leaves for later. At home that happens among the real files, once no fixture is in force."""

import atexit
import gc
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from pathwise.solver.side_effects import SideEffectRefused

_finalize: Any = weakref.finalize


def count() -> int:
    return atexit._ncallbacks() + len(_finalize._registry)


@contextmanager
def collecting() -> Iterator[Callable[[], None]]:
    """Gives a function that runs the exit handlers and the finalizers of this block alone."""
    older = set(_finalize._registry)

    def run() -> None:
        gc.collect()
        atexit._run_exitfuncs()
        for finalizer in [each for each in _finalize._registry if each not in older]:
            with suppress(Exception, SideEffectRefused):
                finalizer()

    # Its own exit handler would run the older finalizers too.
    _finalize._registered_with_atexit = True
    atexit._clear()
    gc.freeze()
    try:
        yield run
    finally:
        gc.unfreeze()
