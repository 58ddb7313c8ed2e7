"""Gives a path that was sent to `tmp_path` the folders and data files that it has at home."""

import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from pathwise.solver import guard
from pathwise.solver.infer.sources import path_of
from pathwise.solver.isolation.pins import Pins, real_folders, scratch_name
from pathwise.solver.stage import Stage, is_within
from pathwise.solver.writing.literals import in_scratch, quoted
from pathwise.solver.writing.script import Script


class Folder:
    def write_at(self, name: str, script: Script) -> None:
        script.lines.append(f"({in_scratch(name)}).mkdir({'parents=True' * ('/' in name)})")


class Copy(NamedTuple):
    original: str

    def write_at(self, name: str, script: Script) -> None:
        module = sys.modules[script.module]
        beside = quoted(os.path.relpath(self.original, os.path.dirname(path_of(module))))
        original = f"{script.name_of(Path)}({script.name_of(module)}.__file__).parent / {beside}"
        script.lines.append(f"{script.name_of(shutil)}.copyfile({original}, {in_scratch(name)})")


def make_folder(stage: Stage, name: str) -> None:
    path = Path(stage.folder, name)
    is_blocked = any(os.path.lexists(each) and not each.is_dir() for each in path.parents)
    if not is_blocked and not os.path.lexists(path):
        path.mkdir(parents=True)
        stage.supplied.append((name, Folder()))


class Mirror:
    def __init__(self, pins: Pins) -> None:
        self.pins = pins

    def __call__(self, stage: Stage, given: str, access: guard.Access) -> bool:
        if not os.path.isabs(given):
            return False
        name = os.path.relpath(given, stage.folder)
        parent = os.path.dirname(name) or "."
        originals = [os.path.join(each, name) for each in real_folders()]
        for place in (each for pin in self.pins.all for each in pin.places):
            target = scratch_name(place)
            # The folder of an absolute path is taken to exist, as /var/log does.
            if is_within(name, target) and place == f"/{target}":
                make_folder(stage, os.path.dirname(target) or ".")
                if name != target:
                    make_folder(stage, target)
        if any(os.path.isdir(os.path.dirname(each)) for each in originals):
            make_folder(stage, parent)
        if any(map(os.path.isdir, originals)):
            make_folder(stage, name)
            return True
        original = next((each for each in originals if each in self.pins.imports.project_files), None)
        if original is None or not os.path.isdir(os.path.dirname(given)):
            return False
        shutil.copyfile(original, given)
        stage.supplied.append((name, Copy(original)))
        return True
