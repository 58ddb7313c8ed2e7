"""Makes Pyodide behave as ordinary Python does where it can, and fail plainly where it cannot."""

import errno
import os
import posix
import subprocess
import sys
import time
from typing import Any, NoReturn

from pathwise import deadline, eventloop

NO_PROCESSES = "starting a process is not possible in the Pathwise sandbox"

_PROCESS_STARTERS = ("system", "popen", "fork", "forkpty", "execv", "execve", "posix_spawn", "posix_spawnp")
_monotonic = time.monotonic


def _refuse_process(*_args: Any, **_kwargs: Any) -> NoReturn:
    sys.audit("pathwise.process")
    raise OSError(errno.ENOTSUP, NO_PROCESSES)


def _sleep(seconds: float) -> None:
    """Pyodide's own sleep cannot be cut short."""
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")
    end = _monotonic() + seconds
    while _monotonic() < end:
        deadline.check()


def prepare() -> None:
    # Cached bytecode would let a test pass on code that has since been edited.
    sys.dont_write_bytecode = True
    # Code takes a main module with no file for an interactive session.
    sys.modules["__main__"].__file__ = "/lib/packages.zip/pytest/__main__.py"
    for name in _PROCESS_STARTERS:
        setattr(os, name, _refuse_process)
        setattr(posix, name, _refuse_process)
    subprocess.Popen.__init__ = _refuse_process  # type: ignore[method-assign]
    time.sleep = _sleep  # type: ignore[assignment]
    eventloop.install()
    deadline.install()
