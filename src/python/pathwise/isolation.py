"""Runs the user's code so that nothing it does outlasts it. `runtime/isolate.ts` puts the memory back."""

import json
import os
import random
import shutil
from collections.abc import Callable
from contextlib import suppress

from pathwise import clock, project
from pathwise.messages import Json

# Bound now, because a test may monkeypatch the json module.
encode = json.JSONEncoder().encode
decode = json.JSONDecoder().decode

_isolate: Callable[[Callable[[], str]], str]
_is_spoilt: Callable[[], bool]


def install(isolate: Callable[[Callable[[], str]], str], is_spoilt: Callable[[], bool]) -> None:
    global _isolate, _is_spoilt
    _isolate, _is_spoilt = isolate, is_spoilt


def _unlock(path: str) -> None:
    """A folder that a test left read-only could not be emptied, and its files would reach the next run."""
    pending = [path]
    while pending:
        folder = pending.pop()
        if os.path.isdir(folder) and not os.path.islink(folder):
            os.chmod(folder, 0o777)
            pending += [f"{folder}/{name}" for name in os.listdir(folder)]


def isolated(work: Callable[[], Json]) -> Json:
    """Only the answer comes back. Changes to any Python object are undone, as if a child process had made them."""
    folder, entries, mask = os.getcwd(), set(os.listdir("/")), os.umask(0)
    os.umask(mask)
    # Otherwise each piece of work would draw the same numbers.
    random.seed()
    answer: Json = decode(_isolate(lambda: encode(work())))
    if _is_spoilt():
        # This runtime gets no other request, and tidying it could crash before the answer is sent.
        return answer
    # The host keeps the rest. `project.opened` empties the folders that were there before.
    os.umask(mask)
    clock.host.setZone(None)
    clock.host.setSecondsAhead(0)
    os.chdir("/")
    added = set(os.listdir("/")) - entries
    for name in (*added, project.ROOT, project.HOME, "/tmp"):
        _unlock(name)
    for name in added:
        shutil.rmtree(name, ignore_errors=True)
        with suppress(OSError):
            os.unlink(name)
    with suppress(OSError):
        os.chdir(folder)
    return answer
