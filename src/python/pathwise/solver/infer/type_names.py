"""The names that annotations may use, among them those that a module defines only for a type checker."""

import ast
import os
import typing
from contextlib import suppress
from pathlib import Path
from typing import Any

from pathwise import deadline
from pathwise.folders import ROOT

_SECONDS = 5

_known: dict[str, dict[str, Any]] = {}


def _type_checking_statements(tree: ast.Module) -> list[ast.stmt]:
    return [
        statement
        for node in tree.body
        if isinstance(node, ast.If) and ast.unparse(node.test).rpartition(".")[2] == "TYPE_CHECKING"
        for statement in node.body
    ]


def _with_type_checking_names(path: str, names: dict[str, Any]) -> dict[str, Any]:
    """Runs each statement under `if TYPE_CHECKING` in a copy of the globals, and passes over those that fail."""
    copy, text = dict(names), Path(path).read_text(encoding="utf-8")
    for statement in _type_checking_statements(ast.parse(text)) if "TYPE_CHECKING" in text else ():
        code = compile(ast.Module([statement], []), path, "exec")
        with suppress(BaseException), deadline.limit(_SECONDS):
            exec(code, copy)
    return copy


def type_names(names: dict[str, Any]) -> dict[str, Any]:
    """The names that annotations can use in the module with these globals."""
    path = str(names.get("__file__"))
    if path.startswith(ROOT) and path not in _known and os.path.isfile(path):
        _known[path] = _with_type_checking_names(path, names)
    return {**vars(typing), **names, **_known.get(path, {})}
