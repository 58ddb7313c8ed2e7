"""Tells when a test's failure comes of the sandbox, and not of the code."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType

from pathwise.advice import limit_met
from pathwise.folders import ROOT

_TOOL = 2


def limit_causing(error: BaseException) -> str | None:
    """The advice for a limit of the sandbox behind the error, its causes or, in a group, its members."""
    errors = [error]
    for each in errors:
        if advice := limit_met(each):
            return advice
        members = each.exceptions if isinstance(each, BaseExceptionGroup) else ()
        errors += [
            cause
            for cause in (each.__cause__, *members)
            if cause is not None and all(cause is not known for known in errors)
        ]
    return None


class CaughtLimits:
    """Code may catch the sandbox's error, and its test then fails at an innocent assertion."""

    def __init__(self) -> None:
        self.advice: str | None = None

    def _on_raise(self, code: CodeType, _offset: int, error: BaseException) -> None:
        if self.advice is None and code.co_filename.startswith(ROOT) and (advice := limit_met(error)):
            self.advice = f"On the way the code met a limit of the sandbox, which may be the cause. {advice}"

    @contextmanager
    def watching(self) -> Iterator[None]:
        monitoring = sys.monitoring
        monitoring.use_tool_id(_TOOL, "pathwise.sandbox_errors")
        monitoring.register_callback(_TOOL, monitoring.events.RAISE, self._on_raise)
        monitoring.set_events(_TOOL, monitoring.events.RAISE)
        try:
            yield
        finally:
            monitoring.free_tool_id(_TOOL)
