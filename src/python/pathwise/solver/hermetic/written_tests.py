"""Finds the isolation that tests need which the solver did not write, such as an LLM's."""

import builtins
import os
import sys
from collections.abc import Generator
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import FrameType
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

from pathwise import deadline, limits
from pathwise.folders import SCRATCH
from pathwise.messages import Emit
from pathwise.protocol import IsolateEvent, IsolateReply, IsolateRequest
from pathwise.runner.session import run_pytest
from pathwise.solver import audit
from pathwise.solver.contract import BadContract, Terms
from pathwise.solver.focal import definition_at
from pathwise.solver.hermetic import finalizers
from pathwise.solver.hermetic.fixture_table import FIXTURES, definitions
from pathwise.solver.hermetic.isolator import Isolator
from pathwise.solver.hermetic.mirror import mirror
from pathwise.solver.hermetic.needs import write_isolation
from pathwise.solver.infer.sources import definition_of_code
from pathwise.solver.modules import as_written
from pathwise.solver.search.comparisons import Sites
from pathwise.solver.session import CannotImport, HarmfulImport, imported, opened_quietly
from pathwise.solver.side_effects import FOLDER, SideEffectGuard, is_within
from pathwise.solver.writing.script import Script

_SECONDS = 3


class _TestGuard(SideEffectGuard):
    def on_path(self, name: str, access: audit.Access) -> None:
        """`tmpdir` and `tmp_path_factory` are as safe as `tmp_path`."""
        if not is_within(os.path.abspath(name), f"{SCRATCH}/pytest"):
            super().on_path(name, access)


class _AssumptionWatch:
    """A trace function that checks each outermost call of the focal function."""

    def __init__(self, request: IsolateRequest) -> None:
        module = sys.modules[request["project"]["module"]]
        self.definition = definition_at(module, request["line"])
        self.terms = Terms(request["contract"], self.definition, vars(module), sites := Sites())
        vars(builtins).update(sites.hooks(), **{"@turn": lambda: None})
        self.refusal: str | None = None
        self._seen: list[FrameType] = []

    def __call__(self, frame: FrameType, *_: object) -> None:
        is_named_so = frame.f_code.co_name == self.definition.name
        if not is_named_so or definition_of_code(frame.f_code) is not self.definition or frame in self._seen:
            return
        # A generator's frame comes again at each item.
        self._seen.append(frame)
        is_outermost = sum(each.f_code is frame.f_code for each in audit.callers()) == 1
        if is_outermost and (breach := self.terms.unmet_assumption(frame.f_locals)):
            self.refusal = f"Its arguments do not meet the assumption `{breach.condition.text}`."


class _NeedsPlugin:
    """A pytest plugin that runs each test as the solver runs an input."""

    def __init__(self, isolator: Isolator, script: Script) -> None:
        self.isolator = isolator
        self.script = script
        self.refusal: str | None = None
        self._guard = _TestGuard()

    @pytest.fixture
    def tmp_path(self) -> Path:
        return Path(FOLDER)

    @pytest.hookimpl(wrapper=True)
    def pytest_collection(self) -> Generator[None, Any, Any]:
        with audit.observing(self.isolator.imports):
            return (yield)

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self) -> Generator[None, Any, Any]:
        with audit.observing(self._guard), deadline.limit(_SECONDS):
            return (yield)

    pytest_runtest_setup = pytest_runtest_teardown = pytest_runtest_call

    def _run_test(self, item: pytest.Item) -> None:
        guard = self._guard = _TestGuard()
        # The test was written for a working folder that holds the project's data.
        supply = partial(mirror, self.isolator.overrides, guard)
        guard.suppliers.append(lambda name, access: supply(os.path.abspath(name), access))
        with (
            self.isolator.recording_needs() as needs,
            guard,
            audit.observing(None),
            finalizers.collecting() as run_finalizers,
        ):
            self.isolator.prepare(guard)
            passed = all(report.passed for report in runtestprotocol(item, log=False))
            with (
                self.isolator.unisolated(),
                suppress(deadline.Stopped),
                audit.observing(guard),
                deadline.limit(_SECONDS),
            ):
                run_finalizers()
        if self.isolator.adapt(guard):
            self._run_test(item)
        elif guard.refusal and (passed or not limits.is_harmless(guard.refusal)):
            self.refusal = f"It {guard.refusal}."
        else:
            needs.guard = guard
            write_isolation(needs, self.script, set(), set())

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if harm := self.isolator.imports.harm:
            self.refusal = f"Importing it {harm}."
        with self.isolator.searching():
            for item in session.items:
                self._run_test(item)
        return True


def isolate_tests(request: IsolateRequest, _emit: Emit[IsolateEvent]) -> IsolateReply:
    """Gives the fixtures that the tests must take, the body of one more, and all that those need above them."""
    project, refusal = request["project"], None
    script = Script(project["module"])
    try:
        with opened_quietly(project), imported(project, as_written) as isolator:
            plugin = _NeedsPlugin(isolator, script)
            watch = _AssumptionWatch(request) if request["contract"]["assume"] else None
            sys.settrace(watch)
            try:
                run_pytest(request, ["--assert=plain", "--tb=no"], [plugin])
            finally:
                sys.settrace(None)
            refusal = plugin.refusal or (watch.refusal if watch else None)
    except (HarmfulImport, BadContract) as error:
        refusal = str(error)
    except CannotImport:
        # The tests may yet run at home, where nothing is known of what they touch.
        script.fixture("scratch_folders")
    fixtures = [name for name in FIXTURES if name in script.fixtures]
    return {
        "refusal": refusal,
        "fixtures": fixtures,
        "lines": list(dict.fromkeys(script.lines)),
        "imports": list(dict.fromkeys([*script.imports, *definitions(fixtures)])),
    }
