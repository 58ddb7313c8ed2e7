"""coverage.py's figures for the source as written, and which test ran which line."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any

import coverage
from coverage.collector import Collector
from coverage.python import PythonFileReporter
from coverage.results import AnalysisNarrower

from pathwise import project
from pathwise.messages import Json
from pathwise.syntax import room_for_deep_trees

_TOOL = 3


def new_coverage(include: list[str] | None = None) -> coverage.Coverage:
    """One that lasts no longer than the request. coverage.py itself lets go only when the process ends."""
    made = coverage.Coverage(data_file=None, config_file=False, branch=True, include=include)
    project.afterwards.callback(made._atexit)
    project.afterwards.callback(Collector.cached_mapped_file.cache_clear)
    return made


class Meter:
    """Uses coverage.py's default core, so that its figures are those of a native run.

    That core cannot tell tests apart, so a second, simpler monitor notes each test's lines.
    """

    def __init__(self, source: str) -> None:
        self.source = source
        self.coverage = new_coverage([_literal_glob(source)])
        self.lines: set[int] = set()
        self.lines_by_test: dict[str, set[int]] = {}

    def start_test(self, test: str) -> None:
        self.lines = self.lines_by_test.setdefault(test, set())

    def _on_start(self, code: CodeType, _offset: int) -> Any:
        if code.co_filename == self.source:
            sys.monitoring.set_local_events(_TOOL, code, sys.monitoring.events.LINE)
        return sys.monitoring.DISABLE

    def _on_line(self, _code: CodeType, line: int) -> None:
        self.lines.add(line)

    @contextmanager
    def running(self) -> Iterator[None]:
        monitoring = sys.monitoring
        monitoring.use_tool_id(_TOOL, "pathwise")
        monitoring.register_callback(_TOOL, monitoring.events.PY_START, self._on_start)
        monitoring.register_callback(_TOOL, monitoring.events.LINE, self._on_line)
        monitoring.set_events(_TOOL, monitoring.events.PY_START)
        self.coverage.start()
        try:
            yield
        finally:
            self.coverage.stop()
            monitoring.free_tool_id(_TOOL)

    @room_for_deep_trees()
    def report(self, tests: list[str]) -> Json:
        with warnings.catch_warnings(action="ignore"):
            self.coverage.set_option("run:disable_warnings", ["no-data-collected"])
            # Without this, a file that never ran would count as having no branches.
            self.coverage.get_data().add_arcs({})
            reporter = PythonFileReporter(self.source, self.coverage)
            analysis = self.coverage._analyze(self.source, reporter)
        regions = [region for region in reporter.code_regions() if region.kind == "function"]
        narrower = AnalysisNarrower(analysis)
        narrower.add_regions(region.lines for region in regions)
        return {
            "covered": sorted(analysis.executed),
            "missed": sorted(analysis.missing),
            "missedBranches": missed_branches(analysis, reporter),
            "linesByTest": [
                sorted(reporter.translate_lines(self.lines_by_test.get(test, ()))) for test in tests
            ],
            "file": figures_of(analysis.numbers),
            "functions": {
                region.start: figures_of(narrower.narrow(region.lines).numbers) for region in regions
            },
        }


def _literal_glob(path: str) -> str:
    return "".join("?" if character in "*[]" else character for character in path)


def figures_of(numbers: Any) -> Json:
    return {
        "lines": {"covered": numbers.n_executed, "total": numbers.n_statements},
        "branches": {"covered": numbers.n_executed_branches, "total": numbers.n_branches},
    }


def missed_branches(analysis: Any, reporter: Any) -> list[Json]:
    return [
        {"line": line, "reason": reporter.missing_arc_description(line, target, analysis.arcs_executed)}
        for line, targets in sorted(analysis.missing_branch_arcs().items())
        for target in targets
        if line in analysis.executed
    ]
