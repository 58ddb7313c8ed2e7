"""The folders that the package works in, and the only code that deletes any.

They all lie under one root, which the host names in PATHWISE_DISPOSABLE_ROOT before it imports the package.
Pyodide gives the whole of its in-memory file system, and the unit tests give a scratch folder. With no root,
the package can be imported, but it refuses to delete anything.
"""

import os
import shutil
from contextlib import suppress

# It is taken out of the environment, where the user's code would see it.
_GIVEN = os.environ.pop("PATHWISE_DISPOSABLE_ROOT", "")
TOP = os.path.realpath(_GIVEN or "/")

ROOT = os.path.join(TOP, "project")
"""The user's files."""
HOME = os.path.join(TOP, "home/pathwise")
TMP = os.path.join(TOP, "tmp")
SCRATCH = f"{TMP}/pathwise"
TEMPORARY = f"{SCRATCH}/temporary"
"""Where `tempfile` puts the files of the user's code."""
SITE = os.path.join(TOP, "lib/site")
"""Other people's packages."""
COMPILED = os.path.join(TOP, "lib/compiled")
"""Bytecode that outlasts a request."""


def _check_given(path: str) -> None:
    parent, name = os.path.split(path)
    # Only the parent is resolved, since deleting a link leaves its target alone.
    if not _GIVEN or name in ("", ".", "..") or os.path.commonpath([TOP, os.path.realpath(parent)]) != TOP:
        raise PermissionError(f"{path} is not inside PATHWISE_DISPOSABLE_ROOT, so it is left alone.")


def empty(folder: str) -> None:
    """Leaves the folder there, with nothing in it."""
    _check_given(folder)
    shutil.rmtree(folder, ignore_errors=True)
    os.makedirs(folder, exist_ok=True)


def remove(path: str) -> None:
    """Deletes a folder, a file or a link."""
    _check_given(path)
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        os.unlink(path)


def unlock(path: str) -> None:
    """A folder that a test left read-only could not be emptied, and its files would reach the next run."""
    _check_given(path)
    pending = [path]
    while pending:
        folder = pending.pop()
        if os.path.isdir(folder) and not os.path.islink(folder):
            os.chmod(folder, 0o777)
            pending += [f"{folder}/{name}" for name in os.listdir(folder)]
