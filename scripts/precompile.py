"""Packs the runtime's Python into archives, with bytecode. It runs inside Pyodide.

Bytecode doubles a module's size, so a library's module gets it only if a real run imports it.
Source is always kept, for tracebacks and `inspect`. Entries are stored as they are, since an archive
that is compressed whole is a third smaller than one whose entries are compressed one by one.
"""

import ast
import importlib
import importlib.util
import marshal
import sys
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

Entries = dict[str, bytes]

# `build-runtime.ts` mounts these.
_SOURCE, _WHEELS, _OUT = Path("/source"), Path("/wheels"), Path("/out")
_UNCHECKED_HASH = (1).to_bytes(4, "little")
_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
_START = "sitecustomize.py"
_KEPT_LEXERS = ("__init__.py", "_mapping.py", "python.py", "diff.py")
_ALSO_IMPORTED = (
    "asyncio calendar colorsys csv dataclasses decimal fractions graphlib heapq ipaddress logging "
    "pdb queue random sqlite3 statistics string textwrap unittest.mock urllib.parse uuid "
    "concurrent.futures.thread doctest mimetypes symtable tracemalloc"
)


def _read(archive: Path) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(archive) as opened:
        for name in opened.namelist():
            if not name.endswith("/"):
                yield name, opened.read(name)


def _without_docstrings(source: bytes) -> ast.Module:
    """`-OO` would also take out the asserts, which pytest's own checks rely on."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, _DOCUMENTED) and ast.get_docstring(node) is not None:
            node.body = node.body[1:] or [ast.copy_location(ast.Pass(), node.body[0])]
    return tree


def _write(
    target: str,
    mounted_at: str,
    entries: Entries,
    compiles: Callable[[str], bool],
    keeps_docstrings: bool = False,
) -> None:
    with zipfile.ZipFile(_OUT / target, "w") as archive:
        for name, content in sorted(entries.items()):
            archive.writestr(zipfile.ZipInfo(name), content)
            if name.endswith(".py") and compiles(name):
                source = content if keeps_docstrings else _without_docstrings(content)
                code = compile(source, f"{mounted_at}/{name}", "exec", dont_inherit=True)
                header = importlib.util.MAGIC_NUMBER + _UNCHECKED_HASH + importlib.util.source_hash(content)
                archive.writestr(zipfile.ZipInfo(f"{name}c"), header + marshal.dumps(code))


def _is_needed(name: str) -> bool:
    if name.startswith("pygments/lexers/"):
        return name.rpartition("/")[2] in _KEPT_LEXERS
    return not name.startswith("coverage/htmlfiles/")


def _imported_by_a_run(wheels: list[Path]) -> set[str]:
    sys.path += map(str, [*wheels, _SOURCE])
    sys.dont_write_bytecode = True
    importlib.import_module("pathwise.lean_imports").import_test_tools()
    for name in _ALSO_IMPORTED.split():
        importlib.import_module(name)
    sample = Path("/tmp/test_sample.py")
    sample.write_text("def test_failing(tmp_path):\n    assert [1] == [2]\n")
    importlib.import_module("pytest").main([str(sample), "--capture=sys", "--color=no", "-pno:faulthandler"])
    paths = {name.replace(".", "/") for name in sys.modules}
    return {f"{path}.py" for path in paths} | {f"{path}/__init__.py" for path in paths}


def pack_libraries() -> None:
    wheels = sorted(_WHEELS.glob("*.whl"))
    imported = _imported_by_a_run(wheels)
    stdlib = next(entry for entry in sys.path if entry.endswith(".zip"))
    library = dict(_read(Path(stdlib))) | {_START: (_SOURCE / _START).read_bytes()}
    # A user's code may read the standard library's docstrings, as `functools.wraps` does.
    _write("python_stdlib.zip", stdlib, library, {*imported, _START}.__contains__, keeps_docstrings=True)
    packages = {name: content for wheel in wheels for name, content in _read(wheel) if _is_needed(name)}
    _write("packages.zip", "/lib/packages.zip", packages, imported.__contains__)


def pack_pathwise() -> None:
    entries = {str(path.relative_to(_SOURCE)): path.read_bytes() for path in _SOURCE.glob("pathwise/**/*.py")}
    _write("pathwise.zip", "/lib/pathwise.zip", entries, lambda _: True)
