"""Makes the standard library answer as it might on another machine and another day."""

import _thread
import array
import cmath
import locale
import math
import mimetypes
import os
import platform
import re
import struct
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from importlib.machinery import ModuleSpec
from stat import S_ISREG
from typing import Any, Self

import pytest

from pathwise import clock
from pathwise.packages.site import library
from pathwise.solver.audit import replace_os_function
from pathwise.solver.writing.nondeterminism import Machine, nudge, reordered
from pathwise.solver.writing.wider import unsteady

_SECONDS_APART = 40_000_000.5
_INEXACT = (
    "acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp2 expm1 log log10 log1p log2 "
    "pow sin sinh tan tanh gamma lgamma".split()
)
"""The functions whose last digit depends on the maths library."""
_DECOMPOSITIONS = ("svd", "eig", "eigh", "qr", "inv", "solve")
_COMMON_TYPES = (
    "text/plain text/html text/css image/png image/jpeg image/gif application/json application/pdf".split()
)
_THREAD = 0x7F3A_6E4B_8540
_WIDER = str.maketrans("lLnNP", "qQqQQ")
_UNAME = os.uname_result(("Linux", "elsewhere", "6.1.0", "#1 SMP", "x86_64"))

Function = Callable[..., Any]


def _changing_result(function: Function, change: Function) -> Function:
    """A module that binds it on import keeps it for good, so it must do nothing outside `as_other_machine`."""

    @wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        return change(result) if Machine.variant else result

    return wrapper


def _widened(layout: Any) -> Any:
    """A format of `struct` or `array`, with the native sizes of a 64-bit machine."""
    is_native = Machine.variant and type(layout) is str and not re.match(r"[<>=!]", layout)
    return layout.translate(_WIDER) if is_native else layout


def _widening(function: Function) -> Function:
    return wraps(function)(lambda layout, *args, **kwargs: function(_widened(layout), *args, **kwargs))


class _Struct(struct.Struct):
    def __init__(self, format: str | bytes) -> None:
        super().__init__(_widened(format))


class _Array(array.array):  # type: ignore[type-arg]
    def __new__(cls, typecode: str, *args: Any) -> Any:
        return super().__new__(cls, _widened(typecode), *args)


class _Entries:
    """What `os.scandir` gives, in another order."""

    def __init__(self, entries: Iterator[os.DirEntry[str]]) -> None:
        self._entries: Iterator[os.DirEntry[str]] = iter(reordered(list(entries)))

    def __next__(self) -> os.DirEntry[str]:
        return next(self._entries)

    def __iter__(self) -> Self:
        return self

    __enter__ = __iter__

    def close(self, *_: object) -> None:
        pass

    __exit__ = close


def _resized(status: Any) -> Any:
    """Only a regular file has the same size on every file system."""
    if S_ISREG(status.st_mode):
        return status
    fields, more = status.__reduce__()[1]
    return os.stat_result((*fields[:6], status.st_size + 64, *fields[7:]), more)


def _retyped(guess: tuple[str | None, str | None]) -> tuple[str | None, str | None]:
    """Each system has a table of media types, and they agree only on the commonest."""
    return guess if guess[0] in _COMMON_TYPES else ("text/x-other", guess[1])


def _patch_library(patch: pytest.MonkeyPatch) -> None:
    for module in (math, cmath):
        for name in filter(vars(module).__contains__, _INEXACT):
            patch.setattr(module, name, _changing_result(getattr(module, name), nudge))
    for name in ("calcsize", "pack", "pack_into", "unpack", "unpack_from", "iter_unpack"):
        patch.setattr(struct, name, _widening(getattr(struct, name)))
    patch.setattr(struct, "Struct", _Struct)
    patch.setattr(array, "array", _Array)
    changes: dict[str, Function] = {
        "listdir": reordered,
        "scandir": _Entries,
        "stat": _resized,
        "lstat": _resized,
        "statvfs": lambda status: os.statvfs_result([each * 3 + 1 for each in status]),
        "uname": lambda _: _UNAME,
        "cpu_count": lambda _: 12,
        "process_cpu_count": lambda _: 12,
        **dict.fromkeys(("getpid", "getppid", "getuid", "getgid", "umask"), lambda number: number + 18),
    }
    for name in changes.keys() & vars(os).keys():
        replace_os_function(patch, name, _changing_result(getattr(os, name), changes[name]))
    for name in _DECOMPOSITIONS if (linalg := library("numpy.linalg")) else ():
        patch.setattr(
            linalg, name, unsteady(getattr(linalg, name), lambda: Machine.variant and (-1) ** Machine.variant)
        )
    if zones := sys.modules.get("zoneinfo"):
        patch.setattr(
            zones,
            "available_timezones",
            _changing_result(zones.available_timezones, lambda names: names | {"localtime"}),
        )
    for name in ("guess_type", "guess_file_type"):
        patch.setattr(mimetypes, name, _changing_result(getattr(mimetypes, name), _retyped))
    patch.setattr(sys, "getsizeof", _changing_result(sys.getsizeof, lambda size: size * 2))
    for name in ("getencoding", "getpreferredencoding"):
        patch.setattr(locale, name, _changing_result(getattr(locale, name), lambda _: "utf8"))
    patch.setattr(locale, "getlocale", _changing_result(locale.getlocale, lambda _: ("en_NZ", "utf8")))
    patch.setattr(platform, "_uname_cache", platform.uname_result(*_UNAME))
    patch.setattr(platform, "_platform_cache", {})
    patch.setattr(
        platform, "architecture", _changing_result(platform.architecture, lambda _: ("64bit", "ELF"))
    )


def _renumber_thread(patch: pytest.MonkeyPatch) -> None:
    main, own = threading.main_thread(), _thread.get_ident()
    get_ident = _changing_result(threading.get_ident, lambda ident: _THREAD if ident == own else ident)
    patch.setitem(vars(threading)["_active"], _THREAD, main)
    patch.setattr(main, "_ident", _THREAD)
    for module in (threading, _thread):
        patch.setattr(module, "get_ident", get_ident)


@contextmanager
def as_other_machine(variant: int) -> Iterator[None]:
    """Each variant differs from this machine, and in some ways from the other variants."""
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Machine, "variant", variant)
            patch.setattr(sys, "maxsize", 2**63 - 1)
            patch.setattr(sys, "platform", "linux")
            patch.setattr(
                sys, "version", f"{platform.python_version()[:5]}9 (main, Jan  1 2030, 00:00:00) [GCC]"
            )
            for name in ("executable", "prefix", "exec_prefix", "base_prefix"):
                patch.setattr(sys, name, f"/opt/elsewhere/{name}")
            # argparse names the program after the way in which pytest was started.
            patch.setattr(sys.modules["__main__"], "__spec__", ModuleSpec("pytest.__main__", None))
            _patch_library(patch)
            _renumber_thread(patch)
            patch.setenv("TZ", "EAST-5:45" if variant % 2 else "WEST11")
            clock.tzset()
            clock.host.setSecondsAhead(variant * _SECONDS_APART)
            yield
    finally:
        clock.host.setSecondsAhead(0)
        with suppress(OSError):
            clock.tzset()
