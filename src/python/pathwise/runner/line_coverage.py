"""coverage.py's figures for the source as if it had no probes, and which test ran which line."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from inspect import CO_OPTIMIZED
from itertools import pairwise
from types import CodeType
from typing import Any

import coverage
import pytest
from coverage import sysmon
from coverage.python import PythonFileReporter
from coverage.results import AnalysisNarrower

from pathwise.probes.hiding import visible_lines
from pathwise.probes.nodes import CALL
from pathwise.protocol import Coverage, Figures, MissedBranch
from pathwise.syntax import room_for_deep_trees
from pathwise.trees import SCRIPT_LINE

_TOOL = 3


def new_coverage(include: list[str] | None = None) -> coverage.Coverage:
    return coverage.Coverage(data_file=None, config_file=False, branch=True, include=include)


@contextmanager
def _overlooking_probes() -> Iterator[None]:
    """Has coverage.py's default core take hidden instructions for those that have no line."""
    on_line = sysmon.SysMonitor.sysmon_line_arcs

    def on_any_line(core: Any, code: CodeType, line: int) -> Any:
        info = core.code_infos[id(code)]
        if sys._getframe(1).f_lasti in info.byte_to_line:
            return on_line(core, code, line)
        # The statement has run, but no arc leads to its probe or from it.
        info.file_data.add((line, line))
        return sys.monitoring.DISABLE

    with pytest.MonkeyPatch.context() as patcher:
        patcher.setattr(sysmon, "bytes_to_lines", visible_lines)
        patcher.setattr(sysmon.SysMonitor, "sysmon_line_arcs", on_any_line)
        yield


class CoverageRecorder:
    """Uses coverage.py's default core, so that its figures are those of a native run.

    That core cannot tell tests apart, so a second, simpler monitor notes each test's lines.
    """

    def __init__(self, source: str) -> None:
        self.source = source
        self.name = os.path.basename(source)
        self.coverage = new_coverage([_literal_glob(source)])
        self.codes: dict[int, tuple[CodeType, dict[int, int]]] = {}
        """By its id, each code object of the source that has run, and its visible lines."""
        self.lines: set[int] = set()
        self.lines_by_test: dict[str, set[int]] = {}
        self.ran_unprobed = False
        """Whether this test has called a function of the source that has no probes, as after `exec`."""

    def start_test(self, test: str) -> None:
        self.lines = self.lines_by_test.setdefault(test, set())
        self.ran_unprobed = False
        # Each line reports once, until its events are switched off and on.
        for code, _ in self.codes.values():
            sys.monitoring.set_local_events(_TOOL, code, 0)
            sys.monitoring.set_local_events(_TOOL, code, sys.monitoring.events.LINE)

    def _on_start(self, code: CodeType, _offset: int) -> Any:
        if code.co_filename.endswith(self.name) and os.path.abspath(code.co_filename) == self.source:
            self.codes[id(code)] = code, visible_lines(code)
            sys.monitoring.set_local_events(_TOOL, code, sys.monitoring.events.LINE)
        return sys.monitoring.DISABLE

    def _on_line(self, code: CodeType, line: int) -> Any:
        if sys._getframe(1).f_lasti in self.codes[id(code)][1]:
            self.lines.add(line)
        is_function = code.co_flags & CO_OPTIMIZED and not code.co_name.startswith(("<", "__annotate__"))
        if is_function and CALL not in code.co_varnames + code.co_cellvars:
            self.ran_unprobed = True
        return sys.monitoring.DISABLE

    @contextmanager
    def running(self) -> Iterator[None]:
        monitoring = sys.monitoring
        monitoring.use_tool_id(_TOOL, "pathwise")
        monitoring.register_callback(_TOOL, monitoring.events.PY_START, self._on_start)
        monitoring.register_callback(_TOOL, monitoring.events.LINE, self._on_line)
        monitoring.set_events(_TOOL, monitoring.events.PY_START)
        with _overlooking_probes():
            self.coverage.start()
            try:
                yield
            finally:
                self.coverage.stop()
                monitoring.free_tool_id(_TOOL)

    def _add_last_definitions(self, reporter: PythonFileReporter) -> None:
        """A one-line `def` that ends a function has an arc to that function's exit, which the probes take over."""
        data = self.coverage.get_data()
        ran = reporter.translate_lines(data.lines(self.source) or ())
        definitions = {region.start for region in reporter.code_regions()} & ran
        # Of its two exits, the outer function's is the one that starts earlier.
        exits = sorted(arc for arc in reporter.arcs() if arc[0] in definitions and arc[1] < 0)
        outer = [second for first, second in pairwise(exits) if first[0] == second[0]]
        if outer:
            data.add_arcs({self.source: outer})

    @room_for_deep_trees()
    def report(self, tests: list[str]) -> Coverage:
        with warnings.catch_warnings(action="ignore"):
            self.coverage.set_option("run:disable_warnings", ["no-data-collected"])
            # Without this, a file that never ran would count as having no branches.
            self.coverage.get_data().add_arcs({})
            reporter = PythonFileReporter(self.source, self.coverage)
            self._add_last_definitions(reporter)
            analysis = self.coverage._analyze(self.source, reporter)
        regions = {each.start: each.lines for each in reporter.code_regions() if each.kind == "function"}
        regions[SCRIPT_LINE] = analysis.statements - set().union(*regions.values())
        narrower = AnalysisNarrower(analysis)
        narrower.add_regions(regions.values())
        return {
            "covered": sorted(analysis.executed),
            "missed": sorted(analysis.missing),
            "missedBranches": missed_branches(analysis, reporter),
            "linesByTest": [
                sorted(reporter.translate_lines(self.lines_by_test.get(test, ()))) for test in tests
            ],
            "file": figures_of(analysis.numbers),
            "functions": {
                str(start): figures_of(narrower.narrow(lines).numbers) for start, lines in regions.items()
            },
        }


def _literal_glob(path: str) -> str:
    return "".join("?" if character in "*[]" else character for character in path)


def figures_of(numbers: Any) -> Figures:
    return {
        "lines": {"covered": numbers.n_executed, "total": numbers.n_statements},
        "branches": {"covered": numbers.n_executed_branches, "total": numbers.n_branches},
    }


def missed_branches(analysis: Any, reporter: Any) -> list[MissedBranch]:
    return [
        {"line": line, "reason": reporter.missing_arc_description(line, target, analysis.arcs_executed)}
        for line, targets in sorted(analysis.missing_branch_arcs().items())
        for target in targets
        if line in analysis.executed
    ]
