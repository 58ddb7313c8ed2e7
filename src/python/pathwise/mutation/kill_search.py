"""Searches for an input on which a mutant differs from the original, and writes a test that shows it."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from time import monotonic

from pathwise.messages import Emit
from pathwise.mutation.differential import DifferentialExecutor
from pathwise.protocol import KillEvent, KillReply, KillRequest, ProjectDescription
from pathwise.solver.focal import Unreachable
from pathwise.solver.search.corpus import Corpus, CorpusEntry
from pathwise.solver.search.execution import FIRST_CALLS, Outcome
from pathwise.solver.search.explorer import Explorer
from pathwise.solver.search.shrink import shrink
from pathwise.solver.session import CannotImport, open_session
from pathwise.solver.shapes.base import Node
from pathwise.solver.writing.call import WrittenCall
from pathwise.solver.writing.dry_run import DryRunner, Observation
from pathwise.solver.writing.script import Script
from pathwise.solver.writing.writer import Writer, WrittenTest

_POOL = 40
_FROM_POOL_CHANCE = 0.3
_REPORT_SECONDS = 0.25
_TESTS_AT_ONCE, _THEN_ONE_IN = 10, 50
"""Writing a test is slow, and some differences show in no assertion."""


class _EndlessCorpus(Corpus):
    @property
    def is_complete(self) -> bool:
        """Full coverage does not end this search, since the mutant may still be alive."""
        return False


class _ContrastingRunner(DryRunner):
    """Makes the writer assert on an object that the mutant changes, even if the original leaves it alone."""

    def __init__(self, executor: DifferentialExecutor, project: ProjectDescription) -> None:
        super().__init__(executor.isolator, project)
        self.executor = executor

    def observe(self, script: Script, call: WrittenCall) -> list[Observation]:
        with self.executor.mutated():
            theirs = self.run(script, call, 0)
        return [replace(run, before=theirs.after) for run in super().observe(script, call)]


def _trace_of(outcome: Outcome) -> Hashable:
    return tuple(map(tuple, outcome.calls[:FIRST_CALLS]))


class _KillSearch(Explorer):
    executor: DifferentialExecutor

    def __init__(self, request: KillRequest, executor: DifferentialExecutor) -> None:
        corpus = _EndlessCorpus(request["plan"], executor)
        super().__init__(executor, corpus, request["seed"], request["stallLimit"])
        project = request["project"]
        runners = DryRunner(executor.isolator, project), _ContrastingRunner(executor, project)
        self.writers = [Writer(executor, each) for each in runners]
        self.reaching: list[CorpusEntry] = []
        self.diverging: list[CorpusEntry] = []
        """Inputs on which the mutant takes another way, yet comes to the same end."""
        self.differences = 0
        self.test: WrittenTest | None = None

    def _compare(self, value: Node, ours: Outcome) -> tuple[bool, Outcome]:
        """Call it straight after running the original. A crash of the original is nothing to pin."""
        if not self.executor.reached or ours.ending not in ("returned", "raised"):
            return False, ours
        expected = self.executor.behaviour(ours)
        with self.executor.mutated():
            theirs = self.executor.run(value)
        return theirs.ending != "invalid" and self.executor.behaviour(theirs) != expected, theirs

    def _differs(self, value: Node) -> bool:
        return self._compare(value, self.executor.run(value))[0]

    def _kills(self, test: WrittenTest) -> bool:
        with self.executor.mutated():
            if self.executor.passes(test):
                return False
        return self.executor.passes(test)

    def _write(self, found: Node) -> WrittenTest | None:
        for value in (shrink(found, self._differs), found):
            for writer in self.writers:
                if (test := writer.write(value)) and self._kills(test):
                    return test
        return None

    def _try(self, value: Node) -> Outcome | None:
        ours = super()._try(value)
        if ours is None or not self.executor.reached:
            return ours
        differs, theirs = self._compare(value, ours)
        pool = self.diverging if differs or _trace_of(ours) != _trace_of(theirs) else self.reaching
        pool[:] = [*pool[-_POOL:], CorpusEntry(value, self.rng.profile, ours)]
        self.differences += differs
        if differs and (self.differences <= _TESTS_AT_ONCE or self.differences % _THEN_ONE_IN == 0):
            self.test = self._write(value)
        return ours

    def _parent(self) -> CorpusEntry | None:
        for pool in (self.diverging, self.reaching):
            if pool and self.rng.chance(_FROM_POOL_CHANCE):
                return self.rng.pick(pool)
        return super()._parent()


def find_killing_test(request: KillRequest, emit: Emit[KillEvent]) -> KillReply:
    try:
        with open_session(request, partial(DifferentialExecutor, request)) as executor:
            search = _KillSearch(request, executor)
            end, next_report = monotonic() + request["seconds"], 0.0
            for _ in search.explore():
                now = monotonic()
                if search.test or now > end:
                    break
                if now > next_report:
                    next_report = now + _REPORT_SECONDS
                    emit({"inputs": len(search._tried)})
    except (CannotImport, Unreachable) as refusal:
        return {"problem": str(refusal), "test": None, "inputs": 0, "furthest": "nowhere"}
    was_reached = search.reaching or search.diverging
    return {
        "problem": None,
        "test": search.test,
        "inputs": len(search._tried),
        "furthest": "differed" if search.differences else "reached" if was_reached else "nowhere",
    }
