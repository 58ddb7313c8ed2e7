"""Finds the isolation that tests need which the solver did not write, such as an LLM's."""

import os
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

from pathwise import deadline, limits
from pathwise.messages import Emit, Json
from pathwise.project import SCRATCH
from pathwise.runner.session import run_pytest
from pathwise.solver import guard
from pathwise.solver.isolation import leftovers
from pathwise.solver.isolation.isolator import Isolator
from pathwise.solver.isolation.mirror import Mirror
from pathwise.solver.isolation.set_up import FIXTURES, definitions, write_isolation
from pathwise.solver.modules import Edition, as_written
from pathwise.solver.stage import FOLDER, Stage, is_within
from pathwise.solver.workshop import CannotImport, Harmful, imported, opened_quietly
from pathwise.solver.writing.rehearsal import Rehearsal
from pathwise.solver.writing.script import Script
from pathwise.stand_ins.missing import stand_in_code

_SECONDS = 3


class _TestStage(Stage):
    def on_path(self, name: str, access: guard.Access) -> None:
        """`tmpdir` and `tmp_path_factory` are as safe as `tmp_path`."""
        if not is_within(os.path.abspath(name), f"{SCRATCH}/pytest"):
            super().on_path(name, access)


class _Surveyor:
    """A pytest plugin that runs each test as the solver runs an input."""

    def __init__(self, isolator: Isolator, script: Script) -> None:
        self.isolator = isolator
        self.script = script
        self.refusal: str | None = None
        self._stage = _TestStage()

    @pytest.fixture
    def tmp_path(self) -> Path:
        return Path(FOLDER)

    @pytest.hookimpl(wrapper=True)
    def pytest_collection(self) -> Generator[None, Any, Any]:
        with guard.observing(self.isolator.imports):
            return (yield)

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self) -> Generator[None, Any, Any]:
        with guard.observing(self._stage), deadline.limit(_SECONDS):
            return (yield)

    pytest_runtest_setup = pytest_runtest_teardown = pytest_runtest_call

    def _survey(self, item: pytest.Item) -> None:
        stage = self._stage = _TestStage()
        # The test was written for a working folder that holds the project's data.
        mirror = Mirror(self.isolator.pins)
        stage.suppliers.append(lambda stage, name, access: mirror(stage, os.path.abspath(name), access))
        with (
            self.isolator.surveying() as survey,
            stage,
            guard.observing(None),
            leftovers.collecting() as run_leftovers,
        ):
            self.isolator.prepare(stage)
            passed = all(report.passed for report in runtestprotocol(item, log=False))
            with (
                self.isolator.unisolated(),
                suppress(deadline.Stopped),
                guard.observing(stage),
                deadline.limit(_SECONDS),
            ):
                run_leftovers()
        if self.isolator.adapt(stage):
            self._survey(item)
        elif stage.refusal and (passed or not limits.is_harmless(stage.refusal)):
            self.refusal = f"It {stage.refusal}."
        else:
            survey.stage = stage
            write_isolation(survey, self.script, set(), set())

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if harm := self.isolator.imports.harm:
            self.refusal = f"Importing it {harm}."
        with self.isolator.searching():
            for item in session.items:
                self._survey(item)
        return True


def isolate_tests(request: Json, _emit: Emit) -> Json:
    """Gives the fixtures that the tests must take, the body of one more, and all that those need above them."""
    files, refusal = request["project"]["files"], None
    script = Script(request["project"]["module"])
    try:
        with opened_quietly(request["project"]) as opened:
            stand_ins = stand_in_code(files, opened.module)
            rehearsal = Rehearsal(opened.module, stand_ins, [])
            with imported(files, Edition(as_written, stand_ins, is_pure=True), rehearsal) as isolator:
                surveyor = _Surveyor(isolator, script)
                run_pytest(request, ["--assert=plain", "--tb=no"], [surveyor])
                refusal = surveyor.refusal
    except Harmful as error:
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
