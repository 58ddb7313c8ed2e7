"""Puts the scheduler under `threading`, whose other classes all rest on a lock. Exported tests hold a copy of this file."""

import _thread
import concurrent.futures.thread
import importlib
import queue
import sys
import threading
import time
import weakref
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from types import BuiltinMethodType, FrameType, FunctionType, ModuleType
from typing import Any, cast

from pathwise.threads.scheduler import Access, ScheduledThread, Scheduler, Wait

CLOCK_ORIGINS = {"time": 1_700_000_000.0, "monotonic": 1000.0, "perf_counter": 1000.0}
PLUMBING = ("threading", "queue", "concurrent.futures", "contextlib", "logging")
"""A step inside these modules is named for the code that called them."""
MISSING: Any = object()


def step_name(verb: str) -> str:
    frame: FrameType | None = sys._getframe(1)
    while frame and (
        frame.f_globals is globals() or str(frame.f_globals.get("__name__")).startswith(PLUMBING)
    ):
        frame = frame.f_back
    is_known = frame and not frame.f_globals.get("__name__", "").startswith("pathwise")
    return (
        f"{frame.f_code.co_qualname}: {verb}"
        if frame and is_known and "Adapter" not in frame.f_globals
        else verb
    )


class ScheduledLock:
    """Outside a scheduler it is a real lock, since a module that was imported meanwhile may keep it."""

    def __init__(self) -> None:
        self._real = _thread.allocate_lock()
        self.holder: ScheduledThread | None = None
        self._scheduler: Scheduler | None = None

    def _is_free(self) -> bool:
        # A lock that a module keeps may still be held by a thread of an earlier run.
        if self._scheduler and self._scheduler.is_over and self._scheduler is not Scheduler.active:
            self._unlock()
        return not self._real.locked()

    def _unlock(self) -> None:
        self._real.release()
        if self.holder:
            self.holder.locks -= {self}
        self.holder = self._scheduler = None

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        scheduler = Scheduler.here()
        if not scheduler or (timeout != -1 and (timeout < 0 or not blocking)):
            return self._real.acquire(blocking, timeout)
        accesses = (
            Access(self, "lock", True),
            *[Access(self, "locked", False)] * (timeout >= 0 or not blocking),
        )
        if scheduler.is_choosing():
            scheduler.step(step_name("takes a lock"), accesses)
        if not self._is_free():
            wait = Wait(self._is_free, scheduler.now + timeout if timeout > 0 else None, lock=self)
            if not blocking or timeout == 0:
                if self.holder and self.holder is not scheduler.current:
                    scheduler.listener.on_busy_lock(self.holder)
                return False
            if not scheduler.wait(step_name("waits"), wait, accesses):
                return False
        self._real.acquire()
        self.holder, self._scheduler = scheduler.current, scheduler
        self.holder.locks |= {self}
        return True

    __enter__ = acquire

    def release(self) -> None:
        scheduler = Scheduler.here()
        if scheduler and scheduler.is_choosing():
            scheduler.step(step_name("frees a lock"), (Access(self, "locked", True),))
        self._unlock()

    def __exit__(self, *_: object) -> None:
        self.release()

    def locked(self) -> bool:
        if scheduler := Scheduler.here():
            looks = Access(self, "lock", False), Access(self, "locked", False)
            scheduler.step(step_name("looks at a lock"), looks)
        return not self._is_free()

    def _at_fork_reinit(self) -> None:
        self._real = _thread.allocate_lock()

    def __repr__(self) -> str:
        return "locked" if self._real.locked() else "unlocked"


def scheduled(real: Callable[..., Any], stand_in: Callable[..., Any]) -> Callable[..., Any]:
    """The stand-in gets the scheduler as its first argument. A thread that has none gets the real function."""

    @wraps(real)
    def choose(*args: Any, **kwargs: Any) -> Any:
        scheduler = Scheduler.here()
        return stand_in(scheduler, *args, **kwargs) if scheduler else real(*args, **kwargs)

    return choose


