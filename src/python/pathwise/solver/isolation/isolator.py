"""Has the search run each input as its test will: with its paths sent to the scratch folder."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from types import FrameType
from unittest.mock import patch

from pathwise import clock, deadline
from pathwise.project import ROOT, TEMPORARY, own_modules
from pathwise.solver import guard
from pathwise.solver.isolation import leftovers
from pathwise.solver.isolation.importing import ImportLog
from pathwise.solver.isolation.mirror import Mirror
from pathwise.solver.isolation.pins import Pins
from pathwise.solver.isolation.set_up import Survey, in_force
from pathwise.solver.modules import Edition, as_written
from pathwise.solver.stage import FOLDER, OutOfBounds, Stage, clear_folder, is_within

_EXIT_SECONDS = 2


def _module_at(path: str) -> str:
    root = max((each for each in sys.path if is_within(path, each)), key=len, default=ROOT)
    return os.path.relpath(path, root).removesuffix(".py").removesuffix("/__init__").replace("/", ".")


class Isolator:
    def __init__(self, project_files: list[str], search: Edition, here: Edition, elsewhere: Edition) -> None:
        self.imports = ImportLog(project_files)
        self.pins = Pins(self.imports)
        self._editions = search, here, elsewhere
        self._environment = dict(os.environ)
        """As a test finds it, before its fixtures."""
        self._set_by_imports: dict[str, str] = {}
        self._mirror: Mirror | None = None
        self._late_import: str | None = None
        self._harm_by_import: dict[str, str | None] = {}
        """For each file that a call has imported."""

    def load(self, module: str) -> None:
        """Call it while the search's edition is active."""
        search, *others = self._editions
        with guard.observing(self.imports):
            search.load(module)
            before = leftovers.count()
            for edition in others:
                with edition.active():
                    edition.load(module)
        if leftovers.count() > before:
            self._watch_exit(module)

    def _watch_exit(self, module: str) -> None:
        """It takes an import of its own, since an exit handler may close what the search needs."""
        spare = Edition(as_written, self._editions[0].stand_ins, is_pure=True)
        with spare.active(), leftovers.collecting() as run_leftovers, guard.observing(self.imports):
            spare.load(module)
            with chdir(sys.path[0]), deadline.limit(_EXIT_SECONDS), self.imports.exiting():
                run_leftovers()

    def _find_pins(self) -> None:
        self.pins.find(own_modules(), self._editions[-1].modules)
        self._mirror = Mirror(self.pins) if any(pin.places for pin in self.pins.all) else None

    @contextmanager
    def searching(self) -> Iterator[None]:
        self._set_by_imports = dict(os.environ.items() - self._environment.items())
        self._environment = dict(os.environ)
        self._find_pins()
        self._editions[0].before_import = self._put_off_import
        clear_folder()
        with (
            patch.dict(os.environ, self._set_by_imports | {"TZ": "UTC"}, clear=True),
            in_force(["scratch_folders"], FOLDER),
        ):
            yield

    @contextmanager
    def unisolated(self) -> Iterator[None]:
        """As at the start of a test, so that a rehearsal shows whether the test's own lines are enough."""
        with (
            patch.dict(os.environ, self._environment, clear=True),
            patch.object(tempfile, "tempdir", TEMPORARY),
            chdir(sys.path[0]),
        ):
            yield

    def _put_off_import(self, path: str) -> None:
        """At home another test may have imported the module already, and with the real folders."""
        stage = guard.observer
        if isinstance(stage, Stage) and path not in self._harm_by_import:
            self._late_import = path
            raise OutOfBounds
        if isinstance(stage, Stage) and (harm := self._harm_by_import[path]):
            stage.refuse(f"imports a module that {harm}")

    def _import_late(self, path: str) -> None:
        before, self.imports.harm = own_modules(), None
        with self.unisolated(), suppress(BaseException):
            self.load(_module_at(path))
        self._harm_by_import[path] = self.imports.harm
        if self.imports.harm:
            for name in own_modules().keys() - before.keys():
                parent, _, child = name.rpartition(".")
                del sys.modules[name]
                getattr(before.get(parent), "__dict__", {}).pop(child, None)

    def prepare(self, stage: Stage) -> None:
        for pin in self.pins.all:
            pin.apply(stage)
        if self._mirror:
            stage.suppliers.append(self._mirror)

    def adapt(self, stage: Stage) -> bool:
        """Learns from a run. Says whether it is worth running again."""
        if path := self._late_import:
            self._late_import = None
            self._import_late(path)
        elif not (stage.outside and self.pins.learn(stage.outside)):
            return False
        self._find_pins()
        return True

    @contextmanager
    def surveying(self) -> Iterator[Survey]:
        """Watches one run more closely than the search can afford to. The caller adds the run's stage."""
        survey = Survey(self.pins.all, self._set_by_imports)

        def note(frame: FrameType, event: str, _: object) -> None:
            if event == "call" and guard.is_users(frame):
                survey.ran[frame.f_code] = frame.f_globals

        reads = clock.host.zoneReads()
        sys.setprofile(note)
        try:
            yield survey
        finally:
            sys.setprofile(None)
        survey.reads_local_time = clock.host.zoneReads() > reads
