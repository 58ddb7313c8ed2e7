"""Chooses which inputs become tests, and keeps the host's copy of them up to date."""

import ast
import re
from contextlib import suppress
from functools import cache
from time import monotonic

from pathwise.messages import Emit
from pathwise.protocol import FoundTest, SearchPlan, SolveEvent
from pathwise.solver.environment import Patch
from pathwise.solver.focal import ARGUMENTS, ENVIRONMENT
from pathwise.solver.search.corpus import Corpus, CorpusEntry, Objective
from pathwise.solver.search.execution import Outcome
from pathwise.solver.search.shrink import USUAL_TRIES, shrink
from pathwise.solver.shapes.base import Node, Value, slots
from pathwise.solver.writing.script import Script, Unnameable
from pathwise.solver.writing.writer import Writer, WrittenTest

_MAX_POSSIBLE_BUGS = 3
_TRIES_WHEN_LATE = 25
_MAX_RETRIED = 30
"""After this many inputs have made no test, the search stops looking for others in their place."""
_BRANCH_WORDS = {
    "true": "is true",
    "false": "is false",
    "case-true": "matches",
    "case-false": "does not match",
}


def _literal_arguments(value: Node) -> dict[str, str]:
    """The arguments that are plain data, from which a later search can start."""
    arguments = value.parts[ARGUMENTS]
    found = {}
    for parameter, part in zip(arguments.shape.parameters, arguments.parts, strict=True):
        with suppress(Unnameable, ValueError, SyntaxError):
            text = Script("builtins").write(part)
            ast.literal_eval(text)
            found[parameter.name] = text
    return found


def _fills_empty_global(part: Value) -> bool:
    """A global that starts as None, such as a connection made on first use, shows nothing of its type."""
    if type(part) is not Node or not isinstance(patch := part.shape, Patch) or not patch.is_state:
        return False
    return getattr(patch.owner, patch.name) is None and part.parts[0] is not None


