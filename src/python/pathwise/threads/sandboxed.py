"""Scheduled threads as the sandbox needs them. Its stacks are all one thread to Python's C code."""

import threading as real_threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pathwise.threads import stacks
from pathwise.threads.primitives import ScheduledThreading
from pathwise.threads.scheduler import RealStack, Scheduler


class NoStackSwitching(Exception):
    def __str__(self) -> str:
        return (
            "Threads need WebAssembly's stack switching, which Chrome and Edge have from version 137, Firefox from 153, "
            "Safari from 27 and Node from 24."
        )


def is_available() -> bool:
    return Scheduler.new_stack is RealStack or stacks.can_switch()


class local:
    """`threading.local`, by the scheduler's threads."""

    __slots__ = ("__dict__", "__weakref__", "_local_arguments", "_local_dicts")

    def __new__(cls, *args: Any, **kwargs: Any) -> "local":
        if (args or kwargs) and cls.__init__ is object.__init__:
            raise TypeError("Initialization arguments are not supported")
        self = super().__new__(cls)
        object.__setattr__(self, "_local_arguments", (args, kwargs))
        object.__setattr__(
            self, "_local_dicts", {real_threading.get_ident(): object.__getattribute__(self, "__dict__")}
        )
        return self

    def __getattribute__(self, name: str) -> Any:
        return object.__getattribute__(_with_own_dict(self), name)

    def __setattr__(self, name: str, value: object) -> None:
        object.__setattr__(_with_own_dict(self), name, value)

    def __delattr__(self, name: str) -> None:
        object.__delattr__(_with_own_dict(self), name)


def _with_own_dict(data: local) -> local:
    dicts, ident = object.__getattribute__(data, "_local_dicts"), real_threading.get_ident()
    is_new = ident not in dicts
    object.__setattr__(data, "__dict__", dicts.setdefault(ident, {}))
    if is_new and type(data).__init__ is not object.__init__:
        args, kwargs = object.__getattribute__(data, "_local_arguments")
        type(data).__init__(data, *args, **kwargs)
        object.__setattr__(data, "__dict__", dicts[ident])
    return data


@contextmanager
def threading() -> Iterator[ScheduledThreading]:
    if not is_available():
        raise NoStackSwitching
    with ScheduledThreading() as scheduled:
        scheduled.stand_in(real_threading, "local", local)
        yield scheduled
