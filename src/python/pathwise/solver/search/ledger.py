"""What the search has achieved, and the inputs that came nearest to the rest."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import pairwise
from operator import itemgetter

from pathwise.messages import Json
from pathwise.probes.record import Call
from pathwise.probes.signals import FINISHED
from pathwise.solver.search.comparisons import Entry, distance_to_flip
from pathwise.solver.search.execution import Executor, Outcome
from pathwise.solver.search.goals import REACHED, Goal, Sequence, Walker
from pathwise.solver.search.targets import Guide, Targets
from pathwise.solver.shapes.base import Node, cost
from pathwise.solver.shapes.dice import Theme

_MAX_CACHED_WALKS = 20_000
_BRANCH_OUTCOMES = ("true", "false", "case-true", "case-false", "caught", "swallowed")
_code_of = itemgetter(0)

Aim = tuple[str, int]
"""Something that a test is kept for.

("goal", n), ("target", id), ("edge", id), ("branch", signal), ("function", line) or ("bug", line).
"""


@dataclass(eq=False)
class Find:
    value: Node
    theme: Theme
    outcome: Outcome
    aims: frozenset[Aim] = frozenset()

    @property
    def rank(self) -> tuple[bool, float]:
        """Lower is better: an input that returns beats one that crashes or fails an assert."""
        return self.outcome.is_suspect, cost(self.value)


@dataclass
class Pursuit:
    """The search for one goal."""

    goal: Goal | Sequence | Guide
    progress: int = -1
    nearest: dict[int, tuple[float, Find]] = field(default_factory=dict)
    """Of the inputs that came furthest, the nearest to flipping each comparison that stopped them."""


class Ledger:
    def __init__(self, plan: Json, executor: Executor) -> None:
        self.focal: int = plan["line"]
        self.sites = executor.sites
        self.table = executor.table
        self.walker = Walker(plan, self.table)
        numbers = self.walker.numbers
        edge_signals = [numbers.get(edge["signal"], 0) for edge in plan["edges"]]
        self.paths = [Goal(matcher, edge_signals) for matcher in plan["goals"]]
        sequences = plan.get("sequences") or {"goals": [], "watched": []}
        self.sequences = {
            len(self.paths) + index: Sequence([numbers[name] for name in names])
            for index, names in enumerate(sequences["goals"])
        }
        if self.sequences:
            executor.watch({numbers[name] for name in sequences["watched"] if name in numbers})
        self.goals: list[Goal | Sequence] = [*self.paths, *self.sequences.values()]
        self.pursuits = {index: Pursuit(goal) for index, goal in enumerate(self.goals)}
        """By the index of each goal, or the complement of a target's id."""
        self.targets = Targets(plan, numbers)
        self.pursuits.update({~name: Pursuit(guide) for name, guide in self.targets.guides.items()})
        self.ignored = set(plan["ignoredFunctions"])
        self.branches = {
            number
            for number, name in enumerate(self.table.names)
            if name.count(":") == 2 and name.endswith(_BRANCH_OUTCOMES)
        }
        self.settled: frozenset[Aim] = frozenset((kind, number) for kind, number in plan["settled"])
        """What the tests of an earlier search already reach."""
        self.open: set[Aim] = {
            ("edge", index) for index, edge in enumerate(plan["edges"]) if not edge.get("unlikely")
        }
        """What has yet to be reached without a crash, besides the goals."""
        self.witnesses: dict[Aim, Find] = {}
        self.corpus: list[Find] = []
        self.nearest: dict[int, tuple[float, Find]] = {}
        """For each comparison that has only ever gone one way, the input nearest to flipping it."""
        self.leads: list[tuple[Find, list[Entry]]] = []
        """Inputs whose comparisons are worth a closer look."""
        self.advances = 0
        self.reached_goal = False
        self._functions: set[int] = set()
        self._features: set[Hashable] = set()
        self._codes: set[int] = set()
        self._walks: dict[tuple[int, ...], dict[int, int]] = {}
        self._lead_counts: dict[Hashable, int] = {}

    @property
    def is_complete(self) -> bool:
        return not self.pursuits and (bool(self.sequences) or self.open <= self.settled)

    def aims_of(self, outcome: Outcome, goals: list[int]) -> frozenset[Aim]:
        """All that an outcome achieves, looking only at these goals."""
        if outcome.ending in ("invalid", "endless"):
            return frozenset()
        aims: set[Aim] = {
            ("goal", index) for index, goal in self.sequences.items() if goal.progress(outcome.run) == REACHED
        }
        goals = [index for index in goals if index < len(self.paths)]
        for call in outcome.calls:
            if call.function == self.focal:
                walk = self.walker.walk(call)
                aims.update(("edge", edge) for edge in set(walk.edges))
                aims.update(("goal", index) for index in goals if self.paths[index].progress(walk) == REACHED)
                aims.update(("target", name) for name in self.targets.met_by(call, walk))
            elif call.function not in self.ignored:
                aims.update(("branch", signal) for signal in self.branches.intersection(call))
                aims.add(("function", call.function))
        if outcome.is_suspect and outcome.error:
            aims.add(("bug", outcome.error[1]))
        return frozenset(aims)

    def _keep(self, find: Find) -> None:
        find.aims = self.aims_of(find.outcome, list(range(len(self.goals))))
        rank = find.rank
        for aim in find.aims:
            known = self.witnesses.get(aim)
            if known is None or rank < known.rank:
                self.witnesses[aim] = find
                self.reached_goal |= aim[0] == "goal"
                self.advances += known is None and aim[0] != "bug" and aim not in self.settled
            if aim[0] == "goal":
                self.pursuits.pop(aim[1], None)
            elif find.outcome.ending != "crashed":
                self.open.discard(aim)
                if aim[0] == "target":
                    self.pursuits.pop(~aim[1], None)

    def disown(self, find: Find, reopen: bool) -> None:
        """Forgets an input that made no dependable test, and perhaps looks for another."""
        for aim in [aim for aim, witness in self.witnesses.items() if witness is find]:
            del self.witnesses[aim]
            if reopen and aim[0] == "goal":
                self.pursuits[aim[1]] = Pursuit(self.goals[aim[1]])
                self._walks.clear()
            elif reopen and aim[0] == "target" and aim[1] in self.targets.guides:
                self.pursuits[~aim[1]] = Pursuit(self.targets.guides[aim[1]])
                self._walks.clear()

    def _lead(self, key: Hashable, find: Find, entries: list[Entry]) -> None:
        """A near miss earns a closer look only so many times, or Newton's method could go on for ever."""
        self._lead_counts[key] = self._lead_counts.get(key, 0) + 1
        if self._lead_counts[key] <= 6 or self._lead_counts[key] % 16 == 0:
            self.leads.append((find, entries))

    def _pursue(self, index: int, progress: int, find: Find) -> None:
        pursuit = self.pursuits[index]
        if progress > pursuit.progress:
            pursuit.progress, pursuit.nearest = progress, {}
            self.advances += 1
        signals = pursuit.goal.signals
        sites = self.sites.by_signal.get(signals[min(progress, len(signals) - 1)], ())
        entries = [entry for entry in find.outcome.comparisons if entry[0] >> 1 in sites][-8:]
        if not entries:
            pursuit.nearest[-1] = 0, find
        if self._record_distances(pursuit.nearest, entries, find):
            self._lead((index, progress), find, entries)

    def _record_distances(
        self, nearest: dict[int, tuple[float, Find]], entries: list[Entry], find: Find
    ) -> bool:
        """A tie replaces the old input, so that the search drifts across plateaus."""
        improved = False
        for entry in entries:
            distance = distance_to_flip(self.sites.operators[entry[0] >> 1], entry)
            known = nearest.get(entry[0])
            if known is None or distance <= known[0]:
                improved |= known is None or distance < known[0]
                nearest[entry[0]] = distance, find
        return improved

    def _note_functions(self, outcome: Outcome) -> None:
        """The branches of a function that the focal one turns out to call become aims too."""
        for function in {call.function for call in outcome.calls} - self._functions:
            self._functions.add(function)
            if function != self.focal and function not in self.ignored:
                self.open.update(
                    ("branch", signal)
                    for signal in self.branches.intersection(self.table.by_function[function])
                )

    def consider(self, value: Node, theme: Theme, outcome: Outcome) -> None:
        if outcome.ending == "endless":
            return
        find = Find(value, theme, outcome)
        is_clean = outcome.ending in ("returned", "raised")
        features: set[Hashable] = {(outcome.ending, outcome.error and outcome.error[:2])}
        best = {
            index: goal.progress(outcome.run)
            for index, goal in self.sequences.items()
            if index in self.pursuits and outcome.ending != "invalid"
        }
        features.update(zip(outcome.run, outcome.run[1:], outcome.run[2:], strict=False))
        for signals, call in {(call.function, *call): call for call in outcome.calls[:200]}.items():
            features.update(pairwise(signals))
            if is_clean:
                features.update(call)
            if call.function == self.focal and outcome.ending != "invalid":
                for index, progress in self._progress(signals, call).items():
                    if progress > best.get(index, -1):
                        best[index] = progress

        codes = set(map(_code_of, outcome.comparisons))
        is_new = not (features <= self._features and codes <= self._codes)
        if is_new:
            self._features |= features
            self._codes |= codes
            self._note_functions(outcome)
            self.corpus.append(find)
            for code in [code for code in self.nearest if code ^ 1 in self._codes]:
                del self.nearest[code]
        if is_new or any(progress == REACHED and index in self.pursuits for index, progress in best.items()):
            self._keep(find)
        for index, progress in best.items():
            if index in self.pursuits and progress >= self.pursuits[index].progress:
                self._pursue(index, progress, find)

        one_sided = {code for code in codes if code ^ 1 not in self._codes}
        entries = [entry for entry in outcome.comparisons if entry[0] in one_sided][-12:] if one_sided else []
        if self._record_distances(self.nearest, entries, find):
            self._lead(entries[-1][0], find, entries)
        elif is_new:
            self.leads.append((find, list({entry[0]: entry for entry in outcome.comparisons}.values())[-8:]))

    def _progress(self, signals: tuple[int, ...], call: Call) -> dict[int, int]:
        if signals not in self._walks or signals[-1] != FINISHED:
            if len(self._walks) > _MAX_CACHED_WALKS:
                self._walks.clear()
            walk = self.walker.walk(call)
            self._walks[signals] = {
                index: self.paths[index].progress(walk)
                for index in self.pursuits
                if 0 <= index < len(self.paths)
            }
            if names := [~index for index in self.pursuits if index < 0]:
                progress = self.targets.progress(call, walk, names)
                self._walks[signals].update((~name, progress[name]) for name in names)
        return self._walks[signals]
