"""The two runs of a test file."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout

import pytest
from _pytest.capture import CaptureIO

from pathwise import project
from pathwise.advice import explain_import_failure
from pathwise.messages import Emit, Json, shorten
from pathwise.probes.loader import replacing
from pathwise.runner.assertions import Checks
from pathwise.runner.meter import Meter
from pathwise.runner.plugins import Limits, Outcomes
from pathwise.runner.tracer import Tracer

_MAX_CAPTURED_BYTES = 4_000_000
_UNUSED_PLUGINS = (
    "cacheprovider",
    "stepwise",
    "faulthandler",
    "junitxml",
    "pastebin",
    "doctest",
    "threadexception",
    "unraisableexception",
)


@contextmanager
def _bounded_capture() -> Iterator[None]:
    """A flood of output would otherwise use up the memory before the time."""

    def write(self: CaptureIO, text: str) -> int:
        if self.tell() < _MAX_CAPTURED_BYTES:
            io.TextIOWrapper.write(self, text[:_MAX_CAPTURED_BYTES])
        return len(text)

    CaptureIO.write = write  # type: ignore[method-assign,assignment]
    try:
        yield
    finally:
        del CaptureIO.write


def run_pytest(request: Json, options: list[str], plugins: list[object]) -> tuple[int, str]:
    arguments = [
        f"{project.ROOT}/{request['tests']}",
        f"--rootdir={project.ROOT}",
        f"--confcutdir={project.ROOT}",
        f"--basetemp={project.SCRATCH}/pytest",
        "--config-file=/dev/null",
        "--disable-plugin-autoload",
        "--capture=sys",
        "--color=no",
        *(f"-pno:{name}" for name in _UNUSED_PLUGINS),
        *options,
    ]
    terminal = io.StringIO()
    with _bounded_capture(), redirect_stdout(terminal), redirect_stderr(terminal):
        status = pytest.main(arguments, plugins)
    return status, shorten(terminal.getvalue(), 40_000)


def measure(request: Json, emit: Emit) -> Json:
    """Results and coverage, from the source as written."""
    with project.opened(request["project"]) as opened:
        if clash := opened.name_clash():
            return {"problem": clash, "output": "", "coverage": None}
        meter = Meter(opened.source)
        limits = Limits(request, emit, meter.start_test)
        checks = Checks(opened.source)
        with checks.watching(), meter.running():
            try:
                status, output = run_pytest(
                    request, ["--tb=short", "--no-header"], [limits, Outcomes(emit, checks)]
                )
            except SystemExit as error:
                # A conftest.py is imported before any hook can catch this.
                return {"problem": explain_import_failure(error), "output": "", "coverage": None}
        problem = limits.problem
        if problem is None and status in (
            pytest.ExitCode.USAGE_ERROR,
            pytest.ExitCode.INTERNAL_ERROR,
            pytest.ExitCode.INTERRUPTED,
        ):
            problem = f"pytest stopped: {shorten(output.strip(), 600)}"
        return {
            "problem": problem,
            "output": output,
            "coverage": None if problem else meter.report(limits.names),
        }


class _Traces:
    def __init__(self, tracer: Tracer, emit: Emit) -> None:
        self.tracer = tracer
        self.emit = emit

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        self.emit(
            {"type": "traces", "name": nodeid.partition("::")[2], "traces": self.tracer.distinct_traces()}
        )


def trace(request: Json, emit: Emit) -> Json:
    """The decisions that each test's calls take, from a copy of the source with probes."""
    with project.opened(request["project"]) as opened:
        tracer = Tracer(opened)
        # What ran on import belongs to no test.
        limits = Limits(request, emit, lambda _: tracer.forget())
        with replacing(lambda path: tracer.code if path == opened.source else None):
            run_pytest(request, ["--tb=no", "--assert=plain", "-qq"], [limits, _Traces(tracer, emit)])
    return {}
