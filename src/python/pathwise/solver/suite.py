"""Chooses which inputs become tests, and keeps the host's copy of them up to date."""

import ast
from contextlib import suppress
from functools import cache

from pathwise.messages import Emit
from pathwise.protocol import Extra, FoundTest, SearchPlan, SolveEvent, WrittenTest
from pathwise.solver.blaming.blame import Blame
from pathwise.solver.focal import ARGUMENTS
from pathwise.solver.search.corpus import Corpus, CorpusEntry, Objective
from pathwise.solver.search.execution import Outcome
from pathwise.solver.search.shrink import USUAL_TRIES, shrink, spread
from pathwise.solver.shapes.base import Node, TooDeep
from pathwise.solver.shapes.rng import SizeProfile
from pathwise.solver.writing.script import Script, Unnameable
from pathwise.solver.writing.writer import Writer

_MAX_POSSIBLE_BUGS = 3
_TRIES_WHEN_LATE = 25
_GRACE = 1.1
_MAX_RETRIED = 30
"""After this many inputs have made no test, the search stops looking for others in their place."""
_BRANCH_WORDS = {
    "true": "is true",
    "false": "is false",
    "case-true": "matches",
    "case-false": "does not match",
}


def literal_arguments(value: Node) -> dict[str, str]:
    """The arguments that are plain data, from which a later search can start."""
    arguments = value.parts[ARGUMENTS]
    found = {}
    for parameter, part in zip(arguments.shape.parameters, arguments.parts, strict=True):
        with suppress(Unnameable, TooDeep, ValueError, SyntaxError):
            text = Script("builtins").write(part)
            ast.literal_eval(text)
            found[parameter.name] = text
    return found