def start_thread(scheduler: Scheduler, thread: Any) -> None:
    if "_scheduled" in vars(thread):
        raise RuntimeError("threads can only be started once")

    def body() -> None:
        running: dict[int, Any] = vars(threading)["_active"]
        running[thread.ident] = thread
        try:
            # A built-in has no steps of its own.
            if type(target := vars(thread).get("_target")) is BuiltinMethodType:
                scheduler.step(f"calls {target.__name__}", (Access(target.__self__, "[]", True),))
            thread.run()
        finally:
            del running[thread.ident]

    child = thread._scheduled = scheduler.spawn(body)
    child.as_object = thread
    child.is_background = thread.daemon or scheduler.current.is_background
    thread._ident = child.ident
    thread._started._flag = True
    scheduler.give_way(step_name("starts a thread"), first=child)


def current_thread(scheduler: Scheduler) -> threading.Thread:
    thread = scheduler.current
    if thread is scheduler.main:
        return threading.main_thread()
    if thread.as_object is None:
        thread.as_object = threading.Thread(name=f"call {thread.name}", daemon=False)
        vars(thread.as_object).update(_scheduled=thread, _ident=thread.ident)
    return cast(threading.Thread, thread.as_object)


def join_thread(thread: Any, timeout: float | None = None) -> None:
    child, scheduler = thread._scheduled, Scheduler.here()
    if not scheduler:
        return
    if child is scheduler.current:
        raise RuntimeError("cannot join current thread")
    deadline = None if timeout is None else scheduler.now + max(timeout, 0)
    if child.is_done or scheduler.wait(step_name("joins"), Wait(lambda: child.is_done, deadline)):
        scheduler.has_joined(child)


def is_thread_alive(thread: Any) -> bool:
    if scheduler := Scheduler.here():
        # The end of a thread is no step, so all that it does may conflict with this.
        scheduler.give_way(step_name("looks at a thread"))
    return not thread._scheduled.is_done


def if_scheduled(real: Callable[..., Any], stand_in: Callable[..., Any]) -> Callable[..., Any]:
    """For a method of `Thread`, which goes by how that thread was started."""
    return lambda thread, *args, **kwargs: (stand_in if "_scheduled" in vars(thread) else real)(
        thread, *args, **kwargs
    )


def sleep_thread(scheduler: Scheduler, seconds: float) -> None:
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")
    scheduler.sleep(step_name("sleeps"), seconds)


def import_at_once(scheduler: Scheduler, real: Callable[..., Any], *args: Any) -> Any:
    """Only the first run would import, and the scheduler cannot see the locks of an import."""
    thread = scheduler.current
    thread.atomic += 1
    try:
        return real(*args)
    finally:
        thread.atomic -= 1


