"""Pyodide has no threads, so each gets a stack of its own, and the host switches between them (JSPI)."""

import importlib
import itertools
from collections.abc import Callable
from typing import Any, Protocol

from pathwise.threads.scheduler import Scheduler


class StackHost(Protocol):
    """`Stacks` of `runtime/stacks.ts`."""

    suspension: object

    def start(self) -> None: ...
    def suspend(self, stack: int) -> None: ...
    def resume(self, stack: int) -> None: ...
    def isolate(self) -> None: ...
    def leak(self) -> None: ...


_host: StackHost
_run_sync: Callable[[object], Any]
_numbers = itertools.count()
_entering: list[Callable[[], object]] = []


def can_switch() -> bool:
    """Whether Python was entered in a way that lets it be suspended."""
    return False


def enter() -> object:
    """The host calls it on each new stack."""
    return _entering.pop()()


def _wait() -> Any:
    promise = _host.suspension
    # Unless it passes for a future, `run_sync` wraps it in a task, and no event loop is there to run that.
    type(promise)._asyncio_future_blocking = False  # type: ignore[attr-defined]
    return _run_sync(promise)


def isolate(work: Callable[[], str]) -> str:
    """As the host's plain `isolate`, whose JavaScript frame would keep the work from being suspended."""
    _entering.append(work)
    _host.isolate()
    answer: str = _wait()
    # The memory has been put back to before the work was taken.
    _entering.clear()
    return answer


class SwitchedStack:
    def __init__(self, body: Callable[[], None] | None) -> None:
        self._body = body
        self._number = next(_numbers)

    def resume(self) -> None:
        body, self._body = self._body, None
        if body:
            _entering.append(body)
            _host.start()
        else:
            _host.resume(self._number)

    def suspend(self) -> None:
        _host.suspend(self._number)
        _wait()

    def leak(self) -> None:
        _host.leak()

    @staticmethod
    def identify() -> object:
        return 0


def install(host: StackHost) -> None:
    global _host, _run_sync, can_switch
    ffi = importlib.import_module("_pyodide_core")
    _host, _run_sync, can_switch = host, ffi.run_sync, ffi.can_run_sync
    Scheduler.new_stack = SwitchedStack
