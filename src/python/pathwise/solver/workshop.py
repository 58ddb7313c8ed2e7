"""What any search needs first: the files imported, the function found, and the guards up."""

import io
import logging
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from pathwise import project
from pathwise.advice import explain_import_failure
from pathwise.messages import Json
from pathwise.solver import guard
from pathwise.solver.isolation.isolator import Isolator
from pathwise.solver.isolation.set_up import in_force
from pathwise.solver.search.execution import Executor
from pathwise.solver.stage import FOLDER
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
        files = request["project"]["files"]
        stand_ins = stand_in_code(files, opened.module)
        executor = make_executor(opened, stand_ins)
        executor.sites.weighs_last = bool(request["plan"].get("alphabet"))
        rehearsal = Rehearsal(opened.module, stand_ins, [file["text"] for file in files])
        with guard.installed(), in_force(["utc_time_zone"], FOLDER), executor.edition.active():
            paths = [f"{project.ROOT}/{file['path']}" for file in files]
            isolator = executor.isolator = Isolator(
                paths, executor.edition, rehearsal.here, rehearsal.elsewhere
            )
            rehearsal.unisolated = isolator.unisolated
            try:
                # The budget is for the search, so all importing comes first.
                isolator.load(opened.module)
            except BaseException as error:
                raise CannotImport(explain_import_failure(error)) from None
            if isolator.imports.harm:
                raise CannotImport(
                    f"Importing the file {isolator.imports.harm}, and so would any test of it on your machine. "
                    "Move that code into a function, or under `if __name__ == '__main__':`."
                )
            target = find_target(sys.modules[opened.module], request["plan"]["line"])
            with isolator.searching():
                sys.setrecursionlimit(_RECURSION_LIMIT)
                yield executor, target, rehearsal