class Suite:
    def __init__(
        self, plan: SearchPlan, corpus: Corpus, writer: Writer, emit: Emit[SolveEvent], is_brief: bool
    ) -> None:
        self.plan = plan
        self.executor = writer.executor
        self.corpus = corpus
        self.writer = writer
        self.emit = emit
        self.is_brief = is_brief
        """Only the function's own paths and branches get tests."""
        self.blame = Blame(self.executor, corpus)
        self.written: dict[Objective, CorpusEntry] = {}
        """The shrunk input of each test, by what it was kept for."""
        self.tests: dict[Objective, WrittenTest] = {}
        """Where two have the same test, only the first is here."""
        self.refused: set[CorpusEntry] = set()
        """The inputs that made no test."""
        self._write_once = cache(self._write)

    def entry_for(self, value: Node, profile: SizeProfile) -> CorpusEntry:
        outcome = self.executor.run(value)
        return CorpusEntry(value, profile, outcome, self.corpus.objectives_of(outcome))

    def meets(self, outcome: Outcome, needed: frozenset[Objective]) -> bool:
        return needed <= self.corpus.objectives_of(outcome, [name for kind, name in needed if kind == "goal"])

    def tries(self) -> int:
        """Once the time is up, inputs get only a brief shrinking."""
        return _TRIES_WHEN_LATE if self.executor.effort.is_late(_GRACE) else USUAL_TRIES

    def _shrunk(self, entry: CorpusEntry, needed: frozenset[Objective]) -> CorpusEntry:
        endings = {entry.outcome.ending, "returned"}
        is_bug = self.blame.is_the_codes(entry.value, entry.outcome)

        def still_works(value: Node) -> bool:
            outcome = self.executor.run(value)
            if outcome.ending not in endings or not self.meets(outcome, needed):
                return False
            return not (is_bug and outcome.is_suspect) or self.blame.is_the_codes(value, outcome)

        return self.entry_for(
            spread(shrink(entry.value, still_works, self.tries()), still_works), entry.profile
        )

    def _possible_bug(self, entry: CorpusEntry) -> str | None:
        if not (entry.outcome.error and self.blame.is_the_codes(entry.value, entry.outcome)):
            return None
        kind, line, _ = entry.outcome.error
        if entry.outcome.failed_assert:
            return f"this input fails an assert, at line {line}"
        return f"{kind.__name__} at line {line}, which the code does not raise on purpose"

    def _purpose(self, objective: Objective, outcome: Outcome) -> str | None:
        kind, name = objective
        if kind == "edge":
            condition = self.plan["edges"][name]["condition"]
            covers = "With mocks, covers" if outcome.is_mocked else "Covers"
            return (
                f"{covers} the branch: {condition}"
                if condition
                else f"{covers} lines that no path's test reaches"
            )
        if kind == "branch":
            line, _, taken = self.corpus.table.names[name].split(":")
            way = _BRANCH_WORDS.get(taken, "handles an exception")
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
        self.put(objective, *shrunk)

    def _drop(self, objective: Objective) -> None:
        if self.tests.pop(objective, None):
            self.emit({"type": "dropped", "key": str(objective)})

    def put(
        self, objective: Objective, entry: CorpusEntry, written: WrittenTest, extra: Extra | None = None
    ) -> None:
        """Gives the objective this test, in place of any that it had."""
        self.written[objective] = entry
        same = next((key for key, test in self.tests.items() if test["body"] == written["body"]), None)
        if same:
            if same != objective:
                self._drop(objective)
            return
        self.tests[objective] = written
        test: FoundTest = {
            **written,
            "key": str(objective),
            "goal": objective[1] if objective[0] == "goal" else None,
            "covers": sorted(each for each in entry.objectives if each[0] != "goal"),
            "arguments": literal_arguments(entry.value),
            "purpose": self._purpose(objective, entry.outcome),
            "possibleBug": self._possible_bug(entry),
            "extra": extra,
        }
        self.emit({"type": "found", "test": test})

    def needs_of(self, objective: Objective) -> frozenset[Objective]:
        """What another input would have to achieve to take the place of this test's."""
        if objective[0] == "goal":
            return frozenset([objective])
        others = self.corpus.settled.union(
            *(each.objectives for key, each in self.written.items() if key != objective)
        )
        return frozenset(
            each for each in self.written[objective].objectives - others if each[0] != "goal"
        ) | {objective}

    def _covered(self) -> frozenset[Objective]:
        return self.corpus.settled.union(*(entry.objectives for entry in self.written.values()))

    def add_paths(self) -> None:
        """One test for each goal that has been reached."""
        for objective, entry in list(self.corpus.best.items()):
            if objective[0] == "goal" and objective not in self.written:
                self._add(objective, entry, frozenset([objective]))

    def add_the_rest(self) -> None:
        """Tests for the branches that the paths' tests leave out, then for possible bugs, in place of earlier ones."""
        for objective in [objective for objective in self.written if objective[0] != "goal"]:
            del self.written[objective]
            self._drop(objective)
        self.add_missing()

    def drop_spare_crashes(self) -> None:
        """A test that pins a crash is kept only while no other covers its branches."""
        for objective, entry in list(self.written.items()):
            if objective[0] not in ("goal", "bug") and entry.outcome.ending == "crashed":
                others = (each.objectives for key, each in self.written.items() if key != objective)
                left = entry.objectives.difference(*others)
                if all(kind in ("goal", "bug") for kind, _ in left) and not self._possible_bug(entry):
                    del self.written[objective]
                    self._drop(objective)

    def add_missing(self) -> None:
        best = self.corpus.best
        kinds = ("target", "edge") if self.is_brief else ("target", "edge", "branch", "function")
        wanted = sorted(
            (objective for objective in best if objective[0] in kinds),
            key=lambda objective: (
                best[objective].rank[:2],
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
        bugs = [each for each in crashes if not self.is_brief and self._possible_bug(best[each])]
        room = max(
            0, _MAX_POSSIBLE_BUGS - sum(bool(self._possible_bug(each)) for each in self.written.values())
        )
        for objective in sorted(bugs)[:room]:
            if objective in best:
                self._add(objective, best[objective], frozenset([objective]))
