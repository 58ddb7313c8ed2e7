"""Imports a file whose top level would ask for input."""

import ast
import importlib
import importlib.util
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import cast

from pathwise.file_cache import remembered
from pathwise.folders import ROOT
from pathwise.scripts.template import import_without_asking
from pathwise.syntax import room_for_deep_trees
from pathwise.trees import Definition, definitions_in

_MAY_ASK = re.compile(r"\b(input|getpass|argv|stdin|parse_args)\b")
_IMPORTS = ast.Import | ast.ImportFrom


def _running(node: ast.AST) -> Iterator[ast.AST]:
    """The parts of some code that can run on import, if it does."""
    for child in ast.iter_child_nodes(node):
        is_for_main = isinstance(child, ast.If) and "__main__" in ast.unparse(child.test)
        if not is_for_main and not isinstance(child, Definition | ast.Lambda):
            yield child
            yield from _running(child)


def _asks(node: ast.AST, asking: set[str], imported: set[str]) -> bool:
    match node:
        case ast.Call(ast.Name(name)):
            return name in asking
        case ast.Call(ast.Attribute(value, name)):
            owner = ast.unparse(value)
            is_own = name in asking and owner.partition(".")[0] not in imported
            return is_own or name == "getpass" or (owner.endswith("stdin") and name.startswith("read"))
        case ast.Subscript(value, ast.Constant(int(index))):
            return index > 0 and ast.unparse(value).endswith("argv")
        case ast.Assign([ast.Tuple()], value):
            return "argv" in ast.unparse(value)
        case ast.For(iter=lines) | ast.comprehension(iter=lines):
            return ast.unparse(lines).endswith("stdin")
    return False


@room_for_deep_trees()
def _asks_on_import(text: str) -> bool:
    try:
        tree = ast.parse(text if _MAY_ASK.search(text) else "")
    except (SyntaxError, ValueError):
        return False
    imported = {each.asname or each.name for each in ast.walk(tree) if isinstance(each, ast.alias)}
    bodies = [(each.name, list(_running(each))) for each in definitions_in(tree)]
    classes = (each for each in tree.body if isinstance(each, ast.ClassDef))
    bodies += [
        (cls.name, list(_running(each)))
        for cls in classes
        for each in definitions_in(cls)
        if each.name == "__init__"
    ]
    asking = {"input", "getpass", "parse_args"} - {name for name, _ in bodies if name == "input"}

    def any_asks(nodes: list[ast.AST]) -> bool:
        return any(_asks(each, asking, imported) for each in nodes)

    while more := {name for name, nodes in bodies if name not in asking and any_asks(nodes)}:
        asking |= more
    return any_asks(list(_running(tree)))


@cache
def _file_asks(path: str) -> bool:
    """It is asked for each name that a test mentions. The cache ends with the request."""
    return remembered("asks", path, _asks_on_import)


def asks_on_import(name: str) -> bool:
    """Whether this is a file of the user's whose top level reads the keyboard or the command line."""
    try:
        spec = importlib.util.find_spec(name)
    except (ImportError, ValueError):
        return False
    path = (spec and spec.origin) or ""
    return path.startswith(f"{ROOT}/") and _file_asks(path)


def import_module(name: str) -> ModuleType:
    """Imports it as its tests will."""
    if package := name.rpartition(".")[0]:
        # Looking for the module imports its package too, and would hide an error there.
        importlib.import_module(package)
    if name not in sys.modules and asks_on_import(name):
        return cast(ModuleType, import_without_asking(name))  # type: ignore[no-untyped-call]
    return importlib.import_module(name)


def import_definitions(name: str) -> None:
    """Gives the names of a script something to stand for, without running any of its program."""
    spec = importlib.util.find_spec(name)
    assert spec and spec.origin and isinstance(spec.loader, SourceFileLoader)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    for each in ast.parse(spec.loader.get_source(name) or "").body:
        if isinstance(each, _IMPORTS | Definition | ast.ClassDef):
            with suppress(*(() if isinstance(each, _IMPORTS) else (Exception,))):
                exec(spec.loader.source_to_code(ast.Module([each], []), spec.origin), vars(module))
    # Even a file with no definition must have come by the loader, which is what numbers its probes.
    spec.loader.get_code(name)
