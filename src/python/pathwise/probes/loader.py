"""Has the import system run rewritten code in place of a file's own."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.machinery import SourceFileLoader
from types import CodeType

import pytest


@contextmanager
def replacing(code_for: Callable[[str], CodeType | None]) -> Iterator[None]:
    """Patches the loader and not a finder, since a test may load the file by its path."""
    original = SourceFileLoader.get_code

    def get_code(self: SourceFileLoader, fullname: str) -> CodeType | None:
        return code_for(self.path) or original(self, fullname)

    with pytest.MonkeyPatch.context() as patcher:
        patcher.setattr(SourceFileLoader, "get_code", get_code)
        yield
