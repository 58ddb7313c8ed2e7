"""Makes the search run each input as its test will, with its paths sent to the scratch folder."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from functools import partial
from types import FrameType
from unittest.mock import patch

from pathwise import clock, deadline
from pathwise.folders import ROOT, TEMPORARY
from pathwise.project import own_modules
from pathwise.solver import audit
from pathwise.solver.hermetic import finalizers
from pathwise.solver.hermetic.fixture_table import fixtures_applied
from pathwise.solver.hermetic.importing import ImportLog
from pathwise.solver.hermetic.mirror import mirror
from pathwise.solver.hermetic.needs import Needs
from pathwise.solver.hermetic.overrides import Overrides
from pathwise.solver.modules import InstrumentedImport, as_written
from pathwise.solver.side_effects import FOLDER, SideEffectGuard, SideEffectRefused, clear_folder, is_within
from pathwise.solver.writing import nondeterminism
from pathwise.solver.writing.other_machine import as_other_machine

_EXIT_SECONDS = 2


def _module_at(path: str) -> str:
    root = max((each for each in sys.path if is_within(path, each)), key=len, default=ROOT)
    return os.path.relpath(path, root).removesuffix(".py").removesuffix("/__init__").replace("/", ".")


class Isolator:
    """Holds three imports of the user's files: one for the search, and two for dry runs."""

    def __init__(self, project_files: list[str], search: InstrumentedImport) -> None:
        self.imports = ImportLog(project_files)
        self.overrides = Overrides(self.imports)
        self.script: str | None = None
        """The module that each test runs afresh, so that none can override its names."""
        self._search = search
        self.plain = InstrumentedImport(as_written, search.stand_ins)
        self.perturbed = InstrumentedImport(
            nondeterminism.perturbed, search.stand_ins, importing=partial(as_other_machine, 1)
        )
        nondeterminism.install_hooks()
        self._environment = dict(os.environ)
        """The environment as a test finds it, before its fixtures."""
        self._set_by_imports: dict[str, str] = {}
        self._has_paths = False
        self._late_import: str | None = None
        self._harm_by_import: dict[str, str | None] = {}
        """What importing it would destroy, for each file that a call has imported."""

    def load(self, module: str) -> None:
        """Call it while the search's own import is active."""
        with audit.observing(self.imports):
            self._search.load(module)
            before = finalizers.count()
            for instrumented in (self.plain, self.perturbed):
                with instrumented.active():
                    instrumented.load(module)
        if finalizers.count() > before:
            self._watch_exit(module)

    def _watch_exit(self, module: str) -> None:
        """It takes an import of its own, since an exit handler may close what the search needs."""
        spare = InstrumentedImport(as_written, self._search.stand_ins)
        with spare.active(), finalizers.collecting() as run_finalizers, audit.observing(self.imports):
            spare.load(module)
            exiting = patch.object(self.imports, "is_exiting", True)
            with chdir(sys.path[0]), deadline.limit(_EXIT_SECONDS), exiting:
                run_finalizers()

    def _find_overrides(self) -> None:
        modules = {name: module for name, module in own_modules().items() if name != self.script}
        self.overrides.find(modules, self.perturbed.modules)
        self._has_paths = any(override.places for override in self.overrides.all)

    @contextmanager
    def searching(self) -> Iterator[None]:
        self._set_by_imports = dict(os.environ.items() - self._environment.items())
        self._environment = dict(os.environ)
        self._find_overrides()
        self._search.before_import = self._put_off_import
        clear_folder()
        with (
            patch.dict(os.environ, self._set_by_imports | {"TZ": "UTC"}, clear=True),
            fixtures_applied(["scratch_folders"], FOLDER),
        ):
            yield

    @contextmanager
    def unisolated(self) -> Iterator[None]:
        """As at the start of a test, so that a dry run shows whether the test's own lines are enough."""
        with (
            patch.dict(os.environ, self._environment, clear=True),
            patch.object(tempfile, "tempdir", TEMPORARY),
            chdir(sys.path[0]),
        ):
            yield

    def _put_off_import(self, path: str) -> None:
        """At home another test may have imported the module already, and with the real folders."""
        guard = audit.observer
        if isinstance(guard, SideEffectGuard) and path not in self._harm_by_import:
            self._late_import = path
            raise SideEffectRefused
        if isinstance(guard, SideEffectGuard) and (harm := self._harm_by_import[path]):
            guard.refuse(f"imports a module that {harm}")

    def _import_late(self, path: str) -> None:
        before, module, self.imports.harm = own_modules(), _module_at(path), None
        with self.unisolated(), suppress(BaseException):
            self.load(module)
        self._harm_by_import[path] = self.imports.harm
        if self.imports.harm:
            for name in own_modules().keys() - before.keys():
                parent, _, child = name.rpartition(".")
                del sys.modules[name]
                getattr(before.get(parent), "__dict__", {}).pop(child, None)

    def prepare(self, guard: SideEffectGuard) -> None:
        for override in self.overrides.all:
            override.apply(guard)
        if self._has_paths:
            guard.suppliers.append(partial(mirror, self.overrides, guard))

    def adapt(self, guard: SideEffectGuard) -> bool:
        """Learns from a run. Says whether it is worth running again."""
        if path := self._late_import:
            self._late_import = None
            self._import_late(path)
        elif not (guard.outside and self.overrides.learn(guard.outside)):
            return False
        self._find_overrides()
        return True

    @contextmanager
    def recording_needs(self) -> Iterator[Needs]:
        """Watches one run more closely than the search can afford to. The caller adds the run's guard."""
        needs = Needs(self.overrides.all, self._set_by_imports)

        def note(frame: FrameType, event: str, _: object) -> None:
            if event == "call" and audit.is_user_frame(frame):
                needs.ran[frame.f_code] = frame.f_globals

        reads = clock.host.zoneReads()
        sys.setprofile(note)
        try:
            yield needs
        finally:
            sys.setprofile(None)
        needs.reads_local_time = clock.host.zoneReads() > reads
