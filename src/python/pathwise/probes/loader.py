"""Has the import system run rewritten code in place of a file's own."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.machinery import SourceFileLoader
from types import CodeType


@contextmanager
def replacing(code_for: Callable[[str], CodeType | None]) -> Iterator[None]:
    """Patches the loader and not a finder, since a test may load the file by its path."""
    original = SourceFileLoader.get_code

    def get_code(self: SourceFileLoader, fullname: str) -> CodeType | None:
        return code_for(self.path) or original(self, fullname)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign,assignment]
    try:
        yield
    finally:
        SourceFileLoader.get_code = original  # type: ignore[method-assign]
