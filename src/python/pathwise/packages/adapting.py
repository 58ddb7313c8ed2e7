"""Makes well-known packages behave here as they do at home."""

import importlib
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from unittest.mock import patch

from pathwise.folders import COMPILED
from pathwise.isolation import isolated

_COMPANIONS = {
    "numpy": ("numpy.testing",),
    "pandas": ("pandas.testing",),
    "click": ("click.testing",),
    "flask": ("flask.testing",),
    "fastapi": ("fastapi.testclient",),
}
"""What tests of code that uses a package import besides."""


def _urllib3() -> None:
    """Under Emscripten it would send its requests through the browser, which it cannot reach from here."""
    with patch.object(sys, "platform", "linux"):
        importlib.import_module("urllib3")


def _httpx() -> None:
    """A client makes a context for TLS at once, which cannot be done here, even if its requests are then mocked."""
    vars(importlib.import_module("httpx._transports.default"))["create_ssl_context"] = lambda **_: None


def _anyio() -> None:
    importlib.import_module("pathwise.packages.portal").install()


def _starlette() -> None:
    importlib.import_module("pathwise.packages.portal").adapt_test_client()


def _hypothesis() -> None:
    """Its clocks would blame the code for the sandbox's pace, and its table of characters takes seconds to make."""
    hypothesis = importlib.import_module("hypothesis")
    importlib.import_module("hypothesis.configuration").set_hypothesis_home_dir(f"{COMPILED}/hypothesis")
    too_slow = [hypothesis.HealthCheck.too_slow]
    hypothesis.settings.register_profile(
        "default", deadline=None, database=None, suppress_health_check=too_slow
    )
    hypothesis.settings.load_profile("default")
    # It keeps the table in a file, and the isolation gives the memory back.
    isolated(lambda: hypothesis.strategies.characters(codec="utf-8").validate())


_ADAPTERS: dict[str, Callable[[], None]] = {
    "urllib3": _urllib3,
    "anyio": _anyio,
    "httpx": _httpx,
    "hypothesis": _hypothesis,
    "starlette": _starlette,
}
_adapted: set[str] = set()


def prepare(available: set[str]) -> None:
    for name in sorted(available & _ADAPTERS.keys() - _adapted):
        _adapted.add(name)
        with suppress(Exception):
            _ADAPTERS[name]()


def with_companions(modules: list[str]) -> Iterator[str]:
    yield from modules
    for top in dict.fromkeys(name.partition(".")[0] for name in modules):
        yield from _COMPANIONS.get(top, ())
