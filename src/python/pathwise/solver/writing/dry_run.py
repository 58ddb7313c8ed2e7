"""Runs the lines of a test, as written, to see what there is to assert."""

import os
import re
import sys
import tracemalloc
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pytest
from _pytest.capture import CaptureIO

from pathwise import deadline
from pathwise.folders import SCRATCH
from pathwise.protocol import ProjectDescription
from pathwise.solver import audit
from pathwise.solver.hermetic import finalizers
from pathwise.solver.hermetic.fixture_table import fixtures_applied
from pathwise.solver.hermetic.isolator import Isolator
from pathwise.solver.side_effects import SideEffectGuard, folder_contents
from pathwise.solver.writing import nondeterminism
from pathwise.solver.writing.call import WrittenCall
from pathwise.solver.writing.other_machine import as_other_machine
from pathwise.solver.writing.schedules import under_other_schedules
from pathwise.solver.writing.script import Script
from pathwise.solver.writing.snapshot import Snapshot
from pathwise.solver.writing.snapshot_builder import SnapshotBuilder
from pathwise.solver.writing.wider import widen
from pathwise.syntax import room_for_deep_trees
from pathwise.threads.scheduler import Scheduler

_SECONDS = 2
_MAX_MEGABYTES = 256
_FOLDERS = [f"{SCRATCH}/{name}" for name in ("runs/first", "runs/a.b/c/test_second0", "pytest-of-Ann-0")]
"""Each run has its own `tmp_path`, so that nothing is asserted of its name or its depth."""
_MAY_BE_UNORDERED = re.compile(r"[sS]et\b|\{|\.keys\(\)")
_MAY_BE_INEXACT = re.compile(r"math|statistics|\*\*|linalg|dir\(|glob|walk")


@dataclass
class Observation:
    result: Snapshot = field(default_factory=lambda: Snapshot("opaque"))
    returned: Snapshot | None = None
    """What a generator gave as it ended."""
    same_as: str | None = None
    """The key of the watched value that the result is, if it is one."""
    error: Snapshot | None = None
    """Its type name is the exception's class, and its literal the message."""
    before: dict[str, Snapshot] = field(default_factory=dict)
    after: dict[str, Snapshot] = field(default_factory=dict)
    printed: dict[str, Snapshot] = field(default_factory=dict)
    files: dict[str, Snapshot | None] = field(default_factory=dict)
    """Those that the call changed: the text, something opaque for a folder, or None if it is gone."""
    modes: dict[str, int] = field(default_factory=dict)
    """The permissions that the call gave to what is still there."""


def _changed_files(
    before: dict[str, bytes | None], after: dict[str, bytes | None], snapshots: SnapshotBuilder
) -> dict[str, Snapshot | None]:
    changed: dict[str, Snapshot | None] = {}
    for name in sorted(before.keys() | after.keys()):
        if name not in after:
            changed[name] = None
        elif name not in before or before[name] != after[name]:
            text = (after[name] or b"").decode("latin-1")
            is_text = after[name] is not None and text.isascii() and "\r" not in text
            changed[name] = snapshots.take(text) if is_text else Snapshot("opaque")
    return changed


class NotIsolated(Exception):
    """The lines of a test do not keep it from the machine. The message follows "the code"."""


@contextmanager
def _within_memory() -> Iterator[None]:
    """A made-up size can take gigabytes, which are quick to get here and may not be at home."""
    tracemalloc.start()
    try:
        yield
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    if peak > _MAX_MEGABYTES * 2**20:
        raise NotIsolated(f"takes over {_MAX_MEGABYTES} MB of memory")


