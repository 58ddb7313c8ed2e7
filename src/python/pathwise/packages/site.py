"""The packages that the host has supplied. Each has a folder of its own, and a request sees only those that it names."""

import binascii
import importlib
import io
import os
import pkgutil
import shutil
import sys
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from pathwise import deadline
from pathwise.folders import SITE
from pathwise.messages import Emit
from pathwise.packages import adapting
from pathwise.protocol import InstallEvent, InstallReply, InstallRequest
from pathwise.streams import Output

_IMPORT_SECONDS = 90
_SHARED_LIBRARIES = "/usr/lib"

_provided: dict[str, set[str]] = {}
"""The top-level modules of each package, by its id."""
_plugins: dict[str, list[str]] = {}
"""Of each package, the plugins of pytest that could be imported."""
_in_view: list[str] = []
_in_view_modules: set[str] = set()

modules: set[str] = set()
"""The top-level modules of all packages, and those that they have made up in `sys.modules`."""


def _unpack(wheel: bytes, folder: Path) -> None:
    with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
        # Pyodide's distribution has the libraries that its packages share as plain archives.
        is_shared = not any(".dist-info/" in name for name in archive.namelist())
        archive.extractall(_SHARED_LIBRARIES if is_shared else folder)
    folder.mkdir(parents=True, exist_ok=True)
    for library in folder.glob("*.data/p*lib"):
        shutil.copytree(library, folder, dirs_exist_ok=True)


def _link(folder: Path) -> None:
    """Loads the compiled modules, without starting them. JavaScript remembers a load, so it must not be undone.

    A module that is started in a request is then as new after it, even one that cannot be imported twice.
    """
    for library in sorted(folder.rglob("*.so")):
        with suppress(OSError):
            importlib.import_module("ctypes").CDLL(str(library))


def _try_import(name: str) -> bool:
    """The run itself meets any error again, and reports it from the user's line."""
    with suppress(BaseException), deadline.limit(_IMPORT_SECONDS):
        pkgutil.resolve_name(name)
        return True
    return False


@contextmanager
def _quietly() -> Iterator[None]:
    """The filters that a package adds as it is imported are dropped, as they are under pytest."""
    # A package that used JavaScript here would make the runtime unfit for any request.
    sys.modules["pyodide_js"] = None  # type: ignore[assignment]
    with redirect_stdout(Output()), redirect_stderr(Output()), warnings.catch_warnings(action="ignore"):
        yield
    del sys.modules["pyodide_js"]


def install(request: InstallRequest, emit: Emit[InstallEvent]) -> InstallReply:
    """It runs outside the isolation, so that every later request finds these modules imported."""
    added = {wheel["id"]: Path(SITE, wheel["id"]) for wheel in request["wheels"]}
    for wheel in request["wheels"]:
        emit({"doing": wheel["id"]})
        _unpack(binascii.a2b_base64(wheel["base64"]), added[wheel["id"]])
    for key, folder in added.items():
        _link(folder)
        _provided[key] = {
            name.partition(".")[0] for name in os.listdir(folder) if "-" not in name.partition(".")[0]
        }
        modules.update(_provided[key])
    path, before = sys.path[:], set(sys.modules)
    sys.path += [os.path.join(SITE, key) for key in request["ids"]]
    with _quietly():
        adapting.prepare({name for key in request["ids"] for name in _provided[key]})
        for name in adapting.with_companions(request["modules"]):
            emit({"doing": name})
            _try_import(name)
        for key, folder in added.items():
            points = (point for each in distributions(path=[str(folder)]) for point in each.entry_points)
            _plugins[key] = [
                each.name for each in points if each.group == "pytest11" and _try_import(each.module)
            ]
    modules.update(name.partition(".")[0] for name in sys.modules.keys() - before)
    modules.difference_update(sys.stdlib_module_names)
    sys.path[:] = path
    return {}


def hide(names: set[str]) -> None:
    """Call it inside the isolation. The packages' modules of these top-level names seem never to have been imported."""
    _in_view_modules.difference_update(names)
    if hidden := names & modules:
        for name in [name for name in sys.modules if name.partition(".")[0] in hidden]:
            del sys.modules[name]


def bring_into_view(ids: list[str]) -> None:
    """Call it inside the isolation, or in a runtime that serves nothing else."""
    _in_view[:] = ids
    _in_view_modules.update(*(_provided[key] for key in ids))
    sys.path += [folder for key in ids if (folder := os.path.join(SITE, key)) not in sys.path]
    hide(set().union(*_provided.values()) - _in_view_modules)


def plugins() -> list[str]:
    return [name for key in _in_view for name in _plugins[key]]


def uses_packages() -> bool:
    return any(map(library, _in_view_modules))


def library(name: str) -> Any:
    """A package's module, if the code has come to import it. A stand-in or a file of the user's is none."""
    module = sys.modules.get(name) if name.partition(".")[0] in _in_view_modules else None
    return module if type(module).__name__ != "StandIn" else None
