"""Walks a call's signals over the host's graph, and says how far it came towards each goal and target."""

import re
from functools import lru_cache
from typing import NamedTuple

from pathwise.deadline import Stopped
from pathwise.probes.record import Call
from pathwise.probes.signals import FINISHED, SignalTable
from pathwise.protocol import Matcher, SearchPlan

_MAX_CACHED_CALLS = 20_000
REACHED = 1_000_000
"""The progress of a walk that follows its goal."""

_States = frozenset[int]


class Walk(NamedTuple):
    edges: tuple[int, ...]
    exited: bool
    suspended: bool


class Walker:
    """The counterpart of `walk` in `src/paths/trace/walk.ts`, on the same table of moves."""

    def __init__(self, plan: SearchPlan, table: SignalTable) -> None:
        self.numbers = {name: number for number, name in enumerate(table.names)}
        self.start = plan["walker"]["start"]
        self.exits = [bool(state.get("exit")) for state in plan["walker"]["states"]]
        self.moves = [
            {
                self.numbers[name]: (move["edges"], move["to"])
                for name, move in state["moves"].items()
                if name in self.numbers
            }
            for state in plan["walker"]["states"]
        ]

    def walk(self, call: Call) -> Walk:
        edges, state, moves = list(self.start["edges"]), self.start["to"], self.moves
        errors = call.errors or ()
        for signal in call[: call.halted[0]] if call.halted else call:
            move = moves[state].get(signal)
            if move:
                edges += move[0]
                state = move[1]
            elif signal in errors:
                return Walk(tuple(edges), False, False)
        if call.halted or call[-1:] != [FINISHED]:
            return Walk(tuple(edges), False, not call.halted or not issubclass(call.halted[1], Stopped))
        return Walk(tuple(edges), self.exits[state], False)


class Goal:
    """Runs a matcher from `src/paths/trace/matcher.ts`, making it deterministic as it goes.

    A state is a position along the goal or, as its complement, a detour that comes back there.
    """

    def __init__(self, matcher: Matcher, edge_signals: list[int]) -> None:
        self.edges: list[int] = matcher["edges"]
        self.signals = [edge_signals[edge] for edge in self.edges]
        self.exits: bool = matcher["exits"]
        self.detours = {
            each["resumes"]: (frozenset(each["within"]), frozenset(each["closing"]))
            for each in matcher["detours"]
        }
        self._sets: list[_States] = [frozenset(), frozenset([0])]
        self._moves: list[dict[int, int]] = [{}, {}]
        self._furthest = [0, 0]

    def _add_move(self, state: int, edge: int) -> int:
        reached = set()
        for each in self._sets[state]:
            if 0 <= each < len(self.edges) and self.edges[each] == edge:
                reached.add(each + 1)
            position = each if each >= 0 else ~each
            within, closing = self.detours.get(position, ((), ()))
            if edge in within:
                reached.add(position if edge in closing else ~position)
        states = frozenset(reached)
        if states not in self._sets:
            self._sets.append(states)
            self._moves.append({})
            self._furthest.append(max(0, *states))
        self._moves[state][edge] = self._sets.index(states)
        return self._moves[state][edge]

    def progress(self, walk: Walk) -> int:
        """How many of the goal's edges the walk took in order, or REACHED."""
        state, moves = 1, self._moves
        visited = {1}
        for edge in walk.edges:
            onward = moves[state].get(edge)
            state = self._add_move(state, edge) if onward is None else onward
            if not state:
                break
            visited.add(state)
        end = len(self.edges)
        if (walk.exited if self.exits else walk.suspended) and not self._sets[state].isdisjoint((end, ~end)):
            return REACHED
        return max(map(self._furthest.__getitem__, visited))


class SignalSequence:
    """A goal that may lie anywhere in a run, and across its calls: these signals one after another."""

    def __init__(self, signals: list[int]) -> None:
        self.signals = signals
        self._text = "".join(map(chr, signals))

    def progress(self, run: str) -> int:
        """The length of its longest beginning in a run, which has a character for each watched signal."""
        length = longest_prefix(self._text, run)
        return REACHED if length == len(self._text) else length


def longest_prefix(wanted: str, text: str) -> int:
    length = 0
    while length < len(wanted) and wanted[: length + 1] in text:
        length += 1
    return length


class Guide(NamedTuple):
    """One way to a target."""

    lead: list[int]
    """The edges that lead up to it."""
    text: str
    signals: list[int]
    """One for each edge of the lead, then one for each character of the text."""

    def progress(self, text: str, edges: set[int]) -> int:
        if length := longest_prefix(self.text, text):
            return len(self.lead) + length
        return next((count for count in range(len(self.lead), 0, -1) if self.lead[count - 1] in edges), 0)


class Targets:
    """The targets of requirements: patterns from `src/paths/requirements/patterns.ts`, met anywhere in a call."""

    def __init__(self, plan: SearchPlan, numbers: dict[str, int]) -> None:
        planned = plan.get("targets") or []
        self.guides: dict[int, Guide] = {
            each["id"]: Guide(
                guide["lead"],
                "".join(map(chr, guide["symbols"])),
                [numbers.get(name or "", 0) for name in guide["signals"]] or [0],
            )
            for each in planned
            if (guide := each["guide"])
        }
        self._patterns = {each["id"]: re.compile(each["pattern"]) for each in planned}
        self._letters = {
            numbers[name]: chr(index)
            for index, name in enumerate(plan.get("alphabet") or [])
            if name in numbers
        }
        self._met_by_text = lru_cache(_MAX_CACHED_CALLS)(self._search)

    def _spell(self, call: Call, walk: Walk) -> str:
        if not self._letters:
            return "".join(map(chr, walk.edges))
        signals = call[: call.halted[0]] if call.halted else call
        return "".join(self._letters.get(signal, "") for signal in signals)

    def _search(self, text: str) -> frozenset[int]:
        return frozenset(name for name, each in self._patterns.items() if each.search(text))

    def met_by(self, call: Call, walk: Walk) -> frozenset[int]:
        return self._met_by_text(self._spell(call, walk)) if self._patterns else frozenset()

    def progress(self, call: Call, walk: Walk, names: list[int]) -> dict[int, int]:
        """For each of these targets, how far along its guide the call came, or REACHED."""
        met, text, edges = self.met_by(call, walk), self._spell(call, walk), set(walk.edges)
        return {name: REACHED if name in met else self.guides[name].progress(text, edges) for name in names}
