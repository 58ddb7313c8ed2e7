"""Searches for the smallest input on which two versions of a function differ."""

import copy
import random
from collections.abc import Callable
from typing import Literal, NamedTuple

from pathwise.bugs.endless import smallest_endless
from pathwise.bugs.version import NewVersion
from pathwise.protocol import CompareRequest
from pathwise.solver.blaming.blame import Blame
from pathwise.solver.search.behaviour import Behaviour, Seen, are_alike, behaviour_of
from pathwise.solver.search.corpus import Corpus
from pathwise.solver.search.execution import Executor, Outcome
from pathwise.solver.search.explorer import Explorer
from pathwise.solver.search.shrink import shrink
from pathwise.solver.shapes.base import Node, cost
from pathwise.solver.writing.dry_run import DryRunner
from pathwise.solver.writing.writer import Writer

_REPEATS = 10
MAX_UNSTABLE = 3
_KEPT = 6
_SHRINKS = 600
_SHARE_OF_TIME = 0.7
_AGAIN_ONE_IN = 4
_KINDS_FROM = 300
_MAX_SHOWN_CALL = 200

Kind = Literal["result", "exception", "output", "arguments", "termination"]


class Pair(NamedTuple):
    value: Node
    old: Outcome
    new: Outcome
    earlier: Node | None = None
    """An input that each version was given just before."""

    @property
    def kind(self) -> Kind | None:
        """The first thing in which they differ."""
        endings = self.old.ending, self.new.ending
        if "invalid" in endings or endings == ("endless", "endless"):
            return None
        if "endless" in endings:
            return "termination"
        ours, theirs = self.old.seen, self.new.seen
        if ours.error != theirs.error or (
            ours.message and theirs.message and not are_alike(ours.message, theirs.message)
        ):
            return "exception"
        if not are_alike(ours.result, theirs.result, True):
            return "result"
        if self.old.ending == "crashed" or self.new.ending == "crashed":
            return None
        if not are_alike((ours.printed, ours.files), (theirs.printed, theirs.files), True):
            return "output"
        return (
            None if are_alike((ours.given, ours.calls), (theirs.given, theirs.calls), True) else "arguments"
        )


