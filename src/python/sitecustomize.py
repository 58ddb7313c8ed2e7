"""Python runs this as it starts, so that importing from its archives is quick from the first module on."""

import zipimport
from typing import Any


def _filename(importer: Any, name: str) -> str:
    path, files = importer.prefix + name.rpartition(".")[2], importer._get_files()
    for suffix in ("/__init__.pyc", "/__init__.py", ".pyc", ".py"):
        if path + suffix in files:
            return f"{importer.archive}/{path}{suffix}"
    raise zipimport.ZipImportError(f"can't find module {name!r}", name=name)


# The original loads the module's code to learn its file's name, and the import then loads it again.
zipimport.zipimporter.get_filename = _filename  # type: ignore[method-assign, assignment]
