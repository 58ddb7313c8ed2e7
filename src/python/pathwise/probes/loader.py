"""Has the import system run rewritten code in place of a file's own."""

import ast
import os
import runpy
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Any

import pytest


def _with_definitions_of(whole: CodeType, part: CodeType) -> CodeType:
    """The code of a file's statement, with its functions and classes taken from that of the whole file."""

    def place_of(each: object) -> object:
        if isinstance(each, CodeType) and each.co_name not in ("<lambda>", "<genexpr>"):
            return each.co_name, each.co_firstlineno
        return None

    rewritten = {place: each for each in whole.co_consts if (place := place_of(each))}
    return part.replace(co_consts=tuple(rewritten.get(place_of(each), each) for each in part.co_consts))


@contextmanager
def replacing(code_for: Callable[[str], CodeType | None]) -> Iterator[None]:
    """Patches the loader and not a finder, since a test may load the file by its path, or a statement at a time."""
    original, compile_source = SourceFileLoader.get_code, SourceFileLoader.source_to_code

    def get_code(self: SourceFileLoader, fullname: str) -> CodeType | None:
        return code_for(self.path) or original(self, fullname)

    def source_to_code(self: Any, data: Any, *others: Any, **options: Any) -> CodeType:
        code = compile_source(self, data, *others, **options)
        whole = code_for(self.path) if isinstance(data, ast.Module) else None
        return _with_definitions_of(whole, code) if whole else code

    with pytest.MonkeyPatch.context() as patcher:
        patcher.setattr(SourceFileLoader, "get_code", get_code)
        patcher.setattr(SourceFileLoader, "source_to_code", source_to_code)
        yield


@contextmanager
def replacing_script(path: str, code_for: Callable[[], CodeType | None]) -> Iterator[None]:
    """Has `runpy` run other code for the file, whether it is given the module's name or its path."""
    original = vars(runpy)["_run_code"]

    def run_code(code: CodeType, *others: Any, **options: Any) -> Any:
        is_ours = os.path.abspath(code.co_filename) == path
        return original((is_ours and code_for()) or code, *others, **options)

    with pytest.MonkeyPatch.context() as patcher:
        patcher.setattr(runpy, "_run_code", run_code)
        yield
