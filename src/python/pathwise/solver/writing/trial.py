"""Runs a finished test on the search's own import of the code, to see whether it passes there."""

from contextlib import redirect_stderr, redirect_stdout
from functools import lru_cache
from traceback import walk_tb
from types import CodeType, SimpleNamespace

from _pytest.capture import CaptureIO

from pathwise import deadline
from pathwise.protocol import WrittenTest
from pathwise.solver import audit
from pathwise.solver.effort import Work
from pathwise.solver.hermetic.fixture_table import fixtures_applied
from pathwise.solver.search.execution import Executor
from pathwise.solver.side_effects import FOLDER, SideEffectGuard

_STEPS = 30_000
_SECONDS = 3


class _Capture:
    """As much of `capsys` as a generated test uses."""

    def __init__(self) -> None:
        self.out, self.err = CaptureIO(), CaptureIO()

    def readouterr(self) -> SimpleNamespace:
        return SimpleNamespace(out=self.out.getvalue(), err=self.err.getvalue())


@lru_cache(maxsize=8)
def _compiled(text: str) -> CodeType:
    return compile(text, "<string>", "exec")


def passes(executor: Executor, test: WrittenTest) -> bool:
    return failing_line(executor, test) is None


def failing_line(executor: Executor, test: WrittenTest) -> str | None:
    """The line at which the test fails, if it does. It is empty if that is none of the test's own."""
    capture, body = _Capture(), "\n".join(test["body"])
    executor.effort.spend(Work.TEST)
    executor.reset()
    executor.allow_steps(max(_STEPS, executor.steps))
    try:
        with (
            executor.isolator.unisolated(),
            SideEffectGuard() as guard,
            audit.observing(None),
            fixtures_applied(test["fixtures"], FOLDER) as names,
            redirect_stdout(capture.out),
            redirect_stderr(capture.err),
            deadline.limit(_SECONDS),
        ):
            exec(_compiled("\n".join(each for each in test["imports"] if not each.startswith("@"))), names)
            with audit.observing(guard):
                exec(_compiled(body), names | {"capsys": capture})
    except BaseException as error:
        # A failed `pytest.raises` is no `Exception`, and it comes through the test's lines like any failure.
        executor.note_error(error)
        numbers = (line for frame, line in walk_tb(error.__traceback__) if frame.f_code is _compiled(body))
        return next((body.split("\n")[number - 1] for number in numbers), "")
    finally:
        executor.allow_steps(None)
    return None
