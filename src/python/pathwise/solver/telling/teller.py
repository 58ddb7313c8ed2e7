"""Gives each test a telling input, and then adds the few cases that kill what survives."""

from collections.abc import Callable

from pathwise.protocol import Extra, Telling, WrittenTest
from pathwise.solver.search.corpus import CorpusEntry, Objective
from pathwise.solver.search.explorer import Explorer
from pathwise.solver.search.shrink import USUAL_TRIES, shrink
from pathwise.solver.shapes.base import Node, cost, is_made_up
from pathwise.solver.suite import Suite
from pathwise.solver.telling.blandness import blandness, enriched, with_plain_words
from pathwise.solver.telling.mutants import Case, Mutant, Referee
from pathwise.solver.telling.pool import Pool
from pathwise.solver.telling.variety import Traits, add_larger_cases, is_plain, new_sorts, traits_of
from pathwise.solver.writing.writer import Writer

_RIVALS = 5
_MAX_RIVAL_COST = 45
_GUARDS = 6
"""While an input shrinks, it must go on killing this many of its mutants: those that the fewest inputs kill."""
_SHRINKS = 80
_TOO_BLAND = 4
_MAX_UNNOTICED = 2
_PATIENCE = 7
_MAX_CASES = 24
_USUAL_TESTS = 8
"""Cases that are only for slips, or for variety, are added while the function has fewer tests than this."""
_MOST_VARIETY, _LEAST_NOVELTY = 4, 1.0
_COST_WEIGHT = 0.02


def killing_test(
    writer: Writer, referee: Referee, case: Case, wanted: list[Mutant], test: WrittenTest | None = None
) -> tuple[WrittenTest, list[Mutant]] | None:
    """A test of the input, and those of the mutants that it kills. It asserts more than usual only if that kills more."""
    told = [each for each in wanted if referee.tells(case, each)]
    if not (test := test or writer.write(case.entry.value)):
        return None
    killed = [each for each in told if referee.kills(test, case, each)]
    missed = [each for each in told if each not in killed and not each.change["isSlip"]]

    def choose(whole: WrittenTest, spare: list[str]) -> list[str]:
        failing = {referee.failing_line(whole, each) for each in missed}
        return [line for line in dict.fromkeys(spare) if line in failing]

    if missed and (pointed := writer.write(case.entry.value, choose=choose)):
        more = [each for each in missed if referee.kills(pointed, case, each)]
        test, killed = (pointed, killed + more) if more else (test, killed)
    for mutant in (each for each in told if each not in killed):
        if case.differences[mutant] == "calls":
            mutant.counts_calls = False
        else:
            mutant.unnoticed += 1
    return test, killed


