"""What any search needs first: the files imported, the function found, and the guards up."""

import io
import logging
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from pathwise import project
from pathwise.advice import explain_import_failure
from pathwise.messages import Json
from pathwise.solver import stage
from pathwise.solver.search.execution import Executor
from pathwise.solver.target import Target, find_target
from pathwise.solver.writing.rehearsal import Rehearsal
from pathwise.stand_ins.missing import stand_in_code

E = TypeVar("E", bound=Executor)

_RECURSION_LIMIT = 200
"""Well short of the depth at which recursion through C kills the runtime."""


class CannotImport(Exception):
    """The message says why."""


class _Discard(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


@contextmanager
def workshop(
    request: Json, make_executor: Callable[[project.Project, str], E]
) -> Iterator[tuple[E, Target, Rehearsal]]:
    """Raises `CannotImport`, or `Unreachable`."""
    with project.opened(request["project"]) as opened, warnings.catch_warnings(action="ignore"):
        if clash := opened.name_clash():
            raise CannotImport(clash)
        sys.stdout = sys.stderr = _Discard()
        sys.stdin = io.StringIO()
        # Under pytest the root logger has a handler, so that no record reaches standard error.
        logging.root.addHandler(logging.NullHandler())
        stage.install_guard()
        stand_ins = stand_in_code(request["project"]["files"], opened.module)
        executor = make_executor(opened, stand_ins)
        executor.sites.weighs_last = bool(request["plan"].get("alphabet"))
        uses_sets = any(
            re.search(r"[sS]et\b|\{|\.keys\(\)", file["text"]) for file in request["project"]["files"]
        )
        rehearsal = Rehearsal(opened.module, stand_ins, uses_sets)
        with executor.edition.active():
            try:
                # The budget is for the search, so all importing comes first.
                module = executor.edition.load(opened.module)
                rehearsal.load()
            except BaseException as error:
                raise CannotImport(explain_import_failure(error)) from None
            target = find_target(module, request["plan"]["line"])
            stage.clear_folder()
            sys.setrecursionlimit(_RECURSION_LIMIT)
            yield executor, target, rehearsal
