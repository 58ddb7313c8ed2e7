"""Runs a batch of trials, or a test that someone else wrote."""

import importlib
import inspect
import sys
import traceback
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from pathwise import deadline, project
from pathwise.folders import ROOT
from pathwise.messages import Emit
from pathwise.protocol import RacesEvent, RacesReply, RacesRequest
from pathwise.races import restricted
from pathwise.races.playing import Player, player
from pathwise.races.recording import Contract
from pathwise.races.subject_tracer import SubjectTracer
from pathwise.threads.sandboxed import NoStackSwitching
from pathwise.threads.scheduler import Deadlock, Scheduler, Switch

_SECONDS = 40
_SECONDS_FOR_A_TEST = 10


class Unusable(Exception):
    """The adapter or the subject cannot be run at all."""


def _describe(error: BaseException, adapter_file: str) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    places = [(each.filename, each.lineno) for each in frames if each.filename.startswith(ROOT)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    file, line = places[-1] if places else (adapter_file, None)
    name = "The adapter" if file == adapter_file else file.removeprefix(f"{ROOT}/")
    message = error.msg if isinstance(error, SyntaxError) else error
    return f"{name} cannot be loaded. {f'Line {line}: ' if line else ''}{type(error).__name__}: {message}"


def _check_methods(adapter: type, request: RacesRequest) -> None:
    observers = dict.fromkeys(request["contract"]["observers"], ())
    for name, parameters in {**request["operations"], **observers}.items():
        wanted = f"{name}({', '.join(['self', *parameters])})"
        method = getattr(adapter, name, None)
        if not callable(method):
            raise Unusable(f"The net has an operation {name}, so the adapter needs a method {wanted}.")
        try:
            inspect.signature(method).bind(None, *parameters)
        except TypeError:
            raise Unusable(f"The adapter's method {name} must take the net's arguments: {wanted}.") from None


def _check_not_hidden(subject: ModuleType) -> None:
    """Python's own module would be tested in place of the user's, and nothing would show it."""
    path = f"{subject.__name__.replace('.', '/')}.py"
    is_given = any(Path(root, path).exists() for root in sys.path if root.startswith(ROOT))
    if is_given and not str(getattr(subject, "__file__", "")).startswith(ROOT):
        raise Unusable(f"Python has its own module {subject.__name__}, which hides {path}. Rename the file.")


def _load(opened: project.Project, request: RacesRequest) -> tuple[Any, Contract]:
    try:
        module = importlib.import_module(opened.module)
    except (Exception, SystemExit, Deadlock, deadline.Stopped) as error:
        raise Unusable(_describe(error, opened.source)) from None
    if not isinstance(getattr(module, "Adapter", None), type):
        raise Unusable("The adapter must define a class named Adapter.")
    _check_not_hidden(module.subject)
    _check_methods(module.Adapter, request)
    return module, Contract(
        module.subject, **request["contract"], test_files={opened.source, restricted.TEST_FILE}
    )


def _run_all(opened: project.Project, request: RacesRequest, stage: Player) -> RacesReply:
    with Scheduler() if stage.threading else nullcontext():
        module, contract = _load(opened, request)
    tracer = SubjectTracer.of(module, opened) if request.get("watch") else None
    traces = []
    for at, slots, switches in request["trials"]:
        try:
            adapter = module.Adapter()
        except Exception as error:
            raise Unusable(_describe(error, opened.source)) from None
        run = stage.new_run(adapter, contract, [Switch(**each) for each in switches])
        actions = request["scenarios"][at]
        play: Callable[..., Any] = (
            partial(restricted.play, request["test"], actions, request["operations"])
            if "test" in request
            else stage.follower(run, actions, slots)
        )
        if tracer:
            tracer.play(run, play, is_detailed=len(request["trials"]) == 1)
        else:
            run.play(play)
        traces.append(stage.trace_of(run))
        # Each such run is slow, and the rest may all be like it.
        if run.marks and run.marks[-1].endswith("loops without end"):
            break
    reply: RacesReply = {"problem": None, "traces": traces}
    return {**reply, "watched": tracer.report()} if tracer else reply


def run_races(request: RacesRequest, _emit: Emit[RacesEvent]) -> RacesReply:
    seconds = _SECONDS_FOR_A_TEST if "test" in request else _SECONDS
    try:
        with (
            project.opened(request["project"]) as opened,
            deadline.limit(seconds),
            player(request["usesThreads"]) as stage,
        ):
            return _run_all(opened, request, stage)
    except (Unusable, NoStackSwitching) as error:
        return {"problem": str(error), "traces": []}
    except deadline.Stopped:
        if "test" in request:
            return {"problem": None, "traces": [f"@0 error The test took more than {seconds} s."]}
        return {"problem": f"The subject took more than {_SECONDS} s over a few runs.", "traces": []}
