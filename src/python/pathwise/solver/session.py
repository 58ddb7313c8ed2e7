"""What any search needs first: the files imported, the function found, and the guards up."""

import io
import logging
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pathwise import project
from pathwise.advice import explain_import_failure
from pathwise.folders import ROOT
from pathwise.protocol import ProjectDescription, SolveRequest
from pathwise.solver import audit
from pathwise.solver.focal import find_focal
from pathwise.solver.hermetic.fixture_table import fixtures_applied
from pathwise.solver.hermetic.isolator import Isolator
from pathwise.solver.modules import InstrumentedImport, Rewrite, as_written
from pathwise.solver.search.execution import Executor
from pathwise.solver.side_effects import FOLDER
from pathwise.stand_ins.missing import stand_in_code

_RECURSION_LIMIT = 200
"""Well short of the depth at which recursion through C kills the runtime."""


class CannotImport(Exception):
    """The message says why."""


class HarmfulImport(CannotImport):
    """Importing the file is safe here, but would destroy something on a real machine."""


class _Discard(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


@contextmanager
def opened_quietly(description: ProjectDescription) -> Iterator[project.Project]:
    with project.opened(description) as opened, warnings.catch_warnings(action="ignore"):
        if clash := opened.name_clash():
            raise CannotImport(clash)
        sys.stdout = sys.stderr = _Discard()
        sys.stdin = io.StringIO()
        # Under pytest the root logger has a handler, so that no record reaches standard error.
        logging.root.addHandler(logging.NullHandler())
        yield opened


@contextmanager
def imported(description: ProjectDescription, rewrite: Rewrite) -> Iterator[Isolator]:
    """Imports the module under guard, and keeps that import active."""
    files, module = description["files"], description["module"]
    search = InstrumentedImport(rewrite, stand_in_code(files, module), is_pure=rewrite is as_written)
    with audit.installed(), fixtures_applied(["utc_time_zone"], FOLDER), search.active():
        isolator = Isolator([f"{ROOT}/{file['path']}" for file in files], search)
        try:
            isolator.load(module)
        except BaseException as error:
            raise CannotImport(explain_import_failure(error)) from None
        if isolator.imports.harm:
            raise HarmfulImport(
                f"Importing the file {isolator.imports.harm}, and so would any test of it on your machine. "
                "Move that code into a function, or under `if __name__ == '__main__':`."
            )
        yield isolator


@contextmanager
def open_session[E: Executor](
    request: SolveRequest, make_executor: Callable[[project.Project], E]
) -> Iterator[E]:
    """Raises `CannotImport`, or `Unreachable`. The budget is for the search, so all importing comes first."""
    with opened_quietly(request["project"]) as opened:
        executor = make_executor(opened)
        executor.sites.reports_last_operand = bool(request["plan"].get("alphabet"))
        with imported(request["project"], executor.rewrite) as executor.isolator:
            executor.focal = find_focal(sys.modules[opened.module], request["plan"]["line"])
            with executor.isolator.searching():
                sys.setrecursionlimit(_RECURSION_LIMIT)
                yield executor
