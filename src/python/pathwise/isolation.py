"""Runs the user's code so that nothing it does outlasts it. `runtime/isolate.ts` puts the memory back."""

import json
import os
import random
from collections.abc import Callable
from contextlib import suppress

from pathwise import clock, folders
from pathwise.messages import Json

# Bound now, because a test may monkeypatch the json module.
encode = json.JSONEncoder().encode
decode = json.JSONDecoder().decode

_isolate: Callable[[Callable[[], str]], str]
_is_spoilt: Callable[[], bool]


def install(isolate: Callable[[Callable[[], str]], str], is_spoilt: Callable[[], bool]) -> None:
    global _isolate, _is_spoilt
    _isolate, _is_spoilt = isolate, is_spoilt


def isolated(work: Callable[[], Json]) -> Json:
    """Only the answer comes back. Changes to any Python object are undone, as if a child process had made them."""
    folder, entries, mask = os.getcwd(), set(os.listdir(folders.TOP)), os.umask(0)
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
    os.chdir(folders.TOP)
    added = [os.path.join(folders.TOP, name) for name in set(os.listdir(folders.TOP)) - entries]
    for path in (*added, folders.ROOT, folders.HOME, folders.TMP):
        folders.unlock(path)
    for path in added:
        folders.remove(path)
    with suppress(OSError):
        os.chdir(folder)
    return answer
