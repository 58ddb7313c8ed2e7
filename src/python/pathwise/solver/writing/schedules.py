"""Runs a test that starts threads under other schedules, to show which of its values depend on the schedule."""

from collections.abc import Callable

from pathwise.threads import fixed
from pathwise.threads.conflicts import Conflicts
from pathwise.threads.preemption import Preemption
from pathwise.threads.scheduler import Scheduler, Switch

_MAX_RUNS = 16


def under_other_schedules[T](run: Callable[[Scheduler], T]) -> list[T]:
    """Two in which new threads wait for their parent, and those with one switch that a conflict calls for."""
    assert fixed.scheduled
    results = [run(fixed.FixedScheduler("oldest")), run(fixed.FixedScheduler("newest"))]
    with Preemption(fixed.scheduled, None, set()) as preemption:
        schedules: list[list[Switch]] = [[]]
        for switches in schedules:
            scheduler = Scheduler(switches)
            preemption.begin(scheduler)
            results.append(run(scheduler))
            if not switches:
                schedules += [[each.switch] for each in Conflicts(scheduler.choices).branches()[:_MAX_RUNS]]
    return results
