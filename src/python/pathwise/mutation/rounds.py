"""Imports and runs a test file many times, each in isolation, in as few pytest sessions as is safe."""

import os
import random
import re
import sys
import warnings
from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import astuple, dataclass, field
from functools import partial
from importlib import import_module
from pathlib import Path
from time import monotonic
from types import CodeType
from typing import Any, Literal

import pytest
from _pytest.config import parse_warning_filter
from _pytest.runner import runtestprotocol

from pathwise import deadline, project
from pathwise.advice import explain_import_failure
from pathwise.folders import ROOT
from pathwise.fuel import Fuel, counting, meter
from pathwise.isolation import isolated
from pathwise.mutation.focus import Source, compiled, with_only
from pathwise.mutation.leftovers import leftovers
from pathwise.probes.loader import replacing, replacing_script
from pathwise.protocol import MutantsRequest
from pathwise.runner.session import run_pytest
from pathwise.runner.settings import name_of
from pathwise.threads.fixed import threads_allowed

_OPTIONS = ["--tb=no", "--assert=plain", "-qq"]

Ending = Literal["passed", "skipped", "failed", "out of fuel", "out of time"]


@dataclass(frozen=True)
class Budget:
    steps: float
    seconds: float
    depth: int


@dataclass(frozen=True)
class RoundResult:
    ending: Ending
    steps: int
    seconds: float


@dataclass
class Round:
    """One text of the source, to be imported and then tested."""

    text: str
    budgets: dict[str | None, Budget]
    """By the name of each test that is to run. The key None stands for the import."""
    on_start: Callable[[str | None], None]
    stops_at_failure: bool
    attempts: dict[str | None, RoundResult] = field(default_factory=dict)
    problem: str | None = None
    """Why the import failed."""
    leftovers: str | None = None
    """If all its tests passed, a digest of the state that they left, where that can be told."""


Rounds = Generator[Round]
"""Each round has been run by the time that the next is asked for."""


def _no_explanation(*_args: Any, **_kwargs: Any) -> str:
    """Writing up a failure costs more than the test, above all for a deep recursion."""
    return ""


