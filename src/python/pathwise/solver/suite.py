"""Chooses which finds become tests, and keeps the host's copy of them up to date."""

import ast
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict

from pathwise.deadline import Stopped
from pathwise.messages import Emit, Json
from pathwise.solver.search.execution import Executor, Outcome
from pathwise.solver.search.ledger import Aim, Find, Ledger
from pathwise.solver.search.shrink import shrink
from pathwise.solver.shapes.base import Node, Value, slots
from pathwise.solver.shapes.doubles import OutOfAnswers
from pathwise.solver.shapes.world import Patch
from pathwise.solver.stage import OutOfBounds
from pathwise.solver.target import ARGUMENTS, SETTING, Target
from pathwise.solver.writing.author import Author, Draft
from pathwise.solver.writing.rehearsal import Refused
from pathwise.solver.writing.script import Script

_MAX_POSSIBLE_BUGS = 3


def _literal_arguments(value: Node) -> dict[str, str]:
    """Those that are plain data, from which a later search can start."""
    arguments = value.parts[ARGUMENTS]
    found = {}
    for parameter, part in zip(arguments.shape.parameters, arguments.parts, strict=True):
        with suppress(Exception):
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
        self,
        plan: Json,
        target: Target,
        executor: Executor,
        ledger: Ledger,
        author: Author,
        emit: Emit,
        is_late: Callable[[], bool],
    ) -> None:
        self.plan = plan
        self.target = target
        self.executor = executor
        self.ledger = ledger
        self.author = author
        self.emit = emit
        self.is_late = is_late
        """Whether the budget is spent, so that inputs get only a brief shrinking."""
        self.written: dict[Aim, Find] = {}
        """The shrunk input of each test, by what it was kept for."""
        self.unwritable = 0
        self.refusal: str | None = None
        """Why the last input that only its rehearsal refused has no test."""
        self._bodies: dict[Aim, list[str]] = {}
        self._drafts: dict[tuple[Find, frozenset[Aim]], tuple[Find, Draft] | None] = {}
        self._refused: set[Find] = set()

    def _shrunk(self, find: Find, needed: frozenset[Aim]) -> Find:
        goals = [name for kind, name in needed if kind == "goal"]
        endings = {find.outcome.ending, "returned"}

        def still_works(value: Node) -> bool:
            outcome = self.executor.run(self.target, value)
            return outcome.ending in endings and needed <= self.ledger.aims_of(outcome, goals)

        value = shrink(find.value, still_works, 25 if self.is_late() else 250)
        outcome = self.executor.run(self.target, value)
        return Find(
            value, find.theme, outcome, self.ledger.aims_of(outcome, list(range(len(self.ledger.goals))))
        )

    def _possible_bug(self, outcome: Outcome) -> str | None:
        if not outcome.is_suspect or not outcome.error:
            return None
        (kind, line, message), stage = outcome.error, outcome.stage
        if outcome.failed_assert:
            return f"this input fails an assert, at line {line}"
        # It is we who chose what the scratch folder holds in place of the code's own files.
        if issubclass(kind, OSError) and not all(map(stage.is_given, stage.touched)):
            return None
        # A name that the import left as None, for want of a package or a variable, has a value at home.
        if type(message) is str and "NoneType" in message:
            words = re.findall(r"\w+", "".join(self.executor.project.text.split("\n")[line - 1 : line]))
            if any(pin.source == "None" and pin.name in words for pin in self.executor.isolator.pins.all):
                return None
        return f"{kind.__name__} at line {line}, which the code does not raise on purpose"

    def _is_fair(self, find: Find) -> bool:
        """A crash says nothing of the code if the input was of a kind that it never promised to take."""
        assert find.outcome.error
        if not self._possible_bug(find.outcome):
            return False
        if any(type(slot.value) is Node and slot.value.shape.oddness for slot in slots(find.value)):
            return False
        is_guessed = (
            not self.target.annotated
            or self.target.access not in ("function", "constructor")
            or any(map(_fills_empty_global, find.value.parts[SETTING].parts))
        )
        return not (is_guessed and issubclass(find.outcome.error[0], TypeError | AttributeError))

    def _purpose(self, aim: Aim) -> str | None:
        kind, name = aim
        if kind == "edge":
            condition = self.plan["edges"][name]["condition"]
            return (
                f"Covers the branch: {condition}" if condition else "Covers lines that no path's test reaches"
            )
        if kind == "branch":
            line, _, outcome = self.ledger.table.names[name].split(":")
            way = {
                "true": "is true",
                "false": "is false",
                "case-true": "matches",
                "case-false": "does not match",
            }.get(outcome, "handles an exception")
            return f"Covers the branch where line {line} {way}"
        return f"Covers the function at line {name}" if kind == "function" else None

    def _draft(self, find: Find, needed: frozenset[Aim]) -> tuple[Find, Draft] | None:
        for candidate in (self._shrunk(find, needed), find):
            with suppress(Exception, SystemExit, Stopped, OutOfBounds, OutOfAnswers):
                try:
                    if needed <= candidate.aims and (draft := self.author.write(candidate.value)):
                        return candidate, draft
                except Refused as refusal:
                    self.refusal = str(refusal)
        return None

    def _add(self, aim: Aim, find: Find, needed: frozenset[Aim]) -> None:
        if find in self._refused:
            return
        if (find, needed) not in self._drafts:
            self._drafts[find, needed] = self._draft(find, needed)
        if not (drafted := self._drafts[find, needed]):
            self._refuse(find)
            return
        candidate, draft = drafted
        self.written[aim] = candidate
        if draft.body in self._bodies.values():
            return
        self._bodies[aim] = draft.body
        test = {
            "key": str(aim),
            "goal": aim[1] if aim[0] == "goal" else None,
            "covers": sorted(each for each in candidate.aims if each[0] != "goal"),
            "arguments": _literal_arguments(candidate.value),
            "purpose": self._purpose(aim),
            "possibleBug": self._possible_bug(candidate.outcome),
        }
        self.emit({"type": "found", "test": test | asdict(draft)})

    def _refuse(self, find: Find) -> None:
        self._refused.add(find)
        self.unwritable += 1
        self.ledger.disown(find, reopen=self.unwritable < 30)

    def _covered(self) -> frozenset[Aim]:
        return self.ledger.settled.union(*(find.aims for find in self.written.values()))

    def add_paths(self) -> None:
        """One test for each goal that has been reached."""
        for aim, find in list(self.ledger.witnesses.items()):
            if aim[0] == "goal" and aim not in self.written:
                self._add(aim, find, frozenset([aim]))

    def add_the_rest(self) -> None:
        """Tests for the branches that the paths' tests leave out, then for possible bugs."""
        for aim in [aim for aim in self.written if aim[0] != "goal"]:
            del self.written[aim]
            if self._bodies.pop(aim, None):
                self.emit({"type": "dropped", "key": str(aim)})
        witnesses = self.ledger.witnesses
        wanted = sorted(
            (aim for aim in witnesses if aim[0] not in ("goal", "bug")),
            key=lambda aim: (
                witnesses[aim].rank[0],
                aim[0] != "target",
                aim[0] != "edge" or not self.plan["edges"][aim[1]]["condition"],
                -aim[1],
            ),
        )
        for aim in wanted:
            covered = self._covered()
            if aim not in covered and aim in witnesses:
                self._add(
                    aim,
                    witnesses[aim],
                    frozenset(each for each in witnesses[aim].aims - covered if each[0] != "goal"),
                )
        shown = self._covered()
        bugs = [
            aim
            for aim, find in witnesses.items()
            if aim[0] == "bug" and aim not in shown and self._is_fair(find)
        ]
        room = max(0, _MAX_POSSIBLE_BUGS - sum(kind == "bug" for kind, _ in shown))
        for aim in sorted(bugs)[:room]:
            if aim in witnesses:
                self._add(aim, witnesses[aim], frozenset([aim]))