class Suite:
    def __init__(
        self, plan: SearchPlan, corpus: Corpus, writer: Writer, emit: Emit[SolveEvent], late: float
    ) -> None:
        self.plan = plan
        self.executor = writer.executor
        self.corpus = corpus
        self.writer = writer
        self.emit = emit
        self.late = late
        """From this time on the budget is spent, and inputs get only a brief shrinking."""
        self.written: dict[Objective, CorpusEntry] = {}
        """The shrunk input of each test, by what it was kept for."""
        self.refused: set[CorpusEntry] = set()
        """The inputs that made no test."""
        self._bodies: dict[Objective, list[str]] = {}
        self._write_once = cache(self._write)

    def _shrunk(self, entry: CorpusEntry, needed: frozenset[Objective]) -> CorpusEntry:
        goals = [name for kind, name in needed if kind == "goal"]
        endings = {entry.outcome.ending, "returned"}

        def still_works(value: Node) -> bool:
            outcome = self.executor.run(value)
            return outcome.ending in endings and needed <= self.corpus.objectives_of(outcome, goals)

        value = shrink(entry.value, still_works, _TRIES_WHEN_LATE if monotonic() > self.late else USUAL_TRIES)
        outcome = self.executor.run(value)
        return CorpusEntry(value, entry.profile, outcome, self.corpus.objectives_of(outcome))

    def _possible_bug(self, outcome: Outcome) -> str | None:
        if not outcome.is_suspect or not outcome.error:
            return None
        (kind, line, message), guard = outcome.error, outcome.guard
        if outcome.failed_assert:
            return f"this input fails an assert, at line {line}"
        # The solver chose what the scratch folder holds, so a file that is missing there is no fault of the code.
        if issubclass(kind, OSError) and not all(map(guard.is_given, guard.touched)):
            return None
        # A name that the import left as None, for want of a package or a variable, has a value at home.
        if type(message) is str and "NoneType" in message:
            words = re.findall(r"\w+", "".join(self.executor.project.text.split("\n")[line - 1 : line]))
            overrides = self.executor.isolator.overrides.all
            if any(each.source == "None" and each.name in words for each in overrides):
                return None
        return f"{kind.__name__} at line {line}, which the code does not raise on purpose"

    def _is_reportable(self, entry: CorpusEntry) -> bool:
        """A crash says nothing of the code if the input was of a kind that it never promised to take."""
        assert entry.outcome.error
        if not self._possible_bug(entry.outcome):
            return False
        if any(type(slot.value) is Node and slot.value.shape.penalty for slot in slots(entry.value)):
            return False
        is_guessed = (
            not self.executor.focal.annotated
            or self.executor.focal.access not in ("function", "constructor")
            or any(map(_fills_empty_global, entry.value.parts[ENVIRONMENT].parts))
        )
        return not (is_guessed and issubclass(entry.outcome.error[0], TypeError | AttributeError))

    def _purpose(self, objective: Objective) -> str | None:
        kind, name = objective
        if kind == "edge":
            condition = self.plan["edges"][name]["condition"]
            return (
                f"Covers the branch: {condition}" if condition else "Covers lines that no path's test reaches"
            )
        if kind == "branch":
            line, _, outcome = self.corpus.table.names[name].split(":")
            way = _BRANCH_WORDS.get(outcome, "handles an exception")
            return f"Covers the branch where line {line} {way}"
        return f"Covers the function at line {name}" if kind == "function" else None

    def _write(
        self, entry: CorpusEntry, needed: frozenset[Objective]
    ) -> tuple[CorpusEntry, WrittenTest] | None:
        for candidate in (self._shrunk(entry, needed), entry):
            if needed <= candidate.objectives and (written := self.writer.write(candidate.value)):
                return candidate, written
        return None

    def _add(self, objective: Objective, entry: CorpusEntry, needed: frozenset[Objective]) -> None:
        if entry in self.refused:
            return
        if not (shrunk := self._write_once(entry, needed)):
            self.refused.add(entry)
            self.corpus.discard(entry, reopen=len(self.refused) < _MAX_RETRIED)
            return
        candidate, written = shrunk
        self.written[objective] = candidate
        if written["body"] in self._bodies.values():
            return
        self._bodies[objective] = written["body"]
        test: FoundTest = {
            **written,
            "key": str(objective),
            "goal": objective[1] if objective[0] == "goal" else None,
            "covers": sorted(each for each in candidate.objectives if each[0] != "goal"),
            "arguments": _literal_arguments(candidate.value),
            "purpose": self._purpose(objective),
            "possibleBug": self._possible_bug(candidate.outcome),
        }
        self.emit({"type": "found", "test": test})

    def _covered(self) -> frozenset[Objective]:
        return self.corpus.settled.union(*(entry.objectives for entry in self.written.values()))

    def add_paths(self) -> None:
        """One test for each goal that has been reached."""
        for objective, entry in list(self.corpus.best.items()):
            if objective[0] == "goal" and objective not in self.written:
                self._add(objective, entry, frozenset([objective]))

    def add_the_rest(self) -> None:
        """Tests for the branches that the paths' tests leave out, then for possible bugs."""
        for objective in [objective for objective in self.written if objective[0] != "goal"]:
            del self.written[objective]
            if self._bodies.pop(objective, None):
                self.emit({"type": "dropped", "key": str(objective)})
        best = self.corpus.best
        wanted = sorted(
            (objective for objective in best if objective[0] not in ("goal", "bug")),
            key=lambda objective: (
                best[objective].rank[0],
                objective[0] != "target",
                objective[0] != "edge" or not self.plan["edges"][objective[1]]["condition"],
                -objective[1],
            ),
        )
        for objective in wanted:
            covered = self._covered()
            if objective not in covered and objective in best:
                needed = frozenset(each for each in best[objective].objectives - covered if each[0] != "goal")
                self._add(objective, best[objective], needed)
        shown = self._covered()
        crashes = [each for each in best if each[0] == "bug" and each not in shown]
        bugs = [each for each in crashes if self._is_reportable(best[each])]
        room = max(0, _MAX_POSSIBLE_BUGS - sum(kind == "bug" for kind, _ in shown))
        for objective in sorted(bugs)[:room]:
            if objective in best:
                self._add(objective, best[objective], frozenset([objective]))
