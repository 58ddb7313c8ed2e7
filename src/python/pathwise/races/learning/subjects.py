"""Says which class or function of a module is to be searched, and whether it is for threads or for tasks."""

import enum
import inspect
import re
import sys
import threading
import unittest
from collections.abc import Iterator
from functools import reduce
from types import CodeType, ModuleType
from typing import Any

from pathwise.races.learning.interface import CannotLearn
from pathwise.solver.infer.sources import plain_function
from pathwise.threads.preemption import source_of

_STARTERS = frozenset(
    "Thread Timer ThreadPoolExecutor create_task ensure_future gather TaskGroup as_completed".split()
)
_FOR_TASKS = frozenset({"asyncio", "anyio"})
_FOR_THREADS = frozenset({"threading", "_thread", "concurrent", "queue"})
_NOT_SUBJECTS = (BaseException, enum.Enum, threading.Thread, unittest.TestCase, tuple)


def names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for each in code.co_consts:
        yield from names_in(each) if isinstance(each, CodeType) else ()


def _functions_of(thing: Any) -> list[Any]:
    bases = thing.__mro__ if isinstance(thing, type) else ()
    members = [each for base in bases if base.__module__ != "typing" for each in vars(base).values()] or [
        thing
    ]
    return [function for each in members if (function := plain_function(each))]


def _mentions(thing: Any) -> set[str]:
    return {name for function in _functions_of(thing) for name in names_in(function.__code__)}


def _origins(names: set[str] | None, module: ModuleType) -> set[str]:
    """The packages from which those of the module's names come."""
    values = (value for name, value in vars(module).items() if names is None or name in names)
    found = (
        each.__name__ if isinstance(each, ModuleType) else getattr(each, "__module__", "")
        for each in values
        if isinstance(each, ModuleType) or callable(each)
    )
    return {str(each).partition(".")[0] for each in found}


def _reached_from(thing: Any, defined: dict[str, Any]) -> list[Any]:
    """It, and the module's classes and functions that it names, directly or not."""
    reached = [thing]
    for each in reached:
        names = _mentions(each)
        reached += [other for name, other in defined.items() if name in names and other not in reached]
    return reached


def _is_async(thing: Any) -> bool:
    return any(
        inspect.iscoroutinefunction(each) or inspect.isasyncgenfunction(each) for each in _functions_of(thing)
    )


def uses_threads(thing: Any) -> bool:
    """Code that speaks of neither is taken to be for threads, since tasks could not interrupt it."""
    module = sys.modules[thing.__module__]
    reached = _reached_from(thing, _defined_in(module))
    if _is_async(thing) or (isinstance(thing, type) and any(map(_is_async, reached))):
        return False
    for origins in (_origins(set().union(*map(_mentions, reached)), module), _origins(None, module)):
        if origins & (_FOR_TASKS | _FOR_THREADS):
            return bool(origins & _FOR_THREADS)
    return True


def _defined_in(module: ModuleType) -> dict[str, Any]:
    things = vars(module).items()
    return {
        name: each
        for name, each in things
        if (isinstance(each, type) or plain_function(each)) and each.__module__ == module.__name__
    }


def _has_calls(cls: type) -> bool:
    names = (name for base in cls.__mro__[:-1] for name, each in vars(base).items() if plain_function(each))
    return any(
        not name.startswith("_") or name in ("__call__", "__setitem__", "__enter__", "__aenter__")
        for name in names
    )


def _starts_work(function: Any, defined: dict[str, Any]) -> bool:
    return any(
        (isinstance(each, type) and issubclass(each, threading.Thread))
        or not _mentions(each).isdisjoint(_STARTERS)
        for each in _reached_from(function, defined)
    )


def _outermost(candidates: dict[str, Any]) -> list[str]:
    public = {name: each for name, each in candidates.items() if not name.startswith("_")} or candidates
    used = {name for own, each in public.items() for name in _mentions(each) if name != own}
    return [name for name in public if name not in used] or list(public)


def named(module: ModuleType, name: str, is_class: bool) -> Any:
    kind = "class" if is_class else "function"
    try:
        found = reduce(getattr, name.split("."), module)
    except AttributeError:
        others = [each for each, thing in _defined_in(module).items() if isinstance(thing, type) == is_class]
        raise CannotLearn(
            f"The file has no {kind} {name}." + f" It has {', '.join(others[:12])}." * bool(others)
        ) from None
    if isinstance(found, type) != is_class or not callable(found):
        raise CannotLearn(f"{name} is not a {kind}.")
    return found


def likeliest(module: ModuleType, near: str | None) -> str:
    """`near` is a function or a method that the user was looking at."""
    defined = _defined_in(module)
    classes = {
        name: each
        for name, each in defined.items()
        if isinstance(each, type)
        and not issubclass(each, _NOT_SUBJECTS)
        and not inspect.isabstract(each)
        and _has_calls(each)
    }
    programs = {
        name: each
        for name, each in defined.items()
        if not isinstance(each, type) and _starts_work(each, defined)
    }
    top = (near or "").partition(".")[0]
    if top in classes or top in programs:
        return top
    found = _outermost(classes) or _outermost(programs)
    if len(found) > 1:
        kind, flag = ("classes", "--class") if classes else ("functions", "--function")
        choose = (
            f"Pick one of their {'methods' if classes else 'names'} under Function"
            if near is not None
            else f"Choose one with {flag}"
        )
        raise CannotLearn(f"The file has several {kind} to search: {', '.join(found)}. {choose}.")
    if not found and not _STARTERS.isdisjoint(re.findall(r"\w+(?=\()", source_of(module.__name__))):
        raise CannotLearn(
            "The file starts its threads or tasks as it is imported. Put those lines into a function, such as main(), "
            "which returns or asserts the result."
        )
    if not found:
        raise CannotLearn(
            "The file has no class with a public method, and no function that starts threads or tasks."
        )
    return found[0]
