"""Records which of the subject's lines ran before each mark of a run, and their coverage."""

import dis
import inspect
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any, cast

from coverage.python import PythonFileReporter
from coverage.results import AnalysisNarrower

from pathwise.folders import ROOT, SCRATCH
from pathwise.project import Project
from pathwise.protocol import Watched, WatchedCoverage
from pathwise.races.playing import AnyRun
from pathwise.races.story import Story, short_path
from pathwise.races.thread_harness import ThreadRun
from pathwise.runner.line_coverage import figures_of, missed_branches, new_coverage
from pathwise.threads.scheduler import Choice, Listener, ScheduledThread


class _Tracing:
    """Passes all on to the run, traces each new thread, and tells the story of each switch."""

    def __init__(self, run: ThreadRun, story: Story | None, trace: Callable[..., Any]) -> None:
        self._run, self._story, self._trace = run, story, trace

    def __getattr__(self, name: str) -> Any:
        return getattr(self._run, name)

    def on_start(self, _thread: ScheduledThread) -> None:
        sys.settrace(self._trace)

    def on_choice(self, choice: Choice) -> None:
        self._run.on_choice(choice)
        if self._story:
            self._story.hear_choice(choice)

    def on_wait(self, thread: ScheduledThread) -> None:
        if self._story:
            self._story.hear_wait(thread)


class SubjectTracer:
    def __init__(self, module: ModuleType, classes: list[type], adapter_file: str) -> None:
        self.adapter_file = adapter_file
        self.text = inspect.getsource(module)
        self.files = {module.__file__, os.path.splitext(module.__file__ or "")[0] + ".py"}
        self.path = short_path(str(module.__file__))
        # Of a library's file, only the classes that the adapter names count.
        self.names = None if str(module.__file__).startswith(ROOT) else {each.__name__ for each in classes}
        self.arcs: set[tuple[int, int]] = set()

    @classmethod
    def of(cls, adapter: Any, opened: Project) -> "SubjectTracer | None":
        """Watches the file of the first class that the adapter takes from the subject."""
        found = [
            getattr(adapter.subject, name, None) for name in re.findall(r"\bsubject\.(\w+)", opened.text)
        ]
        classes = [each for each in found if isinstance(each, type)]
        module = sys.modules.get(classes[0].__module__) if classes else adapter.subject
        try:
            return cls(module or adapter.subject, classes, opened.source)
        except (OSError, TypeError):
            return None

    def play(self, run: AnyRun, play: Callable[..., Any], is_detailed: bool) -> None:
        """A detailed run also gets marks for its lines, and for the values that they change."""
        last: dict[FrameType, int] = {}
        story = Story(run, self.files, self.adapter_file) if is_detailed else None

        def on_event(frame: FrameType, event: str, _argument: Any) -> Any:
            code = frame.f_code
            is_told = story and not run.is_over and story.hear(frame, event)
            if code.co_filename not in self.files or run.is_over:
                return on_event if is_told else None
            if event == "line":
                self.arcs.add((last.get(frame, -code.co_firstlineno), frame.f_lineno))
                last[frame] = frame.f_lineno
            elif event == "return" and frame in last and not _is_suspending(code, frame):
                self.arcs.add((last.pop(frame), -code.co_firstlineno))
            return on_event

        if isinstance(run, ThreadRun):
            run.scheduler.listener = cast(Listener, _Tracing(run, story, on_event))
        sys.settrace(on_event)
        try:
            run.play(play)
        finally:
            sys.settrace(None)
        if story:
            run.marks = story.marks()

    def report(self) -> Watched:
        return {"subject": {"path": self.path, "text": self.text}, "coverage": self._coverage()}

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
