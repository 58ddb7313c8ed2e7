"""Gives a path that was sent to `tmp_path` the folders and data files that it has at home."""

import os
import shutil
import sys
from functools import partial
from pathlib import Path

from pathwise.solver import audit
from pathwise.solver.hermetic.overrides import Overrides, real_folders, scratch_name
from pathwise.solver.infer.sources import path_of
from pathwise.solver.side_effects import SideEffectGuard, is_within
from pathwise.solver.writing.literals import in_scratch, quoted
from pathwise.solver.writing.script import Script


def _write_copy(original: str, name: str, script: Script) -> None:
    module = sys.modules[script.module]
    beside = quoted(os.path.relpath(original, os.path.dirname(path_of(module))))
    source = f"{script.name_of(Path)}({script.name_of(module)}.__file__).parent / {beside}"
    script.lines.append(f"{script.name_of(shutil)}.copyfile({source}, {in_scratch(name)})")


def make_folder(guard: SideEffectGuard, name: str) -> None:
    path = Path(guard.folder, name)
    is_blocked = any(os.path.lexists(each) and not each.is_dir() for each in path.parents)
    if not is_blocked and not os.path.lexists(path):
        path.mkdir(parents=True)
        line = f"({in_scratch(name)}).mkdir({'parents=True' if '/' in name else ''})"
        guard.supplied.append(lambda script: script.lines.append(line))


def mirror(overrides: Overrides, guard: SideEffectGuard, given: str, access: audit.Access) -> bool:
    if not os.path.isabs(given):
        return False
    name = os.path.relpath(given, guard.folder)
    parent = os.path.dirname(name) or "."
    originals = [os.path.join(each, name) for each in real_folders()]
    for place in (each for override in overrides.all for each in override.places):
        target = scratch_name(place)
        # The folder of an absolute path is taken to exist, as /var/log does.
        if is_within(name, target) and place == f"/{target}":
            make_folder(guard, os.path.dirname(target) or ".")
            if name != target:
                make_folder(guard, target)
    if any(os.path.isdir(os.path.dirname(each)) for each in originals):
        make_folder(guard, parent)
    if any(map(os.path.isdir, originals)):
        make_folder(guard, name)
        return True
    original = next((each for each in originals if each in overrides.imports.project_files), None)
    if original is None or not os.path.isdir(os.path.dirname(given)):
        return False
    shutil.copyfile(original, given)
    guard.supplied.append(partial(_write_copy, original, name))
    return True
