"""Searches for a crash on a valid input, a failing `assert`, a broken postcondition, and an endless loop."""

import os
from collections import defaultdict
from collections.abc import Hashable
from contextlib import suppress

from pathwise.bugs.doctests import wrong_examples
from pathwise.bugs.endless import STEPS_TO_CONFIRM, place_of, smallest_endless
from pathwise.bugs.promise_test import promise_test
from pathwise.bugs.reports import findings, limited, reporting, shown_by
from pathwise.messages import Emit
from pathwise.protocol import Counterexample, FindBugsEvent, FindBugsRequest, Findings, WrittenTest
from pathwise.solver.blaming.blame import Blame
from pathwise.solver.errors import RECOVERABLE
from pathwise.solver.focal import Brief
from pathwise.solver.search.behaviour import Seen
from pathwise.solver.search.corpus import Corpus
from pathwise.solver.search.execution import Executor, Outcome
from pathwise.solver.search.explorer import Explorer
from pathwise.solver.search.shrink import USUAL_TRIES, shrink
from pathwise.solver.session import open_session
from pathwise.solver.shapes.base import Node, cost, is_made_up
from pathwise.solver.writing.dry_run import DryRunner, NotIsolated
from pathwise.solver.writing.script import Unnameable
from pathwise.solver.writing.trial import passes
from pathwise.solver.writing.writer import Writer, assemble
from pathwise.stepping.values import show, show_error

_MAX_FINDINGS = 5
_KEPT_PER_SYMPTOM = 12
_TRIES_PER_SYMPTOM = 2
_SHRINKS = 600
_SHARE_OF_TIME = 0.7

Suspect = tuple[Node, Outcome]


def _symptom(outcome: Outcome) -> Hashable:
    """Inputs with the same one show the same bug."""
    if outcome.broken:
        return outcome.broken.condition
    if outcome.is_suspect and outcome.error:
        return outcome.error[0], *[(code.co_filename, line) for code, line in outcome.frames[-1:]]
    return "endless" if outcome.ending == "endless" and outcome.calls else None


def _ending_in_words(seen: Seen) -> str:
    return show_error(seen.error) if seen.error else show(seen.result)


