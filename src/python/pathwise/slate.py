"""Puts back the settings of the interpreter that ordinary code changes, so that it can stay warm."""

import asyncio
import atexit
import builtins
import decimal
import gc
import logging
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

from pathwise import deadline


@contextmanager
def _names_of(module: ModuleType) -> Iterator[None]:
    now = vars(module)
    then = dict(now)
    try:
        yield
    finally:
        now.update(then)
        for name in now.keys() - then.keys():
            del now[name]


def _loggers() -> list[logging.Logger]:
    named = logging.root.manager.loggerDict.values()
    return [logging.root, *(each for each in named if isinstance(each, logging.Logger))]


def _settings_of(logger: logging.Logger) -> dict[str, Any]:
    lists = {"handlers": logger.handlers[:], "filters": logger.filters[:]}
    return lists | {name: getattr(logger, name) for name in ("level", "propagate", "disabled")}


@contextmanager
def _logging() -> Iterator[None]:
    disabled, then = logging.root.manager.disable, {logger: _settings_of(logger) for logger in _loggers()}
    try:
        yield
    finally:
        for logger in _loggers():
            vars(logger).update(then.get(logger) or _settings_of(logging.Logger("new")))
        # This also makes each logger forget which levels it lets through.
        logging.disable(disabled)


@contextmanager
def _settings() -> Iterator[None]:
    watched: tuple[list[Any], ...] = (sys.path, sys.meta_path, sys.path_hooks, sys.argv)
    lists = [(each, each[:]) for each in watched]
    depth, digits, environment = sys.getrecursionlimit(), sys.get_int_max_str_digits(), dict(os.environ)
    try:
        yield
    finally:
        for now, then in lists:
            now[:] = then
        sys.setrecursionlimit(depth)
        sys.set_int_max_str_digits(digits)
        sys.settrace(None)
        sys.setprofile(None)
        os.environ.clear()
        os.environ.update(environment)
        gc.enable()
        asyncio.set_event_loop(None)
        deadline.install()
        # Python never exits here, and each handler would keep its objects for ever.
        atexit._clear()


@contextmanager
def restoring() -> Iterator[None]:
    with (
        _settings(),
        _logging(),
        warnings.catch_warnings(),
        decimal.localcontext(),
        _names_of(sys),
        _names_of(builtins),
    ):
        yield