class ScheduledThreading(ExitStack):
    """While it is entered, `threading`, `queue` and `time` answer to the active scheduler."""

    def __init__(self) -> None:
        super().__init__()
        self._stand_ins: dict[int, tuple[object, object]] = {}
        self._adopted: dict[int, object] = {}

    def replace(self, owner: object, name: str, new: object) -> None:
        old = vars(owner).get(name, MISSING)
        setattr(owner, name, new)
        self.callback(lambda: delattr(owner, name) if old is MISSING else setattr(owner, name, old))

    def stand_in(self, owner: object, name: str, new: object) -> None:
        real = getattr(owner, name)
        self._stand_ins[id(real)] = real, new
        self.replace(owner, name, new)

    def __enter__(self) -> "ScheduledThreading":
        self.stand_in(threading, "Lock", ScheduledLock)
        self.stand_in(threading, "_allocate_lock", ScheduledLock)
        self._stand_ins[id(_thread.RLock)] = _thread.RLock, threading.RLock
        self.replace(threading, "_CRLock", None)
        self.stand_in(threading, "get_ident", scheduled(_thread.get_ident, lambda it: it.current.ident))
        self.stand_in(threading, "current_thread", scheduled(threading.current_thread, current_thread))
        self.stand_in(queue, "SimpleQueue", vars(queue)["_PySimpleQueue"])
        thread = threading.Thread
        self.replace(thread, "start", scheduled(thread.start, start_thread))
        self.replace(thread, "join", if_scheduled(thread.join, join_thread))
        self.replace(thread, "is_alive", if_scheduled(thread.is_alive, is_thread_alive))
        self.stand_in(time, "sleep", scheduled(time.sleep, sleep_thread))
        for name, origin in CLOCK_ORIGINS.items():
            self._stand_in_clock(name, origin)
        self.replace(threading, "_time", time.monotonic)
        self.replace(queue, "time", time.monotonic)
        bootstrap = vars(importlib)["_bootstrap"]
        load = bootstrap._find_and_load
        self.replace(
            bootstrap, "_find_and_load", scheduled(load, lambda it, *args: import_at_once(it, load, *args))
        )
        # Python would join an executor's threads as it ends.
        self.replace(concurrent.futures.thread, "_threads_queues", weakref.WeakKeyDictionary())
        self.adopt(concurrent.futures.thread)
        return self

    def _stand_in_clock(self, name: str, origin: float) -> None:
        real = getattr(time, name)
        read = scheduled(real, lambda scheduler: scheduler.read_clock(origin, real))
        self.stand_in(time, name, read)
        self.stand_in(time, f"{name}_ns", lambda: round(read() * 1e9))

    def _counterpart(self, value: Any) -> Any:
        if type(value) is _thread.LockType and not value.locked():
            return ScheduledLock()
        if type(value) is _thread.RLock:
            return threading.RLock()
        return self._stand_ins.get(id(value), (None, value))[1]

    def adopt(self, owner: Any, home: str = "") -> None:
        """Replaces the real locks and functions that a module, its classes and their defaults took before this was entered."""
        if id(owner) in self._adopted:
            return
        self._adopted[id(owner)], home = owner, home or owner.__name__
        for name, value in list(vars(owner).items()):
            if (new := self._counterpart(value)) is not value:
                self.replace(
                    owner, name, staticmethod(new) if isinstance(owner, type) and callable(new) else new
                )
            elif issubclass(type(value), type) and value.__module__ == home:
                self.adopt(value, home)
            elif type(value) is FunctionType and value.__module__ == home:
                self._adopt_defaults(value)

    def _adopt_defaults(self, function: FunctionType) -> None:
        defaults, named = function.__defaults__ or (), function.__kwdefaults__ or {}
        if any(id(each) in self._stand_ins for each in (*defaults, *named.values())):
            self.callback(setattr, function, "__defaults__", function.__defaults__)
            self.callback(setattr, function, "__kwdefaults__", function.__kwdefaults__)
            function.__defaults__ = tuple(map(self._counterpart, defaults))
            function.__kwdefaults__ = {name: self._counterpart(each) for name, each in named.items()}


@contextmanager
def imported_afresh(names: dict[str, Any], packages: Collection[str]) -> Iterator[None]:
    """Gives those globals new copies of these modules, whose locks are then scheduled ones, and whose state is new."""

    def take_out() -> dict[str, ModuleType]:
        own = [name for name in sys.modules if name.partition(".")[0] in packages]
        return {name: sys.modules.pop(name) for name in own}

    modules, before = take_out(), dict(names)
    try:
        with Scheduler():
            for name, value in before.items():
                if isinstance(value, ModuleType) and value.__name__ in modules:
                    names[name] = importlib.import_module(value.__name__)
                elif isinstance(value, type) and value.__module__ in modules:
                    names[name] = getattr(importlib.import_module(value.__module__), value.__name__, value)
        yield
    finally:
        take_out()
        sys.modules.update(modules)
        names.update(before)