class RoundsPlugin:
    """A pytest plugin that takes over collecting and running."""

    def __init__(self, request: MutantsRequest, rounds: Rounds) -> None:
        self.request = request
        self.rounds = rounds
        self.current = next(rounds, None)
        self.fuel = Fuel()
        self.reports: list[pytest.TestReport | pytest.CollectReport] = []
        self.imported: set[str] = set()
        self.is_warm = False
        self.source = f"{ROOT}/{request['project']['source']}"
        texts = {f"{ROOT}/{file['path']}": file["text"] for file in request["project"]["files"]}
        tests = f"{ROOT}/{request['tests']}"
        with project.opened(request["project"]) as opened:
            self.original = Source(self.source, opened.text)
            wanted = {re.split(r"::|\[", name)[0] for name in request["killers"]}
            is_there = Path(tests).is_file()
            self.texts = {tests: with_only(tests, Path(tests).read_text("utf-8"), wanted)} if is_there else {}
        # What a fixture of a wider scope holds is out of sight.
        self.sees_leftovers = not any("scope" in text and "fixture" in text for text in texts.values())
        # pytest imports its plugins once in a session, and they would hold on to the first source.
        self.shares_session = not any(
            Path(file["path"]).name == "conftest.py"
            or (
                file["path"] in (request["tests"], *request["project"].get("suite", []))
                and "pytest_plugins" in file["text"]
            )
            for file in request["project"]["files"]
        )

    def _compiled(self, path: str) -> CodeType:
        return compiled(path, self.texts.get(path) or Path(path).read_text("utf-8"))

    def _code_for(self, path: str) -> CodeType | None:
        """The file on disk stays the original, so that no test can tell a variant by reading it."""
        if self.current is None or not path.startswith(f"{ROOT}/"):
            return None
        self.imported.add(path)
        code = self.original.code_of(self.current.text) if path == self.source else self._compiled(path)
        if path in (self.source, f"{ROOT}/{self.request['tests']}"):
            meter(code)
        return code

    def _within_budget(self, round_: Round, name: str | None, work: Callable[[], object]) -> bool:
        budget, depth = round_.budgets[name], sys.getrecursionlimit()
        round_.on_start(name)
        self.reports.clear()
        self.fuel.fill(budget.steps)
        start = monotonic()
        ending: Ending = "failed"
        try:
            with deadline.limit(budget.seconds):
                sys.setrecursionlimit(budget.depth)
                work()
            outcomes = {report.outcome for report in self.reports}
            ending = "failed" if "failed" in outcomes else "skipped" if "skipped" in outcomes else "passed"
        except (pytest.exit.Exception, pytest.UsageError, KeyboardInterrupt, SystemExit, deadline.Stopped):
            pass
        finally:
            sys.setrecursionlimit(depth)
        seconds = monotonic() - start
        if self.fuel.is_spent or (ending != "passed" and seconds >= budget.seconds):
            ending = "out of fuel" if self.fuel.is_spent else "out of time"
        round_.attempts[name] = RoundResult(ending, self.fuel.used, seconds)
        return ending in ("passed", "skipped")

    def _run_test(self, item: pytest.Item, after: pytest.Item | None) -> None:
        vars(item).update(repr_failure=_no_explanation, _repr_failure_py=_no_explanation)
        with warnings.catch_warnings(record=True):
            for mark in item.iter_markers("filterwarnings"):
                for argument in mark.args:
                    warnings.filterwarnings(*parse_warning_filter(argument, escape=False))
            self.reports += runtestprotocol(item, log=False, nextitem=after)

    def _run_round(self, session: pytest.Session, round_: Round) -> None:
        session.items = []
        # The files have been laid out afresh since the session began.
        os.chdir(session.config.invocation_params.dir)
        if not self._within_budget(round_, None, session.perform_collect):
            return
        items = [item for item in session.items if name_of(item) in round_.budgets]
        for item, after in zip(items, [*items[1:], None], strict=False):
            passed = self._within_budget(round_, name_of(item), partial(self._run_test, item, after))
            if not passed and round_.stops_at_failure:
                break
        self.fuel.fill(round_.budgets[None].steps)
        # The verdict is already known, so an error in tearing down the user's fixtures changes nothing.
        with suppress(Exception, deadline.Stopped), deadline.limit(round_.budgets[None].seconds):
            session._setupstate.teardown_exact(None)

    def pytest_collection(self) -> bool:
        return True

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self.reports.append(report)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """A subtest's failure comes only this way."""
        if report.failed:
            self.reports.append(report)

    def pytest_exception_interact(self, call: pytest.CallInfo[Any], report: Any) -> None:
        if self.current and isinstance(report, pytest.CollectReport) and call.excinfo:
            self.current.problem = explain_import_failure(call.excinfo.value.__cause__ or call.excinfo.value)

    def _isolate(self, round_: Round, work: Callable[[], None]) -> None:
        """Runs a round where neither the next nor this process sees what it left in any module."""

        def run() -> dict[str, Any]:
            modules = set(sys.modules)
            with project.opened(self.request["project"]), threads_allowed():
                # The same numbers for the original and each variant, on any machine.
                random.seed(0)
                work()
                has_passed = all(each.ending in ("passed", "skipped") for each in round_.attempts.values())
                left = leftovers() if has_passed and self.sees_leftovers else None
            return {
                "leftovers": left,
                "attempts": [(name, astuple(attempt)) for name, attempt in round_.attempts.items()],
                "problem": round_.problem,
                "files": sorted(self.imported),
                "libraries": sorted(sys.modules.keys() - modules - project.own_modules().keys()),
            }

        result = isolated(run)
        round_.attempts = {name: RoundResult(*attempt) for name, attempt in result["attempts"]}
        round_.problem, round_.leftovers = result["problem"], result["leftovers"]
        if not self.is_warm:
            self.is_warm = True
            self._warm_up(result["files"], result["libraries"])
        self.current = next(self.rounds, None)

    def _warm_up(self, files: list[str], libraries: list[str]) -> None:
        """Does once what each round would do again."""
        with project.opened(self.request["project"]), warnings.catch_warnings(action="ignore"):
            # A library must not find one of the user's files under the name of another.
            path, sys.path[:] = sys.path[:], [each for each in sys.path if not each.startswith(ROOT)]
            for name in libraries:
                # A library's import may raise anything. The round that needs it then meets the same error.
                with suppress(Exception):
                    import_module(name)
            sys.path[:] = path
            for file in files:
                with suppress(OSError, SyntaxError, ValueError, RecursionError, MemoryError):
                    self._compiled(file)

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if not self.shares_session and self.current:
            self._run_round(session, self.current)
            return True
        while self.current:
            self._isolate(self.current, partial(self._run_round, session, self.current))
        return True

    def _run_session(self, round_: Round) -> None:
        round_.on_start(None)
        self.fuel.fill(round_.budgets[None].steps)
        try:
            _, output = run_pytest(self.request, _OPTIONS, [self])
        except (deadline.Stopped, SystemExit):
            output = "a conftest.py never finished being imported."
        if self.current:
            # A conftest.py that imports the source fails before any hook is called.
            self.current.attempts.setdefault(None, RoundResult("failed", 0, 0))
            self.current.problem = self.current.problem or f"pytest stopped: {output.strip()[-600:]}"

    def run_all(self) -> None:
        with (
            counting(self.fuel.burn),
            replacing(self._code_for),
            replacing_script(self.source, lambda: self._code_for(self.source)),
        ):
            while round_ := self.current:
                if self.shares_session:
                    with project.opened(self.request["project"]):
                        self._run_session(round_)
                    self.current = next(self.rounds, None)
                else:
                    self._isolate(round_, partial(self._run_session, round_))
