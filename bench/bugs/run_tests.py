"""Runs an exported test file under native pytest, and prints how it went as JSON.

`run_tests.py MODULE FUNCTION TESTS` counts the calls that the tests themselves make of the function.
"""

import functools
import importlib
import json
import resource
import signal
import sys
from collections.abc import Generator
from typing import Any

import pytest

SECONDS_PER_TEST = 3
MEMORY_BYTES = 2 * 2**30


def _time_out(*_: object) -> None:
    pytest.fail("It ran too long.")


class Watch:
    def __init__(self) -> None:
        self.tests = self.failed = self.calls = self.depth = 0

    def counting(self, function: Any) -> Any:
        @functools.wraps(function)
        def counted(*args: Any, **kwargs: Any) -> Any:
            self.calls += self.depth == 0
            self.depth += 1
            try:
                return function(*args, **kwargs)
            finally:
                self.depth -= 1

        return counted

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, Any, Any]:
        self.tests += 1
        signal.signal(signal.SIGALRM, _time_out)
        signal.alarm(SECONDS_PER_TEST)
        try:
            return (yield)
        finally:
            signal.alarm(0)

    def pytest_runtest_logreport(self, report: pytest.TestReport | pytest.CollectReport) -> None:
        self.failed += report.failed

    pytest_collectreport = pytest_runtest_logreport


def main(name: str, function: str, tests: str) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    watch, module = Watch(), importlib.import_module(name)
    setattr(module, function, watch.counting(getattr(module, function)))
    pytest.main(["-x", "--tb=no", "-p", "no:cacheprovider", "--disable-plugin-autoload", tests], [watch])
    print("\n" + json.dumps({"tests": watch.tests, "failed": watch.failed, "calls": watch.calls}))


if __name__ == "__main__":
    main(*sys.argv[1:])
