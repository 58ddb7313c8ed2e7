"""Steers towards a deadlock of many threads, which needs more preemptions than the search's bound allows."""

from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from pathwise.threads.conflicts import Branch
from pathwise.threads.primitives import ScheduledLock
from pathwise.threads.scheduler import Choice, Switch


def _cycle_in(choices: list[Choice]) -> list[int]:
    """Choices of different threads, each of which holds the lock that the one before it takes."""
    takers: dict[tuple[object, object], list[int]] = {}
    order = TopologicalSorter[object]()
    for index, choice in enumerate(choices):
        wanted, name, is_write = choice.accesses[0] if choice.accesses else (None, "", False)
        if isinstance(wanted, ScheduledLock) and name == "lock" and is_write:
            for held in choice.locks - {wanted}:
                takers.setdefault((held, wanted), []).append(index)
                order.add(wanted, held)
    try:
        order.prepare()
    except CycleError as error:
        found: dict[str, int] = {}
        for pair in pairwise(error.args[1]):
            others = [at for at in takers[pair] if choices[at].name not in found]
            if not others:
                return []
            found[choices[others[0]].name] = others[0]
        return sorted(found.values())
    return []


def towards_deadlock(choices: list[Choice]) -> list[Branch]:
    """It stops one more thread of a cycle before its second lock, unless this run has preempted for another cause."""
    cycle = _cycle_in(choices)
    running = [at for at in cycle if choices[at].key[0] == choices[at].name]
    stopped = {choices[at].name for at in cycle if at not in running}
    if len(cycle) < 3 or not running or sum(each.costs[each.name] for each in choices) > len(stopped):
        return []
    choice = choices[running[0]]
    others = [name for name in choice.costs if name != choice.name and name not in stopped]
    return [Branch(1, 0, running[0], Switch(*choice.key, name)) for name in others[:1]]
