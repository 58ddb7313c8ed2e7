"""Imports pytest and coverage.py without their modules for colours and reports, which take a megabyte and go unused."""

import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType

_DEFERRED = (
    *(f"pygments.{name}" for name in ("formatters.terminal", "lexer", "lexers.diff", "lexers.python")),
    *(f"coverage.{name}" for name in ("annotate", "html", "jsonreport", "lcovreport", "report", "xmlreport")),
)
_LOADED_AT_HOME = ("html", "xml")
"""Native pytest loads these, so a user's file of the same name must clash here too."""


class _Deferred(ModuleType):
    """What is imported from it loads the real module when it is called."""

    def __getattr__(self, name: str) -> Callable[..., object]:
        if name.startswith("__"):
            raise AttributeError(name)
        return lambda *args, **kwargs: getattr(import_module(self.__name__), name)(*args, **kwargs)


def import_test_tools() -> None:
    sys.modules.update({name: _Deferred(name) for name in _DEFERRED})
    for name in ("pytest", "coverage", *_LOADED_AT_HOME):
        import_module(name)
    for name in _DEFERRED:
        del sys.modules[name]
