"""Runs a mutant in the function's place, by lending the function the mutant's code."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from types import CodeType, FunctionType
from typing import Literal

from pathwise import fuel
from pathwise.protocol import GuideMutant, WrittenTest
from pathwise.solver.effort import Work
from pathwise.solver.infer.sources import definition_of, plain_function
from pathwise.solver.search.behaviour import Behaviour, are_alike, steady_part
from pathwise.solver.search.corpus import Corpus, CorpusEntry
from pathwise.solver.search.execution import Executor
from pathwise.solver.telling.blandness import blandness
from pathwise.solver.writing.trial import failing_line
from pathwise.variants import compile_alone, compile_lines

_SPARE_STEPS, _STEPS_PER_WORK = 200, 5

Difference = Literal["none", "plain", "subtle", "calls"]
"""A test is sure to notice a plain one, as of an exception. A subtle one may lie where it asserts nothing.

The last is only in how doubles are called, which a test cannot see of a lambda.
"""


@dataclass(eq=False)
class Mutant:
    number: int
    change: GuideMutant
    tried: int = 0
    """How many inputs have come to it."""
    killed_by: int = 0
    unnoticed: int = 0
    """How many tests have passed on it, although their input told it from the original."""
    counts_calls: bool = True
    """Until a test has missed such a difference."""


@dataclass(eq=False)
class Case:
    """An input on which the original returns, or raises on purpose."""

    entry: CorpusEntry
    edges: set[int]
    functions: set[int]
    differences: dict[Mutant, Difference] = field(default_factory=dict)
    steady: tuple[object, ...] = ()
    """What of its behaviour is the same on a second run, once that has been needed."""

    @property
    def behaviour(self) -> Behaviour:
        return self.entry.outcome.seen  # type: ignore[no-any-return]

    @cached_property
    def blandness(self) -> float:
        return blandness(self.entry.value)

    def reaches(self, mutant: Mutant) -> bool:
        change = mutant.change
        return change["function"] in self.functions and (
            not change["edges"] or not self.edges.isdisjoint(change["edges"])
        )


def _function_of(executor: Executor) -> FunctionType | None:
    focal = executor.focal
    function = plain_function(vars(focal.owner).get(focal.name))
    if definition_of(function) is focal.outermost:
        return function
    # A setter, or a function under a decorator that does not say what it wraps.
    names = executor.module_names
    functions = (
        each for each in gc.get_referrers(names) if type(each) is FunctionType and each.__globals__ is names
    )
    return next((each for each in functions if definition_of(each) is focal.outermost), None)


class Referee:
    def __init__(self, executor: Executor, corpus: Corpus, changes: list[GuideMutant]) -> None:
        self.executor = executor
        self.corpus = corpus
        self.function = _function_of(executor)
        can_mutate = self.function or executor.focal.is_script
        self.mutants = [Mutant(number, change) for number, change in enumerate(changes if can_mutate else ())]
        self._lines = executor.project.text.split("\n")
        self._code: dict[Mutant, CodeType | None] = {}

    @contextmanager
    def refereeing(self) -> Iterator[None]:
        with fuel.counting(lambda *_: self.executor.step()):
            yield

    def case_of(self, entry: CorpusEntry) -> Case:
        calls = {(call.function, *call): call for call in entry.outcome.calls}.values()
        focal = (call for call in calls if call.function == self.corpus.focal_line)
        edges = {edge for call in focal for edge in self.corpus.walker.walk(call).edges}
        return Case(entry, edges, {call.function for call in calls})

    def _compile(self, change: GuideMutant) -> CodeType | None:
        """Only the outermost function around the change is compiled, and with no probes."""
        definition, lines = self.executor.focal.outermost, self._lines
        own = [
            *lines[max(definition.lineno - 1, 0) : change["line"] - 1],
            change["text"],
            *lines[change["endLine"] : definition.end_lineno],
        ]
        self.executor.effort.spend(len(own) * Work.COMPILED_LINE)
        first = definition.body[0]
        if self.function:
            margin = lines[first.lineno - 1][: first.col_offset]
            code = compile_alone(own, definition.lineno, margin, self.function.__code__)
        else:
            code = compile_lines(own, self.executor.project.source)
        if code:
            fuel.meter(code)
        return code

    @contextmanager
    def _in_place(self, mutant: Mutant) -> Iterator[bool]:
        """Gives whether the mutant could be put there."""
        if mutant not in self._code:
            self._code[mutant] = self._compile(mutant.change)
        code = self._code[mutant]
        original = self._swap_in(code)
        self.executor.has_probes = not code
        try:
            yield code is not None
        finally:
            self._swap_in(original)
            self.executor.has_probes = True

    def _swap_in(self, code: CodeType | None) -> CodeType:
        """Gives the code that was there."""
        if self.function:
            old = self.function.__code__
            self.function.__code__ = code or old
        else:
            codes, path = self.executor.probes.codes, self.executor.project.source
            old = codes[path]
            codes[path] = code or old
        return old

    def _difference(self, case: Case, mutant: Mutant) -> Difference:
        ours, outcome = case.behaviour, case.entry.outcome
        with self._in_place(mutant) as is_there:
            if not is_there:
                return "none"
            theirs = self.executor.run(case.entry.value, _SPARE_STEPS + int(_STEPS_PER_WORK * outcome.work))
        if theirs.ending in ("invalid", "endless"):
            return "plain" if theirs.ending == "endless" else "subtle" if theirs.obstacle else "none"
        if bool(theirs.seen.error) != bool(ours.error):
            return "plain"
        if are_alike(ours, theirs.seen):
            return "none"
        # A counter of objects, or the time, differs on any two runs.
        case.steady = case.steady or steady_part(ours, self.executor.run(case.entry.value).seen or ours)
        if not are_alike(case.steady[:-1], theirs.seen[:-1]):
            return "subtle"
        return "none" if are_alike(case.steady[-1], theirs.seen.calls) else "calls"

    def tells(self, case: Case, mutant: Mutant) -> bool:
        """Whether the mutant does anything else than the original on this input."""
        if mutant not in case.differences:
            is_reached = case.reaches(mutant)
            case.differences[mutant] = self._difference(case, mutant) if is_reached else "none"
            mutant.tried += is_reached
            mutant.killed_by += case.differences[mutant] != "none"
        return case.differences[mutant] != "none" and (
            mutant.counts_calls or case.differences[mutant] != "calls"
        )

    def kills(self, test: WrittenTest, case: Case, mutant: Mutant) -> bool:
        """Whether the test, which is of this input, fails on the mutant."""
        if not self.tells(case, mutant) or case.differences[mutant] == "plain":
            return case.differences[mutant] == "plain"
        return self.failing_line(test, mutant) is not None

    def failing_line(self, test: WrittenTest, mutant: Mutant) -> str | None:
        with self._in_place(mutant):
            return failing_line(self.executor, test)
