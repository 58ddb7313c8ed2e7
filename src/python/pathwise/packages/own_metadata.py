"""At home a project is installed, so it can ask for its own version. Here its pyproject.toml must answer."""

import re
import sys
import tomllib
from contextlib import suppress
from pathlib import Path

from pathwise.folders import ROOT, SCRATCH
from pathwise.protocol import ProjectFile

_FOLDER = f"{SCRATCH}/metadata"


def supply(files: list[ProjectFile]) -> None:
    """It comes last on the path, so metadata among the project's files is found first."""
    for file in files:
        if Path(ROOT, file["path"]).name != "pyproject.toml":
            continue
        with suppress(tomllib.TOMLDecodeError, KeyError, TypeError, AttributeError, OSError):
            settings = tomllib.loads(file["text"])
            about = settings.get("project") or settings["tool"]["poetry"]
            name, version = about["name"], about.get("version", "0")
            folder = Path(_FOLDER, f"{re.sub(r'\W+', '_', name)}-0.dist-info")
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
            sys.path.append(_FOLDER)