class _BugSearch(Explorer):
    def __init__(self, executor: Executor, request: FindBugsRequest) -> None:
        super().__init__(executor, Corpus(request["plan"], executor), request)
        self.is_strict = True
        self.blame = Blame(executor, self.corpus)
        self.writer = Writer(executor, DryRunner(executor.isolator, request["project"]))
        self.suspects: dict[Hashable, list[Suspect]] = defaultdict(list)
        """They are judged at the end, when it is known which guessed types the function can work with."""
        self.spared: list[Suspect] = []
        """The smallest input for each crash that seems to be the caller's fault."""
        self.made_up = 0
        self.notes: list[str] = []

    def attempt(self, value: Node) -> Outcome | None:
        outcome = super().attempt(value)
        if outcome and outcome.ending != "invalid":
            if is_made_up(value):
                self.made_up += outcome.ending != "endless"
            elif symptom := _symptom(outcome):
                kept = self.suspects[symptom]
                kept.append((value, outcome))
                del kept[_KEPT_PER_SYMPTOM // 2 : -_KEPT_PER_SYMPTOM // 2]
        return outcome

    def _is_bug(self, value: Node, outcome: Outcome) -> bool:
        if outcome.ending == "endless":
            return self.blame.is_fair(value) and self.blame.is_plain(value, outcome)
        if outcome.broken:
            error = outcome.broken.error
            return self.blame.is_fair(value) and not (error and self.blame.is_of_a_guess(value, type(error)))
        return self.blame.is_the_codes(value, outcome)

    def _smallest(self, value: Node, outcome: Outcome) -> Suspect | None:
        def run(candidate: Node, steps: int | None = None) -> Outcome | None:
            after = self.executor.run(candidate, steps)
            return after if _symptom(after) == _symptom(outcome) and self._is_bug(candidate, after) else None

        if outcome.ending == "endless":
            return smallest_endless(value, outcome, run)
        value = shrink(value, lambda candidate: run(candidate) is not None, _SHRINKS)
        self.executor.look = _ending_in_words
        final = self.executor.run_with_needs(value)
        self.executor.look = None
        return (value, final) if _symptom(final) == _symptom(outcome) else None

    def _call_test(
        self, value: Node, outcome: Outcome, behaviour: str, may_refuse: bool
    ) -> WrittenTest | None:
        script, lines = self.writer.bare_call(value, outcome)
        if may_refuse:
            refusal = f"with {script.name_of(suppress)}(ValueError):  # To refuse the input is a mend too."
            lines = [refusal, *(f"    {line}" for line in lines)]
        return assemble(script, lines, behaviour)

    def _where(self, path: str, line: int) -> str:
        return (
            f"line {line}"
            if path == self.executor.project.source
            else f"line {line} of {os.path.basename(path)}"
        )

    def _endless(self, value: Node, outcome: Outcome) -> Counterexample:
        path, line = place_of(outcome) or ("", 0)
        is_deep, outcome = outcome.cut_by == "depth", self.executor.run_with_needs(value)
        test = self._call_test(value, outcome, "ends", may_refuse=True)
        got = (
            "RecursionError"
            if is_deep
            else "still running"
            if outcome.cut_by == "clock"
            else f"still running after {STEPS_TO_CONFIRM:,} turns"
        )
        return shown_by(self.writer, value, outcome) | {
            "kind": "endless",
            "expected": "an end",
            "got": got,
            "line": line if path == self.executor.project.source else None,
            "message": f"The {'recursion' if is_deep else 'loop'} at {self._where(path, line)} does not end.",
            "test": test if is_deep else limited(test),
        }

    def _report(self, value: Node, outcome: Outcome) -> Counterexample | None:
        if outcome.ending == "endless":
            return self._endless(value, outcome)
        found: Counterexample = shown_by(self.writer, value, outcome)
        if outcome.broken:
            promise, error = outcome.broken
            test = promise_test(self.executor, value, outcome, promise)
            how = f"raises {show_error(error)}" if error else "is false"
            return {
                **found,
                "kind": "postcondition",
                "expected": promise.text,
                "got": outcome.seen,
                "line": promise.line,
                "message": f"The postcondition `{promise.text}` {how}.",
                "test": test if test and not passes(self.executor, test) else None,
            }
        assert outcome.error
        kind, line, _ = outcome.error
        # It must fail without probes too, and as if on another machine.
        if any(not run.error for run in self.writer.rehearse(value, outcome)[1]):
            return None
        where = self._where(outcome.frames[-1][0].co_filename, outcome.frames[-1][1])
        behaviour = "keeps_its_assert" if outcome.failed_assert else "does_not_crash"
        return {
            **found,
            "kind": "assert" if outcome.failed_assert else "crash",
            "expected": "no exception",
            "got": outcome.seen,
            "line": line or None,
            "message": f"The assert at {where} fails."
            if outcome.failed_assert
            else f"It crashes with {kind.__name__} at {where}.",
            "test": self._call_test(value, outcome, behaviour, may_refuse=not issubclass(kind, ValueError)),
        }

    def _without_misuse(self, suspects: list[Suspect]) -> list[Suspect]:
        """What seems to be misuse may have no part in the crash, and then it goes as the input shrinks."""
        if not (slips := [each for each in suspects if self.blame.is_a_slip(*each)]):
            return []
        smallest = min(slips, key=lambda each: cost(each[0]))

        def is_alike(candidate: Node) -> bool:
            nonlocal smallest
            after = self.executor.run(candidate)
            if _symptom(after) == _symptom(smallest[1]) and self.blame.is_a_slip(candidate, after):
                smallest = candidate, after
            return smallest[1] is after

        shrink(smallest[0], is_alike, USUAL_TRIES)
        if self._is_bug(*smallest):
            return [smallest]
        self.spared.append(smallest)
        return []

    def _confirmed(self, suspects: list[Suspect]) -> Counterexample | None:
        bugs = sorted((each for each in suspects if self._is_bug(*each)), key=lambda each: cost(each[0]))
        bugs = bugs or self._without_misuse(suspects)
        if bugs and bugs[0][1].failed_assert and self.blame.checks_arguments(bugs[0][1], even_values=True):
            self.notes.append(
                f"The assert at line {bugs[0][1].frames[-1][1]} says which arguments are valid, so to fail it is no bug."
            )
            return None
        for suspect in bugs[:_TRIES_PER_SYMPTOM]:
            try:
                if (smallest := self._smallest(*suspect)) and (found := self._report(*smallest)):
                    return found
            except NotIsolated:
                pass
            except RECOVERABLE as error:
                self.executor.note_error(error)
        return None

    def _note_misuse(self, value: Node, outcome: Outcome) -> None:
        """The rules of misuse are only likely, so the user gets to see what they have spared."""
        assert outcome.error
        code, line = outcome.frames[-1]
        with suppress(Unnameable):
            script, lines = self.writer.bare_call(value, outcome)
            self.notes.append(
                f"`{'; '.join([*script.lines, *lines])}` raises {outcome.error[0].__name__} at "
                f"{self._where(code.co_filename, line)}, but seems to be a call that it is not meant for. "
                "If it is valid, say so with an assumption."
            )

    def counterexamples(self) -> list[Counterexample]:
        """Of crashes with the same exception only the smallest is kept, since most have one cause."""
        smallest: dict[object, Counterexample] = {}
        for symptom, suspects in list(self.suspects.items()):
            error = suspects[0][1].error
            key = error[0] if error and not suspects[0][1].failed_assert else symptom
            if (key in smallest or len(smallest) < _MAX_FINDINGS) and (one := self._confirmed(suspects)):
                smallest[key] = min(
                    smallest.get(key, one), one, key=lambda each: len("".join([*each["setUp"], each["call"]]))
                )
        found = list(smallest.values())
        if self.spared and not found:
            self._note_misuse(*min(self.spared, key=lambda each: cost(each[0])))
        if self.cut * 2 > self.valid and not found:
            self.notes.append("Most inputs ran too long to be judged, but were not shown to be endless.")
        return found


def find_bugs(request: FindBugsRequest, emit: Emit[FindBugsEvent]) -> Findings:
    def search() -> Findings:
        with open_session(request, lambda inputs: emit({"inputs": inputs}), Brief("bugs")) as executor:
            hunt, found = _BugSearch(executor, request), wrong_examples(executor)
            if not executor.focal.gives_its_result and executor.terms.promises:
                executor.terms.promises = []
                hunt.notes.append(
                    "No caller gets this nested function's result, so its postconditions are not checked."
                )
            hunt.try_seeds(request["plan"]["seeds"])
            for _ in hunt.explore(_SHARE_OF_TIME):
                pass
            found += hunt.counterexamples()
            why_none = "It can only be called with made-up collaborators, so what goes wrong would say nothing of it."
            judged = hunt.valid - hunt.made_up - hunt.cut
            return findings(
                hunt,
                sorted(found, key=lambda each: each["line"] or 0),
                judged,
                hunt.notes,
                why_none if hunt.made_up else None,
            )

    return reporting(search)
