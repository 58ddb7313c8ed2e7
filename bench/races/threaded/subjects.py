"""Races between threads, each with the calls that show it, so that every tool gets the same scenario."""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from threaded import BankRacy, CounterRacy, MailboxRacy  # type: ignore[import-not-found]


@dataclass
class Case:
    setup: Callable[[], Any]
    workers: list[Callable[[Any], object]]
    holds: Callable[[Any], bool] = lambda _: True


class Flight:
    """Checks under one hold of its lock, and acts under another."""

    def __init__(self) -> None:
        self.free = 1
        self.lock = threading.Lock()

    def book(self) -> None:
        with self.lock:
            has_room = self.free > 0
        if has_room:
            with self.lock:
                self.free -= 1


class Buffer:
    """Producers and consumers share one condition, and `notify` may wake the wrong kind."""

    def __init__(self) -> None:
        self.items: deque[int] = deque()
        self.changed = threading.Condition()

    def put(self) -> None:
        with self.changed:
            while self.items:
                self.changed.wait()
            self.items.append(1)
            self.changed.notify()

    def get(self) -> None:
        with self.changed:
            while not self.items:
                self.changed.wait()
            self.items.popleft()
            self.changed.notify()


class Report:
    """A reader can see it marked as ready just before its last step, after much other work."""

    def __init__(self) -> None:
        self.rows: list[int] = []
        self.is_ready = False
        self.total: int | None = None

    def write(self) -> None:
        for row in range(8):
            self.rows.append(row)
        self.is_ready = True
        self.total = sum(self.rows)

    def read(self) -> None:
        assert not self.is_ready or self.total is not None


class Connection:
    """It is closed between a check and a use, while a third thread does unrelated work."""

    def __init__(self) -> None:
        self.socket: list[int] | None = []
        self.beats = self.prepared = 0

    def send(self) -> None:
        for _ in range(5):
            self.prepared += 1
        if self.socket is not None:
            self.socket.append(1)

    def close(self) -> None:
        self.socket = None

    def beat(self) -> None:
        for _ in range(5):
            self.beats += 1


def _bounded_cache() -> Any:
    from boltons.cacheutils import LRI  # type: ignore[import-not-found,import-untyped,unused-ignore]

    return LRI(max_size=1)


def _memoised() -> Any:
    from cachetools import cached  # type: ignore[import-not-found,import-untyped,unused-ignore]

    return cached({}, lock=threading.Lock())(lambda _: object()), []


CASES = {
    "lost update": Case(CounterRacy, [CounterRacy.add] * 2, lambda it: it.count == 2),
    "lock order": Case(BankRacy, [lambda it: it.move(True), lambda it: it.move(False)]),
    "stale wake-up": Case(
        MailboxRacy, [MailboxRacy.take, lambda it: (it.post(1), it.post(2)), MailboxRacy.take]
    ),
    "check, then act": Case(Flight, [Flight.book] * 2, lambda it: it.free == 0),
    "wrong waiter woken": Case(Buffer, [Buffer.get, Buffer.get, Buffer.put, Buffer.put]),
    "published too early": Case(Report, [Report.write, Report.read]),
    "closed in use": Case(Connection, [Connection.send, Connection.close, Connection.beat]),
    "boltons 18.0.1": Case(
        _bounded_cache,
        [lambda it: it.__setitem__(1, 1), lambda it: it.__setitem__(2, 2)],
        lambda it: len(it) == 1,
    ),
    "cachetools 4.1.1": Case(
        _memoised, [lambda it: it[1].append(it[0](1))] * 2, lambda it: it[1][0] is it[1][1]
    ),
}


def play(name: str) -> None:
    case = CASES[name]
    state = case.setup()
    threads = [threading.Thread(target=each, args=(state,)) for each in case.workers]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert case.holds(state)