class Comparison(Explorer):
    def __init__(self, old: Executor, new: NewVersion, request: CompareRequest) -> None:
        super().__init__(old, Corpus(request["plan"], old), request)
        self.is_strict = True
        self.new = new
        self.results_only = request["resultsOnly"]
        self._is_marked = "guard" in request["project"]
        self.blame = Blame(old, self.corpus)
        self.writer = Writer(old, DryRunner(old.isolator, request["project"]))
        self.writer.called = copy.copy(old.focal)
        self.writer.called.name = new.executor.focal.name
        self.found: Pair | None = None
        self.doubtful: list[Pair] = []
        """Differences that count only if no plainer one turns up: a crash of the old version, a guess, or a cut."""
        self.judged = self.unstable = 0
        self.notes: dict[str, str] = {}
        self._new_kinds: set[object] = set()
        self._previous: Node | None = None
        self._endless_in_both: tuple[Node, Outcome] | None = None
        self._has_hung = False
        self.look_with(self.behaviour)
        for constant in (
            *new.executor.focal.constants.ints,
            *new.executor.focal.constants.floats,
            *new.executor.focal.constants.strings,
        ):
            old.focal.constants.add(constant)

    def look_with(self, look: Callable[[Seen], object]) -> None:
        self.executor.look = self.new.executor.look = look

    def behaviour(self, seen: Seen) -> Behaviour:
        if self.results_only:
            seen = seen._replace(message=None, given=[], printed="", files={}, calls=[])
        return behaviour_of(seen, is_public=True)

    def _note(self, topic: str, value: Node, words: str) -> None:
        if topic not in self.notes:
            self.notes[topic] = words.format(self.writer.describe(value)[:_MAX_SHOWN_CALL])

    def both(self, value: Node, earlier: Node | None = None, steps: int | None = None) -> Pair:
        outcomes = []
        for run in (self.executor.run, self.new.run):
            if earlier:
                run(earlier)
            outcomes.append(run(value, steps, earlier is not None))
        return Pair(value, outcomes[0], outcomes[1], earlier)

    def _is_stable(self, pair: Pair) -> bool:
        for seed in range(_REPEATS):
            random.seed(seed)
            again = self.both(pair.value, pair.earlier)
            if not are_alike((pair.old.seen, pair.new.seen), (again.old.seen, again.new.seen)):
                which = "The new version" if are_alike(pair.old.seen, again.old.seen) else "It"
                self.unstable += 1
                self._note(
                    "unstable",
                    pair.value,
                    which
                    + " is not deterministic: {} does not do the same each time, so such inputs are not compared.",
                )
                return False
        return True

    def _is_plain(self, pair: Pair) -> bool:
        is_of_a_guess = (
            pair.new.error
            and pair.new.ending == "crashed"
            and self.blame.is_of_a_guess(pair.value, pair.new.error[0])
        )
        return pair.old.is_clean and pair.kind != "termination" and not is_of_a_guess

    def _counts(self, pair: Pair) -> bool:
        """Whether a real caller could meet the difference."""
        if pair.old.is_clean and pair.new.ending != "crashed":
            return True
        error = (pair.old if pair.old.is_suspect else pair.new).error
        if not (error and self.blame.is_of_a_guess(pair.value, error[0])):
            return pair.old.is_clean or self.blame.is_fair(pair.value)
        # The new version may only have dropped a type that the old one took by luck.
        return pair.old.is_clean and (
            not self._new_kinds
            or self.blame.kinds_in(pair.value) <= self._new_kinds
            or self.blame.is_likeliest(pair.value)
        )

    def _smallest(self, pair: Pair) -> Pair | None:
        best, is_plain = pair, self._is_plain(pair)

        def still_differs(value: Node, earlier: Node | None) -> bool:
            nonlocal best
            smaller = self.both(value, earlier)
            is_as_good = smaller.kind not in (None, "termination") and (
                self._is_plain(smaller) if is_plain else self._counts(smaller)
            )
            if is_as_good and (
                smaller.kind in ("result", "exception") or pair.kind not in ("result", "exception")
            ):
                best = smaller
            return best is smaller

        if not self._is_stable(pair):
            return None
        shrink(pair.value, lambda value: still_differs(value, best.earlier), _SHRINKS)
        if best.earlier:
            shrink(best.earlier, lambda earlier: still_differs(best.value, earlier), _SHRINKS)
        return best if self._is_stable(best) else None

    def _endless(self, pair: Pair) -> Pair | None:
        """The smallest input on which the one that was cut off never ends, if the other ends on it."""
        is_old = pair.old.ending == "endless"

        def run(value: Node, steps: int) -> Outcome | None:
            other = (self.new.run if is_old else self.executor.run)(value)
            if other.ending in ("invalid", "endless") or (is_old and not self.blame.is_fair(value)):
                return None
            is_valid = is_old or other.is_clean or not pair.old.is_clean
            return (self.executor.run if is_old else self.new.run)(value, steps) if is_valid else None

        smallest = smallest_endless(pair.value, pair.old if is_old else pair.new, run)
        return smallest and self.both(smallest[0])

    def _judge(self, pair: Pair) -> None:
        # Where a model solution crashes or hangs, it says nothing of what is right.
        if not pair.kind or (self._is_marked and not pair.old.is_clean):
            return
        if self._is_plain(pair):
            self.found = self._smallest(pair)
        elif pair.kind != "termination" or not pair.earlier:
            alike = [
                each
                for each in self.doubtful
                if (each.old.ending, each.new.ending) == (pair.old.ending, pair.new.ending)
            ]
            self.doubtful.append(pair)
            if len(alike) >= _KEPT:
                self.doubtful.remove(max([*alike, pair], key=lambda each: cost(each.value)))

    def attempt(self, value: Node) -> Outcome | None:
        ours = super().attempt(value)
        if (
            not ours
            or ours.ending == "invalid"
            or self.found
            or (ours.ending == "endless" and self.cut > _KEPT * (1 + self.judged // 100))
        ):
            return ours
        is_flooded = self.executor.output.is_flooded
        theirs = self.new.run(value)
        if (is_flooded or self.executor.output.is_flooded) and not self.results_only:
            self._note(
                "flood", value, "{} floods its output, so only the start and the length of that are compared."
            )
        if theirs.ending == "invalid":
            why = theirs.obstacle or f"it {theirs.guard.refusal}"
            self._note(
                "obstacle",
                value,
                "The new version could not be given {}: " + why.replace("{", "{{").replace("}", "}}"),
            )
        elif ours.ending == theirs.ending == "endless":
            self._endless_in_both = min(
                self._endless_in_both or (value, ours), (value, ours), key=lambda each: cost(each[0])
            )
        self.judged += not {ours.ending, theirs.ending} & {"invalid", "endless"}
        if theirs.ending == "returned" and self.judged < _KINDS_FROM:
            self._new_kinds |= self.blame.kinds_in(value)
        self.corpus.consider_other(value, self.rng.profile, ours, theirs)
        self._judge(Pair(value, ours, theirs))
        has_state = self.executor.resets or self.new.executor.resets
        if has_state and ours.is_clean and not self.found and self.judged % _AGAIN_ONE_IN == 0:
            # What one call leaves behind, as in a cache or a mutable default, shows only in the next.
            self._judge(self.both(value, self.rng.pick((value, self._previous or value))))
            self._previous = value
        return ours

    def search(self) -> Pair | None:
        for _ in self.explore(_SHARE_OF_TIME):
            is_hanging = (
                sum(each.kind == "termination" and each.old.is_clean for each in self.doubtful) >= _KEPT
            )
            if (
                self.found
                or self.unstable >= MAX_UNSTABLE
                or (is_hanging and self._settle(only_hanging=True))
            ):
                return self.found
        if not self.found and not self._settle() and self._endless_in_both:
            value, outcome = self._endless_in_both
            if smallest := smallest_endless(value, outcome, self.executor.run):
                self._note(
                    "hang",
                    smallest[0],
                    "Neither version seems to end on {}, so such inputs are not compared.",
                )
            elif not self.judged:
                self._note(
                    "hang",
                    value,
                    "Both versions run too long on {} and the like, so they could not be compared.",
                )
        return self.found

    def _settle(self, only_hanging: bool = False) -> Pair | None:
        tried: set[object] = set()
        for pair in sorted(
            self.doubtful,
            key=lambda each: (not each.old.is_clean, each.old.ending == "endless", cost(each.value)),
        ):
            endings = pair.old.ending, pair.new.ending
            if endings in tried or (
                only_hanging and not (pair.old.is_clean and pair.kind == "termination" and not self._has_hung)
            ):
                continue
            if pair.kind == "termination" or self._counts(pair):
                tried.add(endings)
                self.found = self._endless(pair) if pair.kind == "termination" else self._smallest(pair)
            if self.found and self.found.kind:
                break
            self.found = None
        self._has_hung = True
        return self.found
