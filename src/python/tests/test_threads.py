"""The scheduler on real threads, as an exported test uses it."""

import importlib
import itertools
import random
import sys
import threading
import time

import pytest

from pathwise.threads.conflicts import MAX_PREEMPTIONS, Conflicts
from pathwise.threads.preemption import Preemption
from pathwise.threads.primitives import ScheduledThreading
from pathwise.threads.scheduler import Deadlock, Scheduler, Switch

_names = itertools.count()


@pytest.fixture
def run_of(tmp_path, monkeypatch):
    """From a module's text, gives a function from switches to what its `main` returns, and the choices."""
    monkeypatch.syspath_prepend(tmp_path)
    with ScheduledThreading() as scheduled, Preemption(scheduled, None, {__file__}) as preemption:

        def load(text):
            name = f"threaded_{next(_names)}"
            (tmp_path / f"{name}.py").write_text(text)
            importlib.invalidate_caches()
            module = importlib.import_module(name)

            def run(switches=()):
                with Scheduler(switches) as scheduler:
                    preemption.begin(scheduler)
                    try:
                        return module.main(), scheduler.choices
                    except Deadlock:
                        return "deadlock", scheduler.choices

            return run

        yield load
    for name in [name for name in sys.modules if name.startswith("threaded_")]:
        del sys.modules[name]


def outcomes(run, departures):
    """All that is reached from the usual schedule by the departures that each run offers, and in how many runs."""
    found, schedules = set(), [()]
    known = set(schedules)
    for switches in schedules:
        outcome, choices = run(switches)
        found.add(outcome)
        taken = [
            (at, Switch(*each.key, each.name)) for at, each in enumerate(choices) if each.name != each.usual
        ]
        for index, switch in departures(choices, taken):
            other = (*(each for at, each in taken if at < index), switch)
            if other not in known:
                known.add(other)
                schedules.append(other)
    return found, len(schedules)


def where_steps_conflict(choices, _taken):
    return [(each.choice, each.switch) for each in Conflicts(choices).branches()]


def everywhere(choices, taken):
    spent = 0
    for index, choice in enumerate(choices):
        for name, cost in choice.costs.items():
            if (
                index > (taken[-1][0] if taken else -1)
                and name != choice.name
                and spent + cost <= MAX_PREEMPTIONS
            ):
                yield index, Switch(*choice.key, name)
        spent += choice.costs[choice.name]


STATEMENTS = [
    "s.x = s.y + 1",
    "s.y = s.x + 2",
    "s.x += 1",
    "s.items.append(len(s.items) + {n})",
    "s.y = len(s.items)",
    "if s.x:\n        s.items.append({n})",
    "with s.a:\n        s.x = s.x * 2 + {n}",
    "with s.a, s.b:\n        s.y = {n}",
    "with s.b, s.a:\n        s.y += 1",
    "if s.a.acquire(False):\n        s.x = {n}\n        s.a.release()",
]


def program(seed):
    dice = random.Random(seed)
    bodies = [
        "\n    ".join(dice.choice(STATEMENTS).format(n=n) for _ in range(dice.randint(1, 2))) for n in (1, 2)
    ]
    return f"""
from threading import Lock, Thread
from types import SimpleNamespace

def one(s):
    {bodies[0]}

def two(s):
    {bodies[1]}

def main():
    s = SimpleNamespace(x=0, y=0, items=[], a=Lock(), b=Lock())
    first, second = Thread(target=one, args=(s,)), Thread(target=two, args=(s,))
    first.start(), second.start(), first.join(), second.join()
    return s.x, s.y, *s.items
"""


def test_switching_only_at_conflicts_reaches_every_outcome_within_the_bound(run_of):
    runs, varied = [0, 0], 0
    for seed in range(7):
        run = run_of(program(seed))
        (reduced, few), (whole, many) = outcomes(run, where_steps_conflict), outcomes(run, everywhere)
        assert reduced == whole, program(seed)
        runs, varied = [runs[0] + few, runs[1] + many], varied + (len(whole) > 2)
    assert varied >= 2
    assert runs[0] * 3 < runs[1]


COUNTING = """
import threading
count = 0
def same(value):
    return value
def add():
    global count
    {}
def main():
    global count
    count = 0
    threads = [threading.Thread(target=add) for _ in range(2)]
    [each.start() for each in threads], [each.join() for each in threads]
    return count
"""


@pytest.mark.parametrize(
    ("statement", "needs_free_threading"),
    [("count += 1", True), ("count = same(count) + 1", False), ("count = abs(count) + 1", False)],
)
def test_the_first_branch_loses_an_update_and_knows_whether_the_gil_allows_it(
    run_of, statement, needs_free_threading
):
    run = run_of(COUNTING.format(statement))
    usual, choices = run()
    lost, choices = run([Conflicts(choices).branches()[0].switch])
    assert (usual, lost) == (2, 1)
    assert Conflicts(choices).needs_free_threading() == needs_free_threading


def test_the_library_s_own_classes_are_sound_under_every_schedule(run_of):
    run = run_of("""
import queue, threading
from concurrent.futures import ThreadPoolExecutor
def main():
    line, gate, meeting, permit = queue.Queue(1), threading.Event(), threading.Barrier(2), threading.Semaphore(0)
    def produce():
        gate.wait(), line.put(1), line.put(2), permit.release()
        return meeting.wait()
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(produce)
        gate.set()
        return line.get(), line.get(), permit.acquire(), meeting.wait() + future.result()
""")
    _, choices = run()
    branches = Conflicts(choices).branches()
    assert len(branches) > 5
    assert {run([each.switch])[0] for each in branches} == {(1, 2, True, 1)}


def test_a_timeout_takes_no_real_time_and_a_wait_without_one_is_a_deadlock(run_of):
    text = "import threading, time\ndef main():\n    start = time.monotonic()\n    return threading.Event().wait({}), time.monotonic() - start"
    assert run_of(text.format(86_400))()[0] == (False, 86_400)
    assert run_of(text.format(None))()[0] == "deadlock"


def test_all_is_put_back_and_a_lock_that_was_made_meanwhile_still_locks():
    before = threading.Lock, threading.Thread.start, threading.get_ident, time.sleep, time.time
    with ScheduledThreading(), Scheduler():
        lock = threading.Lock()
        waiter = threading.Thread(target=threading.Event().wait)
        waiter.start()
        assert waiter.is_alive()
    assert (threading.Lock, threading.Thread.start, threading.get_ident, time.sleep, time.time) == before
    assert waiter not in threading.enumerate()
    with lock:
        assert not lock.acquire(timeout=0.001)
