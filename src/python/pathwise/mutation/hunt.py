"""Searches for an input on which a mutant differs from the original, and writes a test that shows it."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from time import monotonic

from pathwise.deadline import Stopped
from pathwise.messages import Emit, Json
from pathwise.mutation.twin import Twin
from pathwise.solver.search.execution import Outcome
from pathwise.solver.search.explorer import Explorer
from pathwise.solver.search.ledger import Find, Ledger
from pathwise.solver.search.shrink import shrink
from pathwise.solver.shapes.base import Node
from pathwise.solver.shapes.doubles import OutOfAnswers
from pathwise.solver.stage import OutOfBounds
from pathwise.solver.target import Target, Unreachable
from pathwise.solver.workshop import CannotImport, workshop
from pathwise.solver.writing.author import Author, Draft
from pathwise.solver.writing.call import WrittenCall
from pathwise.solver.writing.rehearsal import Observation, Rehearsal
from pathwise.solver.writing.script import Script

_POOL = 40
_REPORT_SECONDS = 0.25
_DRAFTS_AT_ONCE, _THEN_ONE_IN = 10, 50
"""Writing a test is slow, and some differences show in no assertion."""


class _OpenLedger(Ledger):
    @property
    def is_complete(self) -> bool:
        """To have covered everything is not yet to have killed."""
        return False


class _Contrast(Rehearsal):
    """Has the author assert on where the two leave an object differently, even if the original left it alone."""

    def __init__(self, rehearsal: Rehearsal, twin: Twin) -> None:
        vars(self).update(vars(rehearsal))
        self.twin = twin

    def observe(self, script: Script, call: WrittenCall) -> list[Observation]:
        with self.twin.mutated():
            theirs = self.play(script, call, 0)
        return [replace(run, before=theirs.after) for run in super().observe(script, call)]


def _course(outcome: Outcome) -> Hashable:
    return tuple(map(tuple, outcome.calls[:20]))


class _Hunter(Explorer):
    def __init__(self, request: Json, target: Target, twin: Twin, rehearsal: Rehearsal) -> None:
        super().__init__(
            target, twin, _OpenLedger(request["plan"], twin), request["seed"], request["patience"]
        )
        self.twin = twin
        self.authors = [Author(target, twin, each) for each in (rehearsal, _Contrast(rehearsal, twin))]
        self.reaching: list[Find] = []
        self.diverging: list[Find] = []
        """Inputs on which the mutant takes another way, yet comes to the same end."""
        self.differences = 0
        self.draft: Draft | None = None

    def _compare(self, value: Node, ours: Outcome) -> tuple[bool, Outcome]:
        """Call it straight after running the original. A crash of the original is nothing to pin."""
        if not self.twin.reached or ours.ending not in ("returned", "raised"):
            return False, ours
        expected = self.twin.behaviour(ours)
        with self.twin.mutated():
            theirs = self.twin.run(self.target, value)
        return theirs.ending != "invalid" and self.twin.behaviour(theirs) != expected, theirs

    def _differs(self, value: Node) -> bool:
        return self._compare(value, self.twin.run(self.target, value))[0]

    def _kills(self, draft: Draft) -> bool:
        with self.twin.mutated():
            if self.twin.passes(draft):
                return False
        return self.twin.passes(draft)

    def _write(self, found: Node) -> Draft | None:
        for value in (shrink(found, self._differs), found):
            for author in self.authors:
                with suppress(Exception, SystemExit, Stopped, OutOfBounds, OutOfAnswers):
                    draft = author.write(value)
                    if draft and self._kills(draft):
                        return draft
        return None

    def _try(self, value: Node) -> Outcome | None:
        ours = super()._try(value)
        if ours is None or not self.twin.reached:
            return ours
        differs, theirs = self._compare(value, ours)
        pool = self.diverging if differs or _course(ours) != _course(theirs) else self.reaching
        pool[:] = [*pool[-_POOL:], Find(value, self.dice.theme, ours)]
        self.differences += differs
        if differs and (self.differences <= _DRAFTS_AT_ONCE or self.differences % _THEN_ONE_IN == 0):
            self.draft = self._write(value)
        return ours

    def _parent(self) -> Find | None:
        for pool in (self.diverging, self.reaching):
            if pool and self.dice.chance(0.3):
                return self.dice.pick(pool)
        return super()._parent()


def find_killing_test(request: Json, emit: Emit) -> Json:
    try:
        with workshop(request, partial(Twin, request)) as (twin, target, rehearsal):
            hunter = _Hunter(request, target, twin, rehearsal)
            end, next_report = monotonic() + request["seconds"], 0.0
            for _ in hunter.explore():
                now = monotonic()
                if hunter.draft or now > end:
                    break
                if now > next_report:
                    next_report = now + _REPORT_SECONDS
                    emit({"inputs": len(hunter._tried)})
    except (CannotImport, Unreachable) as refusal:
        return {"problem": str(refusal), "test": None, "inputs": 0, "furthest": "nowhere"}
    furthest = (
        "differed" if hunter.differences else "reached" if hunter.reaching + hunter.diverging else "nowhere"
    )
    test = hunter.draft and asdict(hunter.draft)
    return {"problem": None, "test": test, "inputs": len(hunter._tried), "furthest": furthest}
