"""Tells an exception that comes of the sandbox from one that the code would raise anywhere."""

import errno
import re
import sys
from types import ModuleType

from pathwise.clock import NO_ZONE_DATA
from pathwise.interpreter import NO_PROCESSES

THREADS = "starts a thread, which cannot be done here"
PROCESSES = "starts a process, which cannot be done here"
TIME_ZONES = "needs time-zone data, which Python here lacks"
WORD_SIZE = "meets a limit of 32-bit Python"

_INCOMPLETE_MODULES = ("os", "posix", "select", "signal", "socket", "ssl")
_LACKING = frozenset(
    "pbkdf2_hmac scrypt thread_time thread_time_ns get_native_id open_unix_connection start_unix_server "
    "EpollSelector".split()
)
_TOO_WIDE = re.compile(
    r"index-sized integer|convert to C (unsigned )?(long|s?size_t)|repeated \w+ (is|are) too long"
)


def lacking(name: str) -> str:
    return f"needs {name}, which Python here lacks"


def is_harmless(reason: str) -> bool:
    """Whether code that met this limit may safely do the same on the user's machine."""
    return reason in (THREADS, WORD_SIZE) or reason.endswith("Python here lacks")


def limit_behind(error: BaseException) -> str | None:
    """If the error comes of the sandbox, the reason, as the end of a sentence that starts "The code"."""
    kind = type(error)
    if kind is AttributeError and isinstance(error, AttributeError) and type(error.obj) is ModuleType:
        module = error.obj.__name__
        is_lacking = module in _INCOMPLETE_MODULES or (
            error.name in _LACKING and module in sys.stdlib_module_names
        )
        return lacking(f"{module}.{error.name}") if is_lacking else None
    if kind.__name__ == "ZoneInfoNotFoundError":
        return TIME_ZONES
    if kind.__name__ == "PackageNotFoundError":
        return "asks which packages are installed"
    if kind.__module__ == "locale":
        return lacking("a locale")
    if isinstance(error, OSError) and error.errno == errno.EBUSY and error.filename:
        return "removes its working folder, which cannot be done here"
    if isinstance(error, OSError) and kind is OSError and error.errno in (errno.ENOSYS, errno.ENOTSUP):
        known = {NO_PROCESSES: PROCESSES, NO_ZONE_DATA: TIME_ZONES}
        return known.get(str(error.strerror), lacking("a call to the system"))
    if kind in (RuntimeError, NotImplementedError, OverflowError, ValueError) and error.args:
        return _limit_named_in(error.args[0]) if type(error.args[0]) is str else None
    return None


def _limit_named_in(message: str) -> str | None:
    if message == "can't start new thread":
        return THREADS
    if "multiprocessing.synchronize" in message:
        return PROCESSES
    if message.startswith("unsupported hash type"):
        return lacking("a hash function")
    return WORD_SIZE if _TOO_WIDE.search(message) else None