class Teller:
    def __init__(self, explorer: Explorer, suite: Suite, referee: Referee, plan: Telling) -> None:
        self.executor = explorer.executor
        self.explorer = explorer
        self.suite = suite
        self.referee = referee
        self.plan = plan
        self.pool = Pool(explorer, referee)
        self.alive = list(referee.mutants)
        self.chosen: list[Case] = []
        self._start = self.executor.effort.done
        self._objectives: dict[Case, frozenset[Objective]] = {}
        self.pool.fill()
        self._natural = len(self.pool.cases)

    def _has_room(self, share: float) -> bool:
        effort = self.executor.effort
        return effort.done - self._start < share * self.plan["work"] and not effort.is_late()

    def _case(self, value: Node) -> Case | None:
        outcome = self.executor.run(value)
        return (
            self.referee.case_of(CorpusEntry(value, self.explorer.rng.profile, outcome))
            if outcome.is_clean
            else None
        )

    def _shrunk(
        self, case: Case, mutants: list[Mutant], fits: Callable[[Case], bool] = lambda _: True
    ) -> Case:
        """It gets no blander, so it still tells more than the mutants ask of it."""
        guards = sorted(
            mutants, key=lambda each: (each.change["isSlip"], each.killed_by / (each.tried or 1))
        )[:_GUARDS]
        best = case

        def still_tells(value: Node) -> bool:
            nonlocal best
            smaller = self._case(value) if blandness(value) <= best.blandness else None
            if not (smaller and smaller.entry.outcome.ending == case.entry.outcome.ending and fits(smaller)):
                return False
            if spared := next((each for each in guards if not self.referee.tells(smaller, each)), None):
                guards.insert(0, guards.pop(guards.index(spared)))
                return False
            best = smaller
            return True

        tries = USUAL_TRIES if cost(case.entry.value) > _MAX_RIVAL_COST else _SHRINKS
        with_plain_words(shrink(case.entry.value, still_tells, min(self.suite.tries(), tries)), still_tells)
        return best

    def _enriched(self, case: Case, fits: Callable[[Case], bool]) -> Case:
        """A part that makes no difference to the call stays plain."""
        best = case

        def matters(value: Node) -> bool:
            nonlocal best
            other = self._case(value)
            if not (other and fits(other)):
                return False
            ours, theirs = best.entry.outcome, other.entry.outcome
            is_same = (ours.steps, len(ours.comparisons), *ours.seen[:4]) == (
                theirs.steps,
                len(theirs.comparisons),
                *theirs.seen[:4],
            )
            if is_same and (ours.seen.result is not None or ours.seen.error):
                return False
            best = other
            return True

        enriched(case.entry.value, matters, self.explorer.rng)
        return best

    def _rivals(self, own: Case, needed: frozenset[Objective]) -> list[Case]:
        """The least bland of the pool's inputs that do the same job, one for each result."""
        found: dict[object, Case] = {}
        may_be_made_up = is_made_up(own.entry.value)
        cases = [
            each for each in self.pool.cases[: self._natural] if cost(each.entry.value) < _MAX_RIVAL_COST
        ]
        for case in sorted(cases, key=lambda each: each.blandness):
            if case not in self._objectives:
                self._objectives[case] = self.explorer.corpus.objectives_of(case.entry.outcome)
            if needed <= self._objectives[case] and (may_be_made_up or not is_made_up(case.entry.value)):
                found.setdefault((case.behaviour.result, len(case.entry.outcome.comparisons)), case)
            if len(found) == _RIVALS:
                break
        return list(found.values())

    def _told_by(self, case: Case, mutants: list[Mutant]) -> list[Mutant]:
        return [each for each in mutants if self.referee.tells(case, each)]

    def _best_for(self, own: Case, needed: frozenset[Objective]) -> Case:
        def fits(case: Case) -> bool:
            return self.suite.meets(case.entry.outcome, needed)

        first = self._enriched(own, fits)
        told = self._told_by(first, self.alive)
        spared = [each for each in self.alive if each not in told and first.reaches(each)]
        may_say_more = spared or (first.blandness >= _TOO_BLAND and first.entry.outcome.ending == "returned")
        rivals = self._rivals(own, needed) if may_say_more and self._has_room(0.5) else []
        rival = max(rivals, key=lambda each: _weight(self._told_by(each, spared)), default=None)
        if not rival:
            return first
        gained = self._told_by(rival, spared)
        does_more = (
            rival.blandness <= first.blandness - _TOO_BLAND
            and rival.entry.outcome.steps > first.entry.outcome.steps
        )
        if (
            not (gained or does_more)
            or _weight(self._told_by(rival, told) + gained) < _weight(told) + (not does_more) / 2
        ):
            return first
        smaller = self._shrunk(rival, gained + self._told_by(rival, told), fits)
        return max(
            (first, smaller), key=lambda each: (_weight(self._told_by(each, self.alive)), -each.blandness)
        )

    def _keep(
        self,
        objective: Objective,
        case: Case,
        written: tuple[WrittenTest, list[Mutant]],
        extra: Extra | None = None,
    ) -> None:
        case.entry.objectives = self.explorer.corpus.objectives_of(case.entry.outcome)
        self.suite.put(objective, case.entry, written[0], extra)
        self.chosen.append(case)
        self.alive[:] = [
            each for each in self.alive if each not in written[1] and each.unnoticed < _MAX_UNNOTICED
        ]

    def improve(self, objective: Objective) -> None:
        """Gives the objective's test the input that kills most, among small ones that do its job."""
        entry = self.suite.written[objective]
        if self.executor.effort.is_late() or not (own := self._case(entry.value)):
            return None
        self.pool.cases.append(own)
        best = self._best_for(own, self.suite.needs_of(objective)) if self._has_room(0.8) else own
        for case in dict.fromkeys((best, own)):
            test = self.suite.tests.get(objective) if case is own else None
            if written := killing_test(self.suite.writer, self.referee, case, self.alive, test):
                return self._keep(objective, case, written)
        return None

    def _add(self, case: Case, reason: Extra) -> None:
        written = killing_test(self.suite.writer, self.referee, case, self.alive)
        if written and reason["kind"] == "mutant" and written[1]:
            reason["number"] = min(
                written[1], key=lambda each: (each.change["isSlip"], each.killed_by / (each.tried or 1))
            ).number
        # A whole test is more to read than a row, and worth it only if the function does some work.
        is_worth_it = written and (
            written[0]["row"] or case.entry.outcome.steps > 1 or case.entry.outcome.comparisons
        )
        if written and (
            written[1] or reason["kind"] == "kept" or (reason["kind"] == "variety" and is_worth_it)
        ):
            self._keep(("extra", len(self.suite.written)), case, written, reason)

    def _add_killers(self) -> None:
        killers: list[Case] = []
        hunted = list(self.alive)
        for case in self.pool.hunt(hunted, self._start + self.plan["work"], _PATIENCE):
            killers.append(case)
            hunted[:] = [each for each in hunted if not self.referee.tells(case, each)]
        self.alive[:] = [each for each in self.alive if each not in hunted]
        for _ in range(_MAX_CASES):
            has_room = len(self.suite.tests) < _USUAL_TESTS - 1
            wanted = [each for each in self.alive if has_room or not each.change["isSlip"]]
            best = max(
                killers,
                key=lambda each: _weight(self._told_by(each, wanted)) - _COST_WEIGHT * each.blandness,
                default=None,
            )
            if not (best and (told := self._told_by(best, wanted))) or self.executor.effort.is_late(1.1):
                break
            killers.remove(best)
            self._add(self._shrunk(best, told), {"kind": "mutant"})

    def _add_variety(self) -> None:
        known = Traits()
        for case in self.chosen:
            known |= traits_of(case)
        plain = {case: traits_of(case) for case in self.pool.cases[: self._natural] if is_plain(case)}

        def novelty(case: Case) -> float:
            is_repeat = any(each.behaviour[:2] == case.behaviour[:2] for each in self.chosen)
            gain = sum(weight for trait, weight in plain[case].items() if trait not in known)
            return gain * (0.6 if is_repeat else 1) - _COST_WEIGHT * cost(case.entry.value)

        for count in range(_MOST_VARIETY):
            best = max((each for each in plain if new_sorts(plain[each], known)), key=novelty, default=None)
            if (
                not best
                or novelty(best) < _LEAST_NOVELTY
                or (count and len(self.suite.tests) >= _USUAL_TESTS)
            ):
                return
            self._add(best, {"kind": "variety", "sorts": new_sorts(plain[best], known)})
            known |= plain.pop(best)

    def add_cases(self) -> None:
        for number, arguments in enumerate(self.plan["kept"]):
            value = self.explorer.adopted(arguments)
            if value and (case := self._case(value)):
                self._add(case, {"kind": "kept", "number": number})
        if self.plan["addsVariety"] and not self.executor.effort.is_late():
            add_larger_cases(self.pool)
            self._natural = len(self.pool.cases)
        self._add_killers()
        if self.plan["addsVariety"] and not self.executor.effort.is_late():
            self._add_variety()


def _weight(mutants: list[Mutant]) -> float:
    return sum(0.5 if each.change["isSlip"] else 1 for each in mutants)
