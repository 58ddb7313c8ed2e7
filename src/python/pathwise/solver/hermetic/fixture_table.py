"""Copies the fixtures of `fixtures.py` into test files, and applies them here without pytest."""

import inspect
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import pytest

from pathwise.solver.hermetic import fixtures
from pathwise.variants import codes_in

FIXTURES: dict[str, Any] = {
    name: getattr(fixtures, name)
    for name in "utc_time_zone empty_environment scratch_folders exit_stack line_limit run_script".split()
}
"""In the order in which a test must ask for them."""


def definitions(names: Iterable[str]) -> Iterator[str]:
    """The source of those that are our fixtures, and the imports that they need."""
    for function in (FIXTURES[name] for name in names if name in FIXTURES):
        source = f"@pytest.fixture\n{inspect.getsource(function).rstrip()}"
        yield "import pytest"
        yield from (
            f"import {name}"
            for name in ("contextlib", "io", "os", "runpy", "sys", "tempfile", "time")
            if any(name in each.co_names for each in codes_in(function.__code__))
        )
        yield source


@contextmanager
def fixtures_applied(names: Iterable[str], folder: str) -> Iterator[dict[str, Any]]:
    """Sets them up as pytest would, and gives those that a test uses by name."""
    with ExitStack() as stack:

        def start(fixture: Iterator[None]) -> None:
            next(fixture)
            stack.callback(next, fixture, None)

        if "utc_time_zone" in names:
            start(FIXTURES["utc_time_zone"]())
        monkeypatch = stack.enter_context(pytest.MonkeyPatch.context())
        if "empty_environment" in names:
            start(FIXTURES["empty_environment"](monkeypatch))
        if "scratch_folders" in names:
            FIXTURES["scratch_folders"](monkeypatch, Path(folder))
        yield {
            "monkeypatch": monkeypatch,
            "tmp_path": Path(folder),
            "exit_stack": stack,
            "run_script": FIXTURES["run_script"](monkeypatch),
        }
