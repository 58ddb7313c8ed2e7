"""Runs the user's code so that nothing it does outlasts it. `runtime/isolate.ts` puts the memory back."""

import json
import os
import random
import sys
from collections.abc import Callable
from contextlib import suppress

from pathwise import clock, folders
from pathwise.threads import stacks

# Bound now, because a test may monkeypatch the json module.
encode = json.JSONEncoder().encode
decode = json.JSONDecoder().decode

_isolate: Callable[[Callable[[], str]], str]
_is_dirty: Callable[[], bool]


def install(isolate: Callable[[Callable[[], str]], str], is_dirty: Callable[[], bool]) -> None:
    global _isolate, _is_dirty
    _isolate, _is_dirty = isolate, is_dirty


def _encoded(work: Callable[[], object]) -> str:
    try:
        return encode(work())
    finally:
        # Pyodide words an error of ours by printing it there.
        sys.stderr = sys.__stderr__


def isolated[T](work: Callable[[], T]) -> T:
    """Only the answer comes back, through JSON. Changes to any Python object are undone, as after a fork."""
    folder, entries, mask = os.getcwd(), set(os.listdir(folders.TOP)), os.umask(0)
    os.umask(mask)
    # Otherwise each piece of work would draw the same numbers.
    random.seed()
    isolate = stacks.isolate if stacks.can_switch() else _isolate
    answer: T = decode(isolate(lambda: _encoded(work)))
    if _is_dirty():
        # This runtime gets no other request, and tidying it could crash before the answer is sent.
        return answer
    # These lie outside Python's memory, so they are put back here. `project.opened` empties the usual folders.
    os.umask(mask)
    clock.host.setZone(None)
    clock.host.setSecondsAhead(0)
    os.chdir(folders.TOP)
    added = [os.path.join(folders.TOP, name) for name in set(os.listdir(folders.TOP)) - entries]
    for path in (*added, folders.ROOT, folders.HOME, folders.TMP):
        folders.unlock(path)
    for path in added:
        folders.remove(path)
    with suppress(OSError):
        os.chdir(folder)
    return answer
