"""From one run's steps, finds the other choices that could change its outcome.

This is dynamic partial-order reduction under a bound on preemptions (Coons, Musuvathi and McKinley, 2013).
"""

import dis
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from types import CodeType
from typing import NamedTuple

from pathwise.threads.scheduler import Access, Choice, Switch

MAX_PREEMPTIONS = 2

_BETWEEN_ACCESSES, _AFTER_ANOTHER, _REORDERING = 0, 2, 4
"""How likely a branch is to show a race, the likeliest first. One that the GIL rules out comes just after its kind."""


class Branch(NamedTuple):
    preemptions: int
    rank: int
    choice: int
    """The index of the one that it changes."""
    switch: Switch


def _is_same(first: Access, second: Access) -> bool:
    return first.owner is second.owner or first.owner is None or second.owner is None


class Conflicts:
    def __init__(self, choices: list[Choice]) -> None:
        self.choices = choices
        self.rivals: dict[int, dict[str, Access]] = defaultdict(dict)
        """For a choice, the threads with a later step that conflicts with its own, each with what it touches."""
        self.contested: set[int] = set()
        """The choices whose step conflicts with another thread's, earlier or later."""
        # Of the steps that are alike, only the first after each choice matters.
        later: dict[str, dict[object, tuple[int, Access]]] = defaultdict(dict)
        for index in reversed(range(len(choices))):
            choice = choices[index]
            for access in choice.accesses:
                for at, other in later[access.name].values():
                    if self._races(index, access, at, other):
                        self.rivals[index][choices[at].name] = access
                        self.contested |= {index, at}
            for access in choice.accesses:
                key = (id(access.owner), access.is_write, choice.thread, choice.locks)
                later[access.name][key] = index, access

    def _races(self, index: int, access: Access, at: int, other: Access) -> bool:
        first, second = self.choices[index], self.choices[at]
        return (
            first.thread is not second.thread
            and first.round == second.round
            and (access.is_write or other.is_write)
            and _is_same(access, other)
            and first.locks.isdisjoint(second.locks)
            and second.knows.get(first.thread.ident, 0) <= index
        )

    def _slice_before(self, index: int) -> Iterator[int]:
        """The choices since the thread that was running at this one last took over, the latest first."""
        name = self.choices[index].key[0]
        for at in reversed(range(index)):
            if self.choices[at].name != name:
                return
            yield at

    def is_possible_under_gil(self, index: int) -> bool:
        """Whether the thread passes a point where the GIL changes hands, since its last step that matters."""
        choice = self.choices[index]
        name = choice.key[0]
        following = next((each for each in self.choices[index:] if each.name == name), choice)
        for at in self._slice_before(index):
            if _may_drop_gil(self.choices[at], following):
                return True
            if at in self.contested:
                return False
            following = self.choices[at]
        return True

    def needs_free_threading(self) -> bool:
        return any(
            choice.costs[choice.name]
            and choice.key[0] in choice.costs
            and not self.is_possible_under_gil(index)
            for index, choice in enumerate(self.choices)
        )

    def _rank(self, index: int, access: Access) -> int:
        choice = self.choices[index]
        if choice.name != choice.key[0]:
            return _REORDERING
        earlier = [self.choices[at] for at in self._slice_before(index) if at in self.contested]
        if not earlier:
            return _REORDERING
        is_again = any(
            each.name == access.name and _is_same(each, access) for step in earlier for each in step.accesses
        )
        is_likely = (is_again and access.is_write) or (access.name == "lock" and bool(choice.locks))
        return (_BETWEEN_ACCESSES if is_likely else _AFTER_ANOTHER) + (not self.is_possible_under_gil(index))

    def branches(self) -> list[Branch]:
        """The best first."""
        spent = [0]
        for choice in self.choices:
            spent.append(spent[-1] + choice.costs[choice.name])
        found: dict[Switch, Branch] = {}

        def add(index: int, rival: str, rank: int) -> None:
            choice = self.choices[index]
            # A thread that cannot run yet may be freed by any other.
            for name in [rival] if rival in choice.costs else choice.costs:
                branch = Branch(spent[index] + choice.costs[name], rank, index, Switch(*choice.key, name))
                if name != choice.name and branch.preemptions <= MAX_PREEMPTIONS:
                    found[branch.switch] = min(branch, found.get(branch.switch, branch))

        for index, rivals in self.rivals.items():
            free = self._last_free_choice(index)
            for rival, access in rivals.items():
                add(index, rival, self._rank(index, access))
                # The same reversal may cost no preemption there.
                add(free, rival, _REORDERING)
        return sorted(found.values(), key=lambda each: (max(each.preemptions, 1), each.rank, each.choice))

    def _last_free_choice(self, index: int) -> int:
        while index > 0:
            choice = self.choices[index]
            if choice.name != choice.key[0] or sum(cost == 0 for cost in choice.costs.values()) > 1:
                break
            index -= 1
        return index


@cache
def _calls_in(code: CodeType) -> list[int]:
    calls = ("CALL", "CALL_KW", "CALL_FUNCTION_EX")
    return [each.offset for each in dis.get_instructions(code) if each.opname in calls]


def _may_drop_gil(first: Choice, second: Choice) -> bool:
    """Since Python 3.10, that is as a function starts, after a call of a built-in, and as a loop turns."""
    if not first.place or not second.place:
        return True
    code, start = first.place[:2]
    if first.place.caller and first.place.caller[0] is second.place.code is not code:
        if any(offset >= start for offset in _calls_in(code)):
            return True
        code, start = first.place.caller[0], first.place.caller[1] + 1
    end = second.place.offset
    return (
        code is not second.place.code or end < start or any(start <= each < end for each in _calls_in(code))
    )
