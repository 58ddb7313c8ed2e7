"""The run of a test file."""

import io
import os
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from time import monotonic

import pytest
from _pytest.capture import CaptureIO

from pathwise import folders, project
from pathwise.advice import explain_import_failure
from pathwise.marking.watch import Watch
from pathwise.messages import Emit, shorten
from pathwise.probes.loader import replacing, replacing_script
from pathwise.protocol import MeasureEvent, MeasureReply, MeasureRequest, ProjectDescription, TestFile
from pathwise.runner.assertions import AssertionTracker
from pathwise.runner.line_coverage import CoverageRecorder
from pathwise.runner.plugins import Limiter, Outcomes
from pathwise.runner.sandbox_errors import CaughtLimits
from pathwise.runner.settings import Settings
from pathwise.runner.tracer import Tracer

_MAX_CAPTURED_BYTES = 4_000_000


@contextmanager
def _bounded_capture() -> Iterator[None]:
    """A flood of output would otherwise use up the memory before the time."""

    def write(self: CaptureIO, text: str) -> int:
        if self.tell() < _MAX_CAPTURED_BYTES:
            io.TextIOWrapper.write(self, text[:_MAX_CAPTURED_BYTES])
        return len(text)

    with pytest.MonkeyPatch.context() as patcher:
        patcher.setattr(CaptureIO, "write", write)
        yield


def run_pytest(request: TestFile, options: list[str], plugins: list[object]) -> tuple[int, str]:
    settings = Settings(request)
    arguments = [*settings.arguments(), "--capture=sys", "--color=no", *options]
    if settings.top and (settings.suite or not settings.main.startswith(f"{os.getcwd()}/")):
        os.chdir(settings.top)
    terminal = io.StringIO()
    with _bounded_capture(), redirect_stdout(terminal), redirect_stderr(terminal):
        status = pytest.main(arguments, [settings, *plugins, *filter(None, [Watch.active])])
    return status, shorten(terminal.getvalue(), 40_000)


class _Traces:
    """Sends each test's traces once it has ended."""

    def __init__(self, tracer: Tracer, coverage: CoverageRecorder, emit: Emit[MeasureEvent]) -> None:
        self.tracer = tracer
        self.coverage = coverage
        self.emit = emit
        self.name = ""

    def start_test(self, name: str) -> None:
        self.name = name
        self.coverage.start_test(name)
        # What ran on import belongs to no test.
        self.tracer.forget()

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_logfinish(self) -> None:
        name, last_sent = self.name, monotonic()

        def on_progress() -> None:
            """Long traces take a while, and the host kills a runtime that stays silent."""
            nonlocal last_sent
            if monotonic() > last_sent + 1:
                last_sent = monotonic()
                self.emit({"type": "started", "name": name})

        calls = self.tracer.report(on_progress)
        if self.coverage.ran_unprobed:
            calls["isUntraced"] = True
        self.emit({"type": "traces", "name": name, "calls": calls})


def measure(request: MeasureRequest, emit: Emit[MeasureEvent]) -> MeasureReply:
    """Results, coverage and traces, all from one run of the source with its probes."""
    with project.opened(request["project"]) as opened:
        if clash := opened.name_clash():
            return {"problem": clash, "output": "", "coverage": None}
        tracer = Tracer(opened, request["seconds"])
        coverage, assertions = CoverageRecorder(opened.source), AssertionTracker(opened.source)
        caught, traces = CaughtLimits(), _Traces(tracer, coverage, emit)
        limiter = Limiter(request["seconds"], request["skip"], request["shallow"], emit, traces.start_test)
        outcomes = Outcomes(lambda result: emit({"type": "result", "result": result}), assertions, caught)
        random.seed(request["seed"])
        with (
            replacing(lambda path: tracer.code if path == opened.source else None),
            replacing_script(opened.source, lambda: tracer.script_code),
            assertions.watching(),
            caught.watching(),
            coverage.running(),
        ):
            try:
                status, output = run_pytest(
                    request, ["--tb=short", "--no-header"], [limiter, outcomes, traces]
                )
            except SystemExit as error:
                # A conftest.py is imported before any hook can catch this.
                return {"problem": explain_import_failure(error), "output": "", "coverage": None}
        problem = limiter.problem
        if problem is None and status in (
            pytest.ExitCode.USAGE_ERROR,
            pytest.ExitCode.INTERNAL_ERROR,
            pytest.ExitCode.INTERRUPTED,
        ):
            problem = f"pytest stopped: {shorten(output.strip(), 600)}"
        return {
            "problem": problem,
            "output": output,
            "coverage": None if problem else coverage.report(limiter.names),
        }


@cache
def warm_up() -> None:
    """Has pytest and coverage.py import and compile what they need, which each isolated run would do again."""
    files = {
        "sample.py": "def first(items):\n    if items:\n        return items[0]\n",
        "test_sample.py": "from sample import first\ndef test_first(tmp_path):\n    assert first([[1]]) == [2]\n",
    }
    description: ProjectDescription = {
        "files": [{"path": path, "text": text} for path, text in files.items()],
        "source": "sample.py",
        "module": "sample",
        "importRoots": [""],
    }
    sample: TestFile = {"project": description, "tests": "test_sample.py"}
    path = sys.path[:]
    measure({**sample, "seconds": 60, "seed": 0, "skip": [], "shallow": []}, lambda _: None)
    project.forget_modules()
    sys.path[:] = path
    os.chdir(folders.TOP)
