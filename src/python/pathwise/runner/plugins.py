"""The pytest plugins that limit tests and report on them."""

import sys
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest
from _pytest.config import ConftestImportFailure

from pathwise import deadline
from pathwise.advice import advice_for, explain_import_failure, places_in
from pathwise.messages import Emit, shorten
from pathwise.protocol import CollectedTest, MeasureEvent, TestResult
from pathwise.runner.assertions import AssertionTracker
from pathwise.runner.sandbox_errors import CaughtLimits, limit_causing
from pathwise.runner.settings import MAIN_FILE, name_of

_SHALLOW_RECURSION = 200
"""Recursion through C overflows the host's stack not far above this, which kills the runtime."""

Wrapper = Generator[None, Any, Any]


@dataclass(eq=False)
class Limiter:
    """Bounds each test's time. One that has killed the runtime is skipped, or gets a shallow stack."""

    seconds: float
    skip: list[str]
    shallow: list[str]
    emit: Emit[MeasureEvent]
    on_start: Callable[[str], None]
    names: list[str] = field(default_factory=list)
    problem: str | None = None
    uncollected: list[TestResult] = field(default_factory=list)
    """The suite's files and folders that were skipped whole, or could not be imported. The others still run."""

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Wrapper:
        # A large suite takes a while to collect, and the host kills a runtime that stays silent.
        self.emit({"type": "collecting"})
        with deadline.limit(2 * self.seconds):
            try:
                report = yield
            except (SystemExit, KeyboardInterrupt) as error:
                # pytest lets these through, and reports nothing of where they came from.
                self.problem = self.problem or explain_import_failure(error)
                raise pytest.UsageError(self.problem) from None
        if not report.passed:
            self._note_uncollected(collector, report)
        return report

    def _note_uncollected(self, collector: pytest.Collector, report: Any) -> None:
        error = report.call.excinfo.value
        if isinstance(error, pytest.Collector.CollectError | ConftestImportFailure) and error.__cause__:
            error = error.__cause__
        if not Path(collector.config.stash[MAIN_FILE]).is_relative_to(collector.path):
            self.uncollected.append({"name": name_of(collector), "outcome": "passed"})
            _judge(self.uncollected[-1], report, error)
            if report.failed:
                self.uncollected[-1]["message"] = explain_import_failure(error)
        elif report.failed:
            self.problem = self.problem or explain_import_failure(error)

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        """A hook can end the session with any status, and the tests that are left would vanish."""
        if isinstance(excinfo.value, pytest.exit.Exception):
            self._stopped(excinfo.value.msg)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if session.shouldfail:
            self._stopped(session.shouldfail)

    def _stopped(self, reason: object) -> None:
        self.problem = (
            self.problem or f"pytest stopped before it had run all the tests: {shorten(str(reason), 600)}"
        )

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        tests: list[CollectedTest] = [
            {"name": name_of(item), "line": (item.location[1] or 0) + 1} for item in items
        ]
        tests += [{"name": each["name"], "line": 1} for each in self.uncollected]
        self.names = [each["name"] for each in tests]
        self.emit({"type": "collected", "tests": tests})
        for result in self.uncollected:
            self.emit({"type": "result", "result": result})
        items[:] = [item for item in items if name_of(item) not in self.skip]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Wrapper:
        self.on_start(name_of(item))
        depth = sys.getrecursionlimit()
        if name_of(item) in self.shallow:
            sys.setrecursionlimit(_SHALLOW_RECURSION)
        try:
            return (yield)
        finally:
            sys.setrecursionlimit(depth)

    def _timed(self, item: pytest.Item) -> Wrapper:
        self.emit({"type": "started", "name": name_of(item)})
        with deadline.limit(self.seconds):
            try:
                return (yield)
            except KeyboardInterrupt as error:
                # pytest would take it for the user's, and drop the remaining tests.
                raise RuntimeError("the test raised KeyboardInterrupt") from error
            except pytest.exit.Exception as error:
                raise RuntimeError("the test called pytest.exit, which would drop the others") from error

    pytest_runtest_setup = pytest_runtest_call = pytest_runtest_teardown = pytest.hookimpl(wrapper=True)(
        _timed
    )


class Outcomes:
    """Hands on each test's result as soon as it is known."""

    def __init__(
        self,
        on_result: Callable[[TestResult], None],
        assertions: AssertionTracker | None = None,
        caught: CaughtLimits | None = None,
    ) -> None:
        self.on_result = on_result
        self.assertions = assertions or AssertionTracker("")
        self.caught = caught or CaughtLimits()
        self.result: TestResult | None = None

    def pytest_runtest_logstart(self) -> None:
        self.caught.advice = None

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[Any]) -> Wrapper:
        report = yield
        if report.when == "setup" or self.result is None:
            self.result = {"name": name_of(item), "outcome": "passed"}
            self.assertions.has_asserted = self.assertions.has_checked_a_mock = False
        result = self.result
        _judge(result, report, call.excinfo.value if call.excinfo else None)
        if report.when == "teardown":
            if result["outcome"] not in ("passed", "skipped") and not result.get("isSandboxLimit"):
                result["advice"] = self.caught.advice or result.get("advice")
            result["output"] = shorten(report.capstdout + report.capstderr, 4000)
            result["asserted"] = self.assertions.has_asserted
            if self.assertions.has_checked_a_mock:
                result["checksMock"] = True
            if getattr(getattr(item, "obj", None), "is_hypothesis_test", False):
                result["isProperty"] = True
            self.on_result(result)
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """A subtest's failure comes only this way."""
        if report.failed and self.result:
            _judge(self.result, report, None)


def _judge(result: TestResult, report: pytest.TestReport, error: BaseException | None) -> None:
    """The first report of a test that does not pass decides its result."""
    if result["outcome"] != "passed" or not (report.skipped or report.failed):
        return
    if report.skipped:
        reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else "Expected to fail"
        result.update({"outcome": "skipped", "message": reason})
        return
    crash = getattr(report.longrepr, "reprcrash", None)
    message = crash.message if crash else report.longreprtext.strip().partition("\n")[0]
    result["outcome"] = "failed" if report.when == "call" else "error"
    if isinstance(error, deadline.Stopped):
        result["outcome"], message = "timeout", "Timed out"
    limit = limit_causing(error) if error else None
    result["message"] = shorten(message, 2000)
    result["details"] = shorten(report.longreprtext, 8000)
    result["places"] = places_in(error)[:20] if error else []
    result["advice"] = limit or (advice_for(error) if error else None)
    if limit:
        result["isSandboxLimit"] = True
