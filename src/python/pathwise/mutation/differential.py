"""Runs an input on the original or on the mutant, and keeps all that a test could see of it."""

import ast
import io
from collections.abc import AsyncIterator, Awaitable, Hashable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import AsyncGeneratorType, CoroutineType, GeneratorType, SimpleNamespace
from typing import Any

from pathwise import deadline
from pathwise.mutation.splice import IS_MUTANT, REACHED, changed_statement, definition_at, splice
from pathwise.probes.statements import add_probes
from pathwise.project import Project
from pathwise.protocol import KillRequest
from pathwise.solver import audit
from pathwise.solver.hermetic.fixture_table import fixtures_applied
from pathwise.solver.search.comparisons import LogComparisons, Sites
from pathwise.solver.search.execution import Executor, Outcome
from pathwise.solver.shapes.base import Node
from pathwise.solver.side_effects import FOLDER, SideEffectGuard
from pathwise.solver.writing.dry_run import folder_contents
from pathwise.solver.writing.script import Script
from pathwise.solver.writing.snapshot import Snapshot
from pathwise.solver.writing.snapshot_builder import SnapshotBuilder
from pathwise.solver.writing.writer import WrittenTest

_OFFSETS = (0, 1, -1)
_MAX_BOUNDARY_COMPARISONS = 40
_STEPS_FOR_A_TEST = 300_000
_SECONDS_FOR_A_TEST = 3


def _comparable(shown: Snapshot) -> Hashable:
    """As an assertion would see it, to which 2 and 2.0 are the same."""
    if shown.number is not None:
        return f"{shown.number + 0:.0f}" if shown.number.is_integer() else f"{shown.number:.5g}"
    if shown.parts:
        return shown.type_name, frozenset((name, _comparable(part)) for name, part in shown.parts.items())
    return shown.literal if shown.kind == "scalar" else (shown.type_name, shown.literal, shown.size)


class _Capture:
    """As much of `capsys` as a generated test uses."""

    def __init__(self) -> None:
        self.out, self.err = io.StringIO(), io.StringIO()

    def readouterr(self) -> SimpleNamespace:
        return SimpleNamespace(out=self.out.getvalue(), err=self.err.getvalue())


class DifferentialExecutor(Executor):
    def __init__(self, request: KillRequest, project: Project) -> None:
        super().__init__(project)
        self.focal_line: int = request["plan"]["line"]
        self.mutant = request["mutant"]
        self.reached = False
        """Whether the last run of the original came to the changed statement."""
        self._visible: list[Any] = []
        self._boundaries: dict[int, list[int]] = {}
        """For each comparison on the changed lines, the made-up sites that ask for its edge cases."""
        self._hooks.update({IS_MUTANT: False, REACHED: lambda: setattr(self, "reached", True)})

    def rewrite(self, tree: ast.Module, path: str) -> None:
        if path != self.project.source:
            super().rewrite(tree, path)
            return
        other, other_sites = ast.parse(self.mutant["text"], path), Sites()
        original, mutant = definition_at(tree, self.focal_line), definition_at(other, self.focal_line)
        changed = changed_statement(original, mutant)
        first_site = len(self.sites.operators)
        super().rewrite(tree, path)
        add_probes(other, self.mutant["text"], other_sites)
        LogComparisons(other_sites).visit(mutant)
        splice(ast.fix_missing_locations(original), mutant, changed)
        for site in range(first_site, len(self.sites.operators)):
            if changed.lineno <= self.sites.lines[site] <= self.mutant["endLine"]:
                self._boundaries[site] = [self.sites.add("==", ast.Pass()) for _ in _OFFSETS]

    @contextmanager
    def mutated(self) -> Iterator[None]:
        self._hooks[IS_MUTANT] = True
        try:
            yield
        finally:
            self._hooks[IS_MUTANT] = False

    def _before_call(self, subject: Any, positional: list[Any], keywords: dict[str, Any]) -> None:
        self._visible = [subject, *positional, *keywords.values()]

    def _invoke(self, value: Node, outcome: Outcome) -> None:
        super()._invoke(value, outcome)
        if outcome.guard.touched_files:
            with audit.observing(None):
                self._visible.append(folder_contents(FOLDER))

    def _finish(self, result: Any, outcome: Outcome) -> None:
        keep = self._visible.append

        async def awaited(work: Awaitable[Any]) -> None:
            keep(await work)

        async def drained(items: AsyncIterator[Any]) -> AsyncIterator[None]:
            async for item in items:
                yield keep(item)

        @contextmanager
        def entered() -> Iterator[None]:
            with result as inside:
                yield keep(inside)

        kind = type(result)
        if kind is GeneratorType:
            watched: Any = (keep(item) for item in result)
        elif kind is CoroutineType or kind is AsyncGeneratorType:
            watched = awaited(result) if kind is CoroutineType else drained(result)
        else:
            watched = entered() if kind.__name__ == "_GeneratorContextManager" else keep(result)
        super()._finish(watched, outcome)

    def run(self, value: Node) -> Outcome:
        self.reached, self._visible = False, []
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(out):
            outcome = super().run(value)
        self._visible.append(out.getvalue())
        # Both ways of a comparison are soon found, but a mutant differs only at or beside its boundary.
        outcome.comparisons += [
            (site + (left == right + offset), left, right + offset)
            for code, left, right in outcome.comparisons[:_MAX_BOUNDARY_COMPARISONS]
            if code >> 1 in self._boundaries and type(left) in (int, float) and type(right) in (int, float)
            for site, offset in zip(self._boundaries[code >> 1], _OFFSETS, strict=True)
        ]
        return outcome

    def behaviour(self, outcome: Outcome) -> object:
        """All that a test could see of the last run, in a form that can be compared."""
        if outcome.ending != "returned":
            kind, _, argument = outcome.error or (None, 0, None)
            return kind, argument if type(argument) in (str, int) else None
        snapshots = SnapshotBuilder(Script(self.project.module))
        return tuple(_comparable(snapshots.take(each)) for each in self._visible)

    def passes(self, test: WrittenTest) -> bool:
        capture = _Capture()
        self._allow_steps(_STEPS_FOR_A_TEST)
        try:
            with (
                self.isolator.unisolated(),
                SideEffectGuard() as guard,
                audit.observing(None),
                fixtures_applied(test["fixtures"], FOLDER) as names,
                redirect_stdout(capture.out),
                redirect_stderr(capture.err),
                deadline.limit(_SECONDS_FOR_A_TEST),
            ):
                exec("\n".join(test["imports"]), names)
                with audit.observing(guard):
                    exec("\n".join(test["body"]), names | {"capsys": capture})
        except BaseException as error:
            # A failed `pytest.raises` is no `Exception`, and it comes through the test's lines like any failure.
            self.note_error(error)
            return False
        finally:
            self._allow_steps(None)
        return True
