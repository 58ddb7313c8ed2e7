"""anyio without threads. Starlette's test client runs an app's loop in a thread, and its plain handlers in others."""

import asyncio
import contextvars
import importlib
import inspect
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any


class _Started(Future[Any]):
    """To wait for it, as a thread would, is to run the loop until it is done."""

    def __init__(self, task: asyncio.Task[Any]) -> None:
        super().__init__()
        self.task = task

    def finish(self) -> None:
        if not self.done():
            self.task.get_loop().run_until_complete(asyncio.wait([self.task]))

    def result(self, timeout: float | None = None) -> Any:
        self.finish()
        return super().result(0)

    def exception(self, timeout: float | None = None) -> BaseException | None:
        self.finish()
        return super().exception(0)


class _Portal:
    """As much of `BlockingPortal` as the test client uses. The loop runs only while a call waits for it."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.loop = loop

    def start_task_soon(self, function: Callable[..., Any], *args: Any, name: object = None) -> _Started:
        async def run() -> None:
            try:
                result = function(*args)
                started.set_result(await result if inspect.isawaitable(result) else result)
            except BaseException as error:
                started.set_exception(error)

        started = _Started(self.loop.create_task(run()))
        return started

    def call(self, function: Callable[..., Any], *args: Any) -> Any:
        return self.start_task_soon(function, *args).result()

    def start_task(
        self, function: Callable[..., Any], *args: Any, name: object = None
    ) -> tuple[_Started, Any]:
        status: Any = self.loop.create_future()
        reporter = type("TaskStatus", (), {"started": lambda _, value=None: status.set_result(value)})
        started = self.start_task_soon(lambda: function(*args, task_status=reporter()))
        self.loop.run_until_complete(asyncio.wait([status, started.task], return_when="FIRST_COMPLETED"))
        return started, status.result() if status.done() else started.result()


@contextmanager
def _start_blocking_portal(*_args: object, **_options: object) -> Iterator[_Portal]:
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        yield _Portal(runner.get_loop())


async def _run_sync(function: Callable[..., Any], *args: Any, **_options: object) -> Any:
    await asyncio.sleep(0)
    return contextvars.copy_context().run(function, *args)


def _wait(futures: list[_Started]) -> None:
    for each in futures:
        each.finish()


def install() -> None:
    vars(importlib.import_module("anyio.from_thread"))["start_blocking_portal"] = _start_blocking_portal
    vars(importlib.import_module("anyio.to_thread"))["run_sync"] = _run_sync
    importlib.import_module("anyio._backends._asyncio")


def adapt_test_client() -> None:
    vars(importlib.import_module("starlette.testclient"))["wait_futures"] = _wait
