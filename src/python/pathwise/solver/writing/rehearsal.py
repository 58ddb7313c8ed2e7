"""Runs the lines of a test, as written, to see what there is to assert."""

import ast
import io
import os
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest

from pathwise import deadline
from pathwise.solver.modules import Edition
from pathwise.solver.stage import FOLDER, Stage
from pathwise.solver.writing import elsewhere
from pathwise.solver.writing.call import WrittenCall
from pathwise.solver.writing.script import Script
from pathwise.solver.writing.snapshot import Photographer, Snapshot

_SECONDS = 2


@dataclass
class Observation:
    result: Snapshot = field(default_factory=lambda: Snapshot("opaque"))
    same_as: str | None = None
    """The key of the watched value that the result is, if it is one."""
    error: Snapshot | None = None
    """Its type name is the exception's class, and its literal the message."""
    before: dict[str, Snapshot] = field(default_factory=dict)
    after: dict[str, Snapshot] = field(default_factory=dict)
    printed: dict[str, Snapshot] = field(default_factory=dict)
    files: dict[str, Snapshot | None] = field(default_factory=dict)
    """Those that the call changed: the text, something opaque for a folder, or None if it is gone."""


def folder_contents() -> dict[str, bytes | None]:
    paths = sorted(
        Path(folder, name) for folder, folders, files in os.walk(FOLDER) for name in folders + files
    )
    return {str(path.relative_to(FOLDER)): path.read_bytes() if path.is_file() else None for path in paths}


def _as_written(_tree: ast.Module, _path: str) -> None:
    pass


def _unsettled(tree: ast.Module, _path: str) -> None:
    elsewhere.Unsettle().visit(tree)


class Rehearsal:
    """Plays a test in the source as written, and then as if on other machines."""

    def __init__(self, module: str, stand_ins: str, uses_sets: bool) -> None:
        self.module = module
        self.here = Edition(_as_written, stand_ins, is_pure=True)
        self.elsewhere = Edition(_unsettled, stand_ins, is_pure=True)
        self.variants = (1, 2, 3, 4, 6) if uses_sets else (1,)
        elsewhere.install_hooks()

    def load(self) -> None:
        with self.here.active():
            self.here.load(self.module)
        with self.elsewhere.active(), Stage() as stage:
            elsewhere.move_elsewhere(stage, 1)
            Stage.current = None  # Importing is not under guard.
            self.elsewhere.load(self.module)

    def observe(self, script: Script, call: WrittenCall) -> list[Observation]:
        """Raises if the lines cannot even be set up."""
        with self.here.active():
            runs = [self.play(script, call, 0) for _ in range(2)]
        with self.elsewhere.active():
            return runs + [self.play(script, call, variant) for variant in self.variants]

    def play(self, script: Script, call: WrittenCall, variant: int) -> Observation:
        seen, camera = Observation(), Photographer(script)
        out, err = io.StringIO(), io.StringIO()
        with Stage() as stage, pytest.MonkeyPatch.context() as monkeypatch, deadline.limit(_SECONDS):
            names: dict[str, Any] = {"monkeypatch": monkeypatch, "tmp_path": Path(FOLDER), "result": None}
            monkeypatch.setattr(sys, "stdout", out)
            monkeypatch.setattr(sys, "stderr", err)
            if variant:
                elsewhere.move_elsewhere(stage, variant)
                monkeypatch.setenv("HOME", f"/home/user{variant}")
            exec("\n".join([*script.imports, *script.lines]), names)
            if variant:
                names.update(
                    {
                        name: elsewhere.unsettle(names[name])
                        for name in script.watched.values()
                        if name in names
                    }
                )
            watched = {
                key: compile(text, "<watched>", "eval")
                for key, text in script.watched.items()
                if not text.startswith("lambda")
            }
            seen.before = {key: camera.take(eval(code, names)) for key, code in watched.items()}
            files = folder_contents() if "tmp_path" in script.fixtures else {}
            try:
                exec("\n".join(call.lines(keeps_result=True)), names)
            except (Exception, SystemExit) as error:
                seen.error = camera.exception(error)
            values = {key: eval(code, names) for key, code in watched.items()}
            seen.result = camera.take(names["result"])
            seen.same_as = next(
                (
                    key
                    for key, value in values.items()
                    if value is names["result"] and seen.result.kind == "object"
                ),
                None,
            )
            seen.after = {key: camera.take(value) for key, value in values.items()}
            seen.printed = {"out": camera.take(out.getvalue()), "err": camera.take(err.getvalue())}
            now = folder_contents() if "tmp_path" in script.fixtures else {}
            for name in sorted(files.keys() | now.keys()):
                if name not in now:
                    seen.files[name] = None
                elif name not in files or files[name] != now[name]:
                    content = now[name]
                    is_text = content is not None and content.isascii() and b"\r" not in content
                    seen.files[name] = (
                        camera.take(content.decode())
                        if is_text and content is not None
                        else Snapshot("opaque")
                    )
        if stage.trespassed:
            raise PermissionError
        return seen