class DryRunner:
    """Runs a test against the source as written, and then as if on other machines."""

    def __init__(self, isolator: Isolator, project: ProjectDescription) -> None:
        self.isolator = isolator
        self.module = project["module"]
        texts = [file["text"] for file in project["files"]]
        self.variants: tuple[int, ...] = (1,)
        if any(map(_MAY_BE_UNORDERED.search, texts)):
            self.variants = (1, 2, 3, 4, 6)
        elif any(map(_MAY_BE_INEXACT.search, texts)):
            self.variants = (1, 2)
        self._has_used_files = False
        self._was_refused = False
        self._has_started_threads = False

    @room_for_deep_trees()
    def _import_afresh(self) -> None:
        """Code that goes to a file only on its first call would otherwise seem to need no isolation."""
        plain = self.isolator.plain
        names, plain.modules = list(plain.modules), {}
        with plain.active(), self.isolator.unisolated():
            for name in (self.module, *names):
                plain.load(name)
        self._has_used_files = self._was_refused = False

    def observe(self, script: Script, call: WrittenCall) -> list[Observation]:
        """Raises if the lines cannot even be set up."""
        if self._was_refused or (self._has_used_files and "scratch_folders" not in script.fixtures):
            self._import_afresh()
        with self.isolator.plain.active():
            runs = [self.run(script, call, 0, _FOLDERS[0])]
            with _within_memory():
                runs.append(self.run(script, call, 0, _FOLDERS[1]))
            if self._has_started_threads:
                runs += under_other_schedules(partial(self.run, script, call, 0, _FOLDERS[0]))
        with self.isolator.perturbed.active():
            return runs + [self.run(script, call, variant, _FOLDERS[2]) for variant in self.variants]

    def run(
        self,
        script: Script,
        call: WrittenCall,
        variant: int,
        folder: str = _FOLDERS[0],
        scheduler: Scheduler | None = None,
    ) -> Observation:
        os.makedirs(folder, exist_ok=True)
        guard, when = SideEffectGuard(folder), ""
        guard.scheduler = scheduler or guard.scheduler
        try:
            with (
                self.isolator.unisolated(),
                guard,
                audit.observing(None),
                finalizers.collecting() as run_finalizers,
            ):
                with (
                    as_other_machine(variant) if variant else nullcontext(),
                    fixtures_applied(script.fixtures, folder) as names,
                    deadline.limit(_SECONDS),
                ):
                    # The folder was made before the clock was moved.
                    os.utime(folder)
                    exec("\n".join(script.imports), names)
                    with audit.observing(guard):
                        seen = _perform(script, call, names, variant, guard)
                        # A test's variables go before its fixtures end.
                        names.clear()
                when = "" if guard.refusal else "leaves work for after the test that "
                with audit.observing(guard), deadline.limit(_SECONDS):
                    run_finalizers()
                return seen
        finally:
            self._has_started_threads = bool(guard.scheduler and guard.scheduler.main.children)
            self._has_used_files |= guard.touched_files
            if guard.refusal:
                self._was_refused = True
                raise NotIsolated(when + guard.refusal)


def _perform(
    script: Script, call: WrittenCall, names: dict[str, Any], variant: int, guard: SideEffectGuard
) -> Observation:
    folder = str(names["tmp_path"])
    seen, snapshots = Observation(), SnapshotBuilder(script, folder)
    out, err = CaptureIO(), CaptureIO()
    names["monkeypatch"].setattr(sys, "stdout", out)
    names["monkeypatch"].setattr(sys, "stderr", err)
    names["result"] = None
    exec("\n".join(script.lines), names)
    for name in names.keys() & script.watched.values() if variant else ():
        names[name] = widen(nondeterminism.reorder_set(names[name]))
    watched = {key: text for key, text in script.watched.items() if not text.startswith("lambda")}
    seen.before = {key: snapshots.take(eval(text, names)) for key, text in watched.items()}
    files = folder_contents(folder) if "tmp_path" in script.fixtures else {}
    guard.modes.clear()
    try:
        exec("\n".join(call.lines(keeps_result=True)), names)
    except (Exception, SystemExit, pytest.fail.Exception) as error:
        seen.error = snapshots.exception(error)
    if call.returned and not seen.error:
        seen.returned = snapshots.take(eval(call.returned, names))
    values = {key: eval(text, names) for key, text in watched.items()}
    seen.result = snapshots.take(names["result"])
    if seen.result.kind == "object":
        seen.same_as = next((key for key, value in values.items() if value is names["result"]), None)
    seen.after = {key: snapshots.take(value) for key, value in values.items()}
    seen.printed = {"out": snapshots.take(out.getvalue()), "err": snapshots.take(err.getvalue())}
    if "tmp_path" in script.fixtures:
        left = folder_contents(folder)
        seen.files = _changed_files(files, left, snapshots)
        seen.modes = {name: mode for name, mode in guard.modes.items() if name in left}
    return seen
