"""The two things that can be stepped through: one test, and one call that the user has typed."""

import asyncio
import inspect
import itertools
import random
import sys
import warnings
from collections.abc import AsyncIterator, Generator, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import pytest

from pathwise import deadline, project
from pathwise.advice import advice_for, explain_import_failure
from pathwise.messages import Emit, shorten
from pathwise.probes.loader import replacing, replacing_script
from pathwise.protocol import (
    StepEvent,
    StepTestEvent,
    StepTestReply,
    StepTestRequest,
    TestResult,
    TryInputEvent,
    TryInputReply,
    TryInputRequest,
)
from pathwise.runner.plugins import Limiter, Outcomes
from pathwise.runner.session import run_pytest
from pathwise.runner.settings import name_of
from pathwise.scripts.importing import import_module
from pathwise.stand_ins.missing import stand_in_code
from pathwise.stepping.recorder import Recorder
from pathwise.stepping.values import show, show_error
from pathwise.streams import Output, no_input

_MAX_YIELDS = 20
_MAX_OUTPUT = 4000
_SHALLOW_RECURSION = 180
"""Recursion through C, as under `functools.cache`, kills the runtime at some 240 calls."""


@contextmanager
def _recording(request: StepTestRequest | TryInputRequest) -> Iterator[tuple[project.Project, Recorder]]:
    with project.opened(request["project"]) as opened, warnings.catch_warnings(action="ignore"):
        recorder = Recorder(opened, request["line"])
        with (
            replacing(lambda path: recorder.code if path == opened.source else None),
            replacing_script(opened.source, lambda: recorder.code),
        ):
            yield opened, recorder


class _UpTo:
    """The tests before it run too, since it may depend on what they leave behind."""

    def __init__(self, name: str) -> None:
        self.name = name

    @pytest.hookimpl(wrapper=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None]:
        yield
        names = [name_of(item) for item in items]
        del items[names.index(self.name) + 1 if self.name in names else 0 :]


def step_test(request: StepTestRequest, emit: Emit[StepTestEvent]) -> StepTestReply:
    name = request["name"]
    with _recording(request) as (_, recorder):
        limiter = Limiter(
            request["seconds"],
            request["skip"],
            shallow=[name] if request["isShallow"] else [],
            emit=lambda _: emit({}),
            on_start=lambda test: setattr(recorder, "is_on", test == name),
        )
        results: list[TestResult] = []
        random.seed(request["seed"])
        run_pytest(request, ["--tb=short", "-qq"], [limiter, _UpTo(name), Outcomes(results.append)])
        return {
            "problem": limiter.problem,
            "result": results[-1] if results else None,
            **recorder.recording(),
        }


async def _first_items(items: AsyncIterator[Any]) -> list[Any]:
    found = []
    async for item in items:
        found.append(item)
        if len(found) > _MAX_YIELDS:
            break
    return found


def _yielded(items: list[Any], recorder: Recorder) -> StepEvent:
    recorder.is_on = False
    shown = [*map(show, items[:_MAX_YIELDS]), *["..."] * (len(items) > _MAX_YIELDS)]
    return {"kind": "yields", "text": ", ".join(shown) or "nothing"}


def _deliver(result: Any, recorder: Recorder) -> StepEvent:
    """Runs what the call merely started."""
    if inspect.iscoroutine(result):
        result = asyncio.run(result)
    elif not recorder.calls and isinstance(result, AbstractContextManager):
        with result as inside:
            result = inside
    elif inspect.isgenerator(result):
        return _yielded([*itertools.islice(result, _MAX_YIELDS + 1)], recorder)
    elif inspect.isasyncgen(result):
        return _yielded(asyncio.run(_first_items(result)), recorder)
    recorder.is_on = False
    return {"kind": "returns", "text": show(result)}


def _call(request: TryInputRequest, names: dict[str, Any], recorder: Recorder) -> StepEvent | str:
    """How the call ended, or else why it could not be made."""
    try:
        # An assignment to a property is a call too.
        code = compile(request["call"], "<call>", "exec" if request["isStatement"] else "eval")
    except SyntaxError as error:
        return f"The arguments are not valid Python: {error.msg}."
    try:
        exec(compile(request["setUp"], "<set-up>", "exec"), names)
    except BaseException as error:
        return f"The set-up failed: {advice_for(error) or show_error(error)}"
    recorder.is_on = True
    try:
        return _deliver(eval(code, names), recorder)
    except deadline.Stopped:
        return {"kind": "stopped", "text": ""}
    except BaseException as error:
        recorder.is_on = False
        if not recorder.calls:
            return f"The call did not get as far as the function. {show_error(error)}"
        return {"kind": "raises", "text": show_error(error)}


def try_input(request: TryInputRequest, _emit: Emit[TryInputEvent]) -> TryInputReply:
    with _recording(request) as (opened, recorder):
        sys.stdout = sys.stderr = output = Output()
        sys.stdin = no_input()
        if clash := opened.name_clash():
            return _reply(clash, "", recorder)
        stand_ins = stand_in_code(request["project"]["files"], opened.module)
        try:
            with deadline.limit(2 * request["seconds"]):
                exec(stand_ins, {"__name__": "stand_ins"})
                module = import_module(opened.module)
        except BaseException as error:
            return _reply(explain_import_failure(error), "", recorder)
        output.clear()
        if request["isShallow"]:
            sys.setrecursionlimit(_SHALLOW_RECURSION)
        with deadline.limit(request["seconds"]):
            # In the module's own namespace, so that the set-up can change what the function reads there.
            outcome = _call(request, vars(module), recorder)
        return _reply(outcome, shorten(output.text(), _MAX_OUTPUT), recorder)


def _reply(outcome: StepEvent | str, output: str, recorder: Recorder) -> TryInputReply:
    problem, ending = (outcome, None) if isinstance(outcome, str) else (None, outcome)
    return {"problem": problem, "ending": ending, "output": output, **recorder.recording()}
