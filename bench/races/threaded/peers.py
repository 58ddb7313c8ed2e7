"""Prints, as JSON, the runs to the first failure of each case under frontrun and under random schedules."""

import json
import random
import sys

import frontrun  # type: ignore[import-not-found]
import subjects

from pathwise.threads.preemption import Preemption
from pathwise.threads.primitives import ScheduledThreading
from pathwise.threads.scheduler import Deadlock, Listener, ScheduledThread, Scheduler

MAX_RUNS = 3000


class _Crashes(Listener):
    has_crashed = False

    def on_crash(self, thread: ScheduledThread, error: BaseException) -> None:
        self.has_crashed = True


class _AtRandom(Scheduler):
    """It has the same steps to choose at as Pathwise's search has."""

    def pick(self, key: tuple[str, str, int], usual: str, costs: dict[str, int]) -> str:
        return random.choice(list(costs))


def at_random(name: str, seed: int, preemption: Preemption) -> int | None:
    random.seed(seed)
    for run in range(1, MAX_RUNS + 1):
        crashes = _Crashes()
        with _AtRandom(listener=crashes) as scheduler:
            preemption.begin(scheduler)
            try:
                subjects.play(name)
            except (AssertionError, Deadlock):
                return run
        if crashes.has_crashed:
            return run
    return None


def by_frontrun(case: subjects.Case) -> int | str | None:
    runs = 0

    def setup() -> object:
        nonlocal runs
        runs += 1
        return case.setup()

    try:
        result = frontrun.explore(
            setup=setup,
            workers=case.workers,
            invariant=case.holds,
            max_executions=MAX_RUNS,
            detect_io=False,
            reproduce_on_failure=0,
            trace_packages=["boltons*", "cachetools*"],
        )
    except (AssertionError, AttributeError, LookupError):
        # It passes some of a worker's exceptions on.
        return runs
    if result.property_holds is None:
        return "inconclusive"
    return None if result.property_holds else int(result.num_explored)


def main(seeds: int) -> None:
    found = {name: {"frontrun": [by_frontrun(case)]} for name, case in subjects.CASES.items()}
    with ScheduledThreading() as threading, Preemption(threading, subjects, {__file__}) as preemption:
        for name in subjects.CASES:
            found[name]["random"] = [at_random(name, seed, preemption) for seed in range(seeds)]
    print(json.dumps(found))


if __name__ == "__main__":
    main(int(sys.argv[1]))
