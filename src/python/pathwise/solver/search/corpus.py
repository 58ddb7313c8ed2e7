"""What the search has achieved, and the inputs that came nearest to the rest."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import pairwise
from operator import itemgetter

from pathwise.probes.record import Call
from pathwise.probes.signals import FINISHED
from pathwise.protocol import SearchPlan
from pathwise.solver.search.comparisons import Comparison, distance_to_flip
from pathwise.solver.search.execution import Executor, Outcome
from pathwise.solver.search.goals import REACHED, Goal, Guide, SignalSequence, Targets, Walker
from pathwise.solver.shapes.base import Node, cost
from pathwise.solver.shapes.rng import SizeProfile

_MAX_CACHED_WALKS = 20_000
_MAX_CALLS = 200
_LAST_COMPARISONS, _LAST_ONE_SIDED = 8, 12
_NEAR_MISSES_AT_ONCE, _THEN_ONE_IN = 6, 16
_BRANCH_OUTCOMES = ("true", "false", "case-true", "case-false", "caught", "swallowed")
_code_of = itemgetter(0)

Objective = tuple[str, int]
"""Something that a test is kept for.

("goal", n), ("target", id), ("edge", id), ("branch", signal), ("function", line), ("bug", line) or ("extra", n).
"""


@dataclass(eq=False)
class CorpusEntry:
    value: Node
    profile: SizeProfile
    outcome: Outcome
    objectives: frozenset[Objective] = frozenset()

    @property
    def rank(self) -> tuple[bool, bool, float]:
        """Lower is better: an input that returns beats one that crashes or fails an assert."""
        return self.outcome.is_suspect, self.outcome.is_mocked, cost(self.value)


Nearest = dict[int, tuple[float, CorpusEntry]]


@dataclass
class GoalState:
    """How near the search has come to a goal that it has yet to reach."""

    goal: Goal | SignalSequence | Guide
    progress: int = -1
    nearest: Nearest = field(default_factory=dict)
    """Of the inputs that came furthest, the nearest to flipping each comparison that stopped them."""


class Corpus:
    def __init__(self, plan: SearchPlan, executor: Executor) -> None:
        self.focal_line: int = plan["line"]
        self.sites = executor.sites
        self.table = executor.probes.table
        self.sites_by_signal = executor.probes.sites_by_signal
        self.walker = Walker(plan, self.table)
        numbers = self.walker.numbers
        edge_signals = [numbers.get(edge["signal"] or "", 0) for edge in plan["edges"]]
        self.paths = [Goal(matcher, edge_signals) for matcher in plan["goals"]]
        sequences = plan.get("sequences") or {"goals": [], "watched": []}
        self.sequences = {
            len(self.paths) + index: SignalSequence([numbers[name] for name in names])
            for index, names in enumerate(sequences["goals"])
        }
        if self.sequences:
            executor.watch({numbers[name] for name in sequences["watched"] if name in numbers})
        self.goals: list[Goal | SignalSequence] = [*self.paths, *self.sequences.values()]
        self.unmet = {index: GoalState(goal) for index, goal in enumerate(self.goals)}
        """By the index of each goal, or the complement of a target's id."""
        self.targets = Targets(plan, numbers)
        self.unmet.update({~name: GoalState(guide) for name, guide in self.targets.guides.items()})
        self.ignored = set(plan["ignoredFunctions"])
        self.branches = {
            number
            for number, name in enumerate(self.table.names)
            if name.count(":") == 2 and name.endswith(_BRANCH_OUTCOMES)
        }
        self.settled: frozenset[Objective] = frozenset((kind, number) for kind, number in plan["settled"])
        """What the tests of an earlier search already reach."""
        self.open: set[Objective] = {
            ("edge", index) for index, edge in enumerate(plan["edges"]) if not edge.get("unlikely")
        }
        """What has yet to be reached without a crash, besides the goals."""
        self.best: dict[Objective, CorpusEntry] = {}
        """The simplest input that achieves each objective."""
        self.entries: list[CorpusEntry] = []
        self.nearest: Nearest = {}
        """For each comparison that has only ever gone one way, the input nearest to flipping it."""
        self.near_misses: list[tuple[CorpusEntry, list[Comparison]]] = []
        """Inputs whose comparisons are worth a closer look."""
        self.advances = 0
        self.reached_goal = False
        self._functions: set[int] = set()
        self._features: set[Hashable] = set()
        self._codes: set[int] = set()
        self._walks: dict[tuple[int, ...], dict[int, int]] = {}
        self._near_miss_counts: dict[Hashable, int] = {}

    @property
    def is_complete(self) -> bool:
        return not self.unmet and (bool(self.sequences) or self.open <= self.settled)

    @property
    def open_edges(self) -> set[Objective]:
        return {each for each in self.open - self.settled if each[0] == "edge"}

    def keep_to_edges(self) -> None:
        """Gives up on all else."""
        self.unmet.clear()
        self.open = self.open_edges

    def objectives_of(self, outcome: Outcome, only: list[int] | None = None) -> frozenset[Objective]:
        """All that an outcome achieves. It is quicker to look at only some of the paths."""
        if outcome.ending in ("invalid", "endless"):
            return frozenset()
        objectives: set[Objective] = {
            ("goal", index) for index, goal in self.sequences.items() if goal.progress(outcome.run) == REACHED
        }
        goals = range(len(self.paths)) if only is None else [each for each in only if each < len(self.paths)]
        for call in outcome.calls:
            if call.function == self.focal_line:
                walk = self.walker.walk(call)
                objectives.update(("edge", edge) for edge in set(walk.edges))
                objectives.update(
                    ("goal", index) for index in goals if self.paths[index].progress(walk) == REACHED
                )
                objectives.update(("target", name) for name in self.targets.met_by(call, walk))
            elif call.function not in self.ignored:
                objectives.update(("branch", signal) for signal in self.branches.intersection(call))
                objectives.add(("function", call.function))
        if outcome.is_suspect and outcome.error:
            objectives.add(("bug", outcome.error[1]))
        return frozenset(each for each in objectives if each[0] == "edge" or not outcome.is_mocked)

    def _keep(self, entry: CorpusEntry) -> None:
        entry.objectives = self.objectives_of(entry.outcome)
        rank = entry.rank
        for objective in entry.objectives:
            known = self.best.get(objective)
            if known is None or rank < known.rank:
                self.best[objective] = entry
                self.reached_goal |= objective[0] == "goal"
                self.advances += known is None and objective[0] != "bug" and objective not in self.settled
            if objective[0] == "goal":
                self.unmet.pop(objective[1], None)
            elif entry.outcome.ending != "crashed":
                self.open.discard(objective)
                if objective[0] == "target":
                    self.unmet.pop(~objective[1], None)

    def discard(self, entry: CorpusEntry, reopen: bool) -> None:
        """Forgets an input that made no dependable test, and perhaps looks for another."""
        for objective in [objective for objective, best in self.best.items() if best is entry]:
            del self.best[objective]
            if reopen and objective[0] == "goal":
                self.unmet[objective[1]] = GoalState(self.goals[objective[1]])
                self._walks.clear()
            elif reopen and objective[0] == "target" and objective[1] in self.targets.guides:
                self.unmet[~objective[1]] = GoalState(self.targets.guides[objective[1]])
                self._walks.clear()

    def _add_near_miss(self, key: Hashable, entry: CorpusEntry, comparisons: list[Comparison]) -> None:
        """A near miss earns a closer look only so many times, or Newton's method could go on for ever."""
        count = self._near_miss_counts[key] = self._near_miss_counts.get(key, 0) + 1
        if count <= _NEAR_MISSES_AT_ONCE or count % _THEN_ONE_IN == 0:
            self.near_misses.append((entry, comparisons))

    def _record_progress(self, index: int, progress: int, entry: CorpusEntry) -> None:
        state = self.unmet[index]
        if progress > state.progress:
            state.progress, state.nearest = progress, {}
            self.advances += 1
        signals = state.goal.signals
        sites = self.sites_by_signal.get(signals[min(progress, len(signals) - 1)], ())
        comparisons = [each for each in entry.outcome.comparisons if each[0] >> 1 in sites]
        del comparisons[:-_LAST_COMPARISONS]
        if not comparisons:
            state.nearest[-1] = 0, entry
        if self._record_distances(state.nearest, comparisons, entry):
            self._add_near_miss((index, progress), entry, comparisons)

    def _record_distances(self, nearest: Nearest, comparisons: list[Comparison], entry: CorpusEntry) -> bool:
        """A tie replaces the old input, so that the search drifts across plateaus."""
        improved = False
        for comparison in comparisons:
            distance = distance_to_flip(self.sites.operators[comparison[0] >> 1], comparison)
            known = nearest.get(comparison[0])
            if known is None or distance <= known[0]:
                improved |= known is None or distance < known[0]
                nearest[comparison[0]] = distance, entry
        return improved

    def _note_functions(self, outcome: Outcome) -> None:
        """The branches of a function that the focal one turns out to call become objectives too."""
        for function in {call.function for call in outcome.calls} - self._functions:
            self._functions.add(function)
            if function != self.focal_line and function not in self.ignored:
                signals = self.branches.intersection(self.table.by_function[function])
                self.open.update(("branch", signal) for signal in signals)

    def consider(self, value: Node, profile: SizeProfile, outcome: Outcome) -> None:
        if outcome.ending == "endless":
            return
        entry = CorpusEntry(value, profile, outcome)
        is_clean = outcome.ending in ("returned", "raised")
        features: set[Hashable] = {(outcome.ending, outcome.error and outcome.error[:2])}
        best = {
            index: goal.progress(outcome.run)
            for index, goal in self.sequences.items()
            if index in self.unmet and outcome.ending != "invalid"
        }
        features.update(zip(outcome.run, outcome.run[1:], outcome.run[2:], strict=False))
        for signals, call in {(call.function, *call): call for call in outcome.calls[:_MAX_CALLS]}.items():
            features.update(pairwise(signals))
            if is_clean:
                features.update(call)
            if call.function == self.focal_line and outcome.ending != "invalid":
                for index, progress in self._progress(signals, call).items():
                    if progress > best.get(index, -1):
                        best[index] = progress

        codes = set(map(_code_of, outcome.comparisons))
        is_new = not (features <= self._features and codes <= self._codes)
        if is_new:
            self._add_entry(entry, features, codes)
            if not outcome.is_mocked:
                self._note_functions(outcome)
        if is_new or any(progress == REACHED and index in self.unmet for index, progress in best.items()):
            self._keep(entry)
        for index, progress in best.items():
            if index in self.unmet and progress >= self.unmet[index].progress:
                self._record_progress(index, progress, entry)

        self._approach(entry, outcome.comparisons, codes, is_new)

    def consider_other(self, value: Node, profile: SizeProfile, ours: Outcome, theirs: Outcome) -> None:
        """Lets the way that another version went guide the search too."""
        entry, codes = CorpusEntry(value, profile, ours), set(map(_code_of, theirs.comparisons))
        features: set[Hashable] = {
            ("other", pair) for call in theirs.calls[:_MAX_CALLS] for pair in pairwise(call[:_MAX_CALLS])
        }
        if is_new := not (features <= self._features and codes <= self._codes):
            self._add_entry(entry, features, codes)
        self._approach(entry, theirs.comparisons, codes, is_new)

    def _add_entry(self, entry: CorpusEntry, features: set[Hashable], codes: set[int]) -> None:
        self._features |= features
        self._codes |= codes
        self.entries.append(entry)
        for code in [code for code in self.nearest if code ^ 1 in self._codes]:
            del self.nearest[code]

    def _approach(self, entry: CorpusEntry, made: list[Comparison], codes: set[int], is_new: bool) -> None:
        """Notes how near the input came to flipping the comparisons that have only ever gone one way."""
        one_sided = {code for code in codes if code ^ 1 not in self._codes}
        comparisons = [each for each in made if each[0] in one_sided] if one_sided else []
        del comparisons[:-_LAST_ONE_SIDED]
        if self._record_distances(self.nearest, comparisons, entry):
            self._add_near_miss(comparisons[-1][0], entry, comparisons)
        elif is_new:
            latest = {each[0]: each for each in made}
            self.near_misses.append((entry, list(latest.values())[-_LAST_COMPARISONS:]))

    def _progress(self, signals: tuple[int, ...], call: Call) -> dict[int, int]:
        if signals not in self._walks or signals[-1] != FINISHED:
            if len(self._walks) > _MAX_CACHED_WALKS:
                self._walks.clear()
            walk = self.walker.walk(call)
            self._walks[signals] = {
                index: self.paths[index].progress(walk)
                for index in self.unmet
                if 0 <= index < len(self.paths)
            }
            if names := [~index for index in self.unmet if index < 0]:
                progress = self.targets.progress(call, walk, names)
                self._walks[signals].update((~name, progress[name]) for name in names)
        return self._walks[signals]
