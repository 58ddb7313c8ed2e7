"""Records which of the subject's lines ran before each mark of a run, and their coverage."""

import asyncio
import dis
import inspect
import os
import re
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any

from coverage.python import PythonFileReporter
from coverage.results import AnalysisNarrower

from pathwise.folders import ROOT, SCRATCH
from pathwise.protocol import Watched, WatchedCoverage
from pathwise.races.harness import Run
from pathwise.runner.line_coverage import figures_of, missed_branches, new_coverage

_MAX_LINES = 200


def _current_call() -> int:
    try:
        task = asyncio.current_task()
    except RuntimeError:
        return 0
    name = task.get_name() if task else ""
    return int(name.removeprefix("call ")) if name.startswith("call ") else 0


class SubjectTracer:
    def __init__(self, module: ModuleType, classes: list[type]) -> None:
        self.text = inspect.getsource(module)
        self.files = {module.__file__, os.path.splitext(module.__file__ or "")[0] + ".py"}
        self.path = str(module.__file__).removesuffix("c").rpartition(".zip/")[2].removeprefix(f"{ROOT}/")
        # Of a library's file, only the classes that the adapter names count.
        self.names = None if str(module.__file__).startswith(ROOT) else {each.__name__ for each in classes}
        self.arcs: set[tuple[int, int]] = set()
        self.lines: list[list[list[tuple[int, int]]]] = []

    @classmethod
    def of(cls, adapter: Any, text: str) -> "SubjectTracer | None":
        """Watches the file of the first class that the adapter takes from the subject."""
        found = [getattr(adapter.subject, name, None) for name in re.findall(r"\bsubject\.(\w+)", text)]
        classes = [each for each in found if isinstance(each, type)]
        module = sys.modules.get(classes[0].__module__) if classes else adapter.subject
        try:
            return cls(module or adapter.subject, classes)
        except (OSError, TypeError):
            return None

    def play(self, run: Run, play: Callable[[Run, Any], Awaitable[None]]) -> None:
        by_mark: dict[int, list[tuple[int, int]]] = {}
        last: dict[FrameType, int] = {}

        def on_event(frame: FrameType, event: str, _argument: Any) -> Any:
            code = frame.f_code
            if code.co_filename not in self.files or run.is_over:
                return None
            if event == "line":
                self.arcs.add((last.get(frame, -code.co_firstlineno), frame.f_lineno))
                last[frame] = frame.f_lineno
                lines = by_mark.setdefault(len(run.marks), [])
                if len(lines) < _MAX_LINES:
                    lines.append((frame.f_lineno, _current_call()))
            elif event == "return" and frame in last and not _is_suspending(code, frame):
                self.arcs.add((last.pop(frame), -code.co_firstlineno))
            return on_event

        sys.settrace(on_event)
        try:
            run.play(play)
        finally:
            sys.settrace(None)
        self.lines.append([by_mark.get(at, []) for at in range(len(run.marks))])

    def report(self) -> Watched:
        return {
            "subject": {"path": self.path, "text": self.text},
            "lines": self.lines,
            "coverage": self._coverage(),
        }

    def _coverage(self) -> WatchedCoverage:
        """coverage.py's figures for the bodies of the subject's functions."""
        copy = f"{SCRATCH}/subject.py"
        Path(copy).write_text(self.text, encoding="utf-8")
        measure = new_coverage()
        measure.get_data().add_arcs({copy: self.arcs})
        reporter = PythonFileReporter(copy, measure)
        functions = [
            region.lines
            for region in reporter.code_regions()
            if region.kind == "function"
            and (self.names is None or region.name.partition(".")[0] in self.names)
        ]
        lines = set().union(*functions)
        narrower = AnalysisNarrower(measure._analyze(copy, reporter))
        narrower.add_regions([lines])
        analysis = narrower.narrow(lines)
        return {
            "covered": sorted(analysis.executed & analysis.statements),
            "missed": sorted(analysis.missing),
            "missedBranches": missed_branches(analysis, reporter),
            **figures_of(analysis.numbers),
        }


def _is_suspending(code: CodeType, frame: FrameType) -> bool:
    return dis.opname[code.co_code[frame.f_lasti]] in ("YIELD_VALUE", "RESUME")
