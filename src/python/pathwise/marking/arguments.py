"""Calls a function with arguments that a student typed, and says whether a condition then holds."""

import ast
import copy
import importlib
import inspect
import random
import sys
from contextlib import suppress
from typing import Any

from pathwise import deadline, project
from pathwise.advice import explain_import_failure
from pathwise.marking.spoiling import holds
from pathwise.messages import Emit
from pathwise.protocol import JudgeArgumentsEvent, JudgeArgumentsReply, JudgeArgumentsRequest
from pathwise.runner.safe_repr import safe_repr
from pathwise.streams import Output, no_input

_SECONDS = 10


def _read(text: str, name: str) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """Only literals, so that nothing of the student's runs."""
    call = ast.parse(f"{name}(\n{text}\n)", mode="eval").body
    if not isinstance(call, ast.Call):
        raise ValueError
    if (
        len(call.args) == 1
        and isinstance(inner := call.args[0], ast.Call)
        and ast.unparse(inner.func) == name
    ):
        call = inner
    return tuple(map(ast.literal_eval, call.args)), {
        str(each.arg): ast.literal_eval(each.value) for each in call.keywords
    }


def _judge(request: JudgeArgumentsRequest, names: dict[str, Any]) -> tuple[bool, str]:
    name = request["function"]
    function = names[name]
    try:
        args, kwargs = _read(request["arguments"], name)
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        return (
            False,
            'That cannot be read. Give plain values, such as 3, "text" or [1, 2], with commas between them.',
        )
    # Several arguments may stand in brackets.
    for given in [args, *(args if len(args) == 1 and type(args[0]) is tuple else ())]:
        with suppress(TypeError):
            inspect.signature(function).bind(*given, **kwargs)
            break
    else:
        return False, f"That does not fit {name}{inspect.signature(function)}."
    before, result, raised = copy.deepcopy((given, kwargs)), None, None
    try:
        result = function(*given, **kwargs)
    except (Exception, SystemExit) as error:
        raised = type(error).__name__
    outcome = f"It raises {raised}." if raised else f"It returns {safe_repr(result)}."
    return holds(request["condition"], names, function, *before, result=result, raised=raised), outcome


def judge_arguments(request: JudgeArgumentsRequest, _emit: Emit[JudgeArgumentsEvent]) -> JudgeArgumentsReply:
    sys.stdout, sys.stderr, sys.stdin = Output(), Output(), no_input()
    random.seed(0)
    with project.opened(request["project"]) as opened, deadline.limit(_SECONDS):
        try:
            names = vars(importlib.import_module(opened.module))
        except (Exception, SystemExit, deadline.Stopped) as error:
            return {"problem": explain_import_failure(error), "holds": False, "outcome": ""}
        try:
            is_met, outcome = _judge(request, names)
        except deadline.Stopped:
            is_met, outcome = False, f"It did not end within {_SECONDS} s."
    return {"problem": None, "holds": is_met, "outcome": outcome}
