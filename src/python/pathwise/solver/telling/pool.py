"""Gathers inputs on which the original is well behaved, and hunts among them for those that kill mutants."""

from collections.abc import Hashable, Iterator

from pathwise.solver.errors import RECOVERABLE
from pathwise.solver.search.comparisons import gap
from pathwise.solver.search.corpus import CorpusEntry
from pathwise.solver.search.execution import FIRST_CALLS, Outcome
from pathwise.solver.search.explorer import Explorer
from pathwise.solver.shapes.base import Node
from pathwise.solver.shapes.rng import SizeProfile
from pathwise.solver.telling.aims import aimed, constants_by_line
from pathwise.solver.telling.mutants import Case, Mutant, Referee

_RICH_RANGES = ((2, 9), (2, 9), (1, 9), (-9, 9), (2, 20), (0, 4), (10, 99))
_RICH_SIZES = (3, 3, 4, 4, 5)
_FIRST_SAMPLES, _FIRST_ENTRIES = 50, 60
_INPUTS_PER_ROUND = 50
_FOLLOW_UPS_PER_LINE, _LINES_PER_ROUND = 14, 10
_AIMED_PER_CASE = 8
_KEEP_ONE_IN = 4
"""Of inputs that go the same way as an earlier one. Their values may still tell more."""
_SIGNALS_THAT_COUNT, _COMPARISONS_THAT_COUNT = 24, 40
_TRIES_PER_ROUND, _TRIES_BY_CHANCE = 30, 100
_TRIES_FOR_A_SLIP = 120
_FROM_REACHING = 0.6
_BOLD_AFTER, _ODD_AFTER = 2, 5


def _way_of(outcome: Outcome) -> Hashable:
    """Its decisions, and how near to the boundary each comparison was."""
    near = frozenset(
        (code, size if (size := gap(left, right)) in (-1, 0, 1) else None)
        for code, left, right in outcome.comparisons[:_COMPARISONS_THAT_COUNT]
    )
    return tuple(tuple(call[:_SIGNALS_THAT_COUNT]) for call in outcome.calls[:FIRST_CALLS]), near


class Pool:
    def __init__(self, explorer: Explorer, referee: Referee) -> None:
        self.explorer = explorer
        self.referee = referee
        self.cases: list[Case] = []
        self._ways: set[Hashable] = set()
        self._offered = 0
        self._next: dict[Mutant, int] = {}
        """For each mutant, how far along the cases the hunt has come."""
        self._constants = constants_by_line(explorer.executor.focal.outermost)
        self._aimed: dict[int, list[Case]] = {}
        """By line, the cases that were made for it."""

    def offer(self, value: Node, is_wanted: bool = False) -> Case | None:
        explorer = self.explorer
        try:
            value, outcome = explorer.attempt_within_assumptions(value)
            if not (outcome and outcome.is_clean):
                return None
            self._offered += 1
            way = _way_of(outcome)
        except RECOVERABLE as error:
            explorer.executor.note_error(error)
            return None
        if way in self._ways and self._offered % _KEEP_ONE_IN and not is_wanted:
            return None
        self._ways.add(way)
        self.cases.append(self.referee.case_of(CorpusEntry(value, explorer.rng.profile, outcome)))
        return self.cases[-1]

    def offer_all(self, values: Iterator[Node], is_wanted: bool = False) -> list[Case]:
        found: list[Case | None] = []
        try:
            found += (self.offer(value, is_wanted) for value in values)
        except RECOVERABLE as error:
            self.explorer.executor.note_error(error)
        return [each for each in found if each]

    def rich_samples(self, count: int, sizes: tuple[int, ...] = _RICH_SIZES) -> Iterator[Node]:
        rng = self.explorer.rng
        for _ in range(count):
            rng.begin()
            size, usual = rng.pick(sizes), rng.new_profile()
            width, length = rng.pick((size, 2, 3)), rng.pick((size, size + 2, 2 * size, 2))
            rng.profile = SizeProfile(
                size,
                min(width, 4),
                length,
                *rng.pick(_RICH_RANGES),
                usual.alphabet,
                rng.pick((1.0, 1.0, 0.9, 0.6)),
                usual.taste * usual.taste,
            )
            yield self.explorer.executor.focal.shape.sample(rng)

    def fill(self) -> None:
        """The search's own inputs run again, since it did not look at what they gave."""
        explorer = self.explorer
        explorer.tried.clear()
        explorer.rng.is_bold = explorer.rng.stalled = False
        self.offer_all(self.rich_samples(_FIRST_SAMPLES), is_wanted=True)
        clean = [each for each in explorer.corpus.entries if each.outcome.is_clean]
        for entry in clean[:: 1 + len(clean) // _FIRST_ENTRIES]:
            explorer.rng.profile = entry.profile
            self.offer(entry.value, is_wanted=True)

    def _at_boundaries(self, case: Case, mutant: Mutant) -> Iterator[Node]:
        lines, change = self.explorer.executor.sites.lines, mutant.change
        on_line = [
            each
            for each in case.entry.outcome.comparisons
            if change["line"] <= lines[each[0] >> 1] <= change["endLine"]
        ]
        rng = self.explorer.rng
        guesses = list(self.explorer.follow_up(case.entry, list(rng.at_most(3, on_line)))) if on_line else []
        yield from (
            guesses
            if len(guesses) <= _FOLLOW_UPS_PER_LINE
            else [*rng.at_most(_FOLLOW_UPS_PER_LINE - 4, guesses), *guesses[-4:]]
        )

    def _aim_at(self, mutant: Mutant, reaching: list[Case]) -> None:
        rng, line = self.explorer.rng, mutant.change["line"]
        case = rng.pick(reaching)
        made = self.offer_all(self._at_boundaries(case, mutant), is_wanted=True)
        for case in (min(rng.at_most(3, reaching), key=lambda each: each.blandness), rng.pick(reaching)):
            rng.profile = case.entry.profile
            values = aimed(case.entry.value, self._constants.get(line, []), _AIMED_PER_CASE, rng)
            made += self.offer_all(values, is_wanted=True)
        self._aimed.setdefault(line, []).extend(made)

    def _grow(self, alive: list[Mutant]) -> None:
        explorer, rng = self.explorer, self.explorer.rng
        by_line = {each.change["line"]: each for each in alive}
        chosen = rng.at_most(_LINES_PER_ROUND, list(by_line.values()))
        reaching = [(mutant, [case for case in self.cases if case.reaches(mutant)]) for mutant in chosen]
        reaching = [each for each in reaching if each[1]]
        for mutant, cases in reaching:
            self._aim_at(mutant, cases)
        parents = (
            rng.pick(rng.pick(reaching)[1]).entry if reaching and rng.chance(_FROM_REACHING) else None
            for _ in range(_INPUTS_PER_ROUND)
        )
        self.offer_all(map(explorer.next_input, parents))

    def _killer_of(self, mutant: Mutant) -> Case | None:
        for case in self._aimed.get(mutant.change["line"], ()):
            if mutant not in case.differences and self.referee.tells(case, mutant):
                return case
        # One that so many inputs have missed will hardly be killed by chance.
        start = mutant.tried
        most = _TRIES_PER_ROUND if start < _TRIES_BY_CHANCE else _TRIES_PER_ROUND // 3
        while (index := self._next.get(mutant, 0)) < len(self.cases) and mutant.tried - start < most:
            self._next[mutant] = index + 1
            if self.referee.tells(self.cases[index], mutant):
                return self.cases[index]
        return None

    def hunt(self, alive: list[Mutant], until: float, patience: int) -> Iterator[Case]:
        """Yields inputs that tell one of them from the original, till the work is done or some rounds bring none.

        The caller takes out of `alive` those that need no more.
        """
        effort, rng, idle = self.explorer.executor.effort, self.explorer.rng, 0
        while idle < patience:
            idle += 1
            for mutant in list(alive):
                if effort.done > until or effort.is_late():
                    return
                if mutant in alive and self._is_worth_trying(mutant) and (case := self._killer_of(mutant)):
                    idle = idle if mutant.change["isSlip"] else 0
                    yield case
            if not (wanted := [each for each in alive if self._is_worth_trying(each)]):
                return
            rng.is_bold, rng.stalled = rng.is_bold or idle >= _BOLD_AFTER, rng.stalled or idle >= _ODD_AFTER
            self._grow(wanted)

    def _is_worth_trying(self, mutant: Mutant) -> bool:
        """A slip is only a guide, and many of them change nothing."""
        return not (
            mutant.change["isSlip"] and (mutant.tried >= _TRIES_FOR_A_SLIP or self.explorer.rng.stalled)
        )
