"""What any search needs first: the files imported, the function found, and the guards up."""

import logging
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import cast

from pathwise import project
from pathwise.advice import explain_import_failure
from pathwise.folders import ROOT
from pathwise.protocol import Contract, ProjectDescription, Search
from pathwise.solver import audit
from pathwise.solver.contract import Terms
from pathwise.solver.effort import Effort
from pathwise.solver.focal import Brief, definition_at, find_focal
from pathwise.solver.hermetic.fixture_table import fixtures_applied
from pathwise.solver.hermetic.isolator import Isolator
from pathwise.solver.modules import Compiler, InstrumentedImport
from pathwise.solver.search.comparisons import Sites
from pathwise.solver.search.execution import Executor
from pathwise.solver.search.float_traps import watching_float_traps
from pathwise.solver.search.leftovers import resets_for
from pathwise.solver.side_effects import FOLDER
from pathwise.stand_ins.missing import stand_in_code
from pathwise.streams import Output, no_input
from pathwise.trees import SCRIPT_LINE

RECURSION_LIMIT = 200
"""Well short of the depth at which recursion through C kills the runtime."""


class CannotImport(Exception):
    """The message says why."""


class HarmfulImport(CannotImport):
    """Importing the file is safe here, but would destroy something on a real machine."""


@contextmanager
def opened_quietly(description: ProjectDescription) -> Iterator[project.Project]:
    with project.opened(description) as opened, warnings.catch_warnings(action="ignore"):
        if clash := opened.name_clash():
            raise CannotImport(clash)
        sys.stdout = sys.stderr = Output()
        sys.stdin = no_input()
        # Under pytest the root logger has a handler, so that no record reaches standard error.
        logging.root.addHandler(logging.NullHandler())
        yield opened


@contextmanager
def guarded() -> Iterator[None]:
    with audit.installed(), fixtures_applied(["utc_time_zone"], FOLDER), watching_float_traps():
        yield


def load(description: ProjectDescription, search: InstrumentedImport) -> Isolator:
    """Imports the module under guard. Call it while `search` is active."""
    isolator = Isolator([f"{ROOT}/{file['path']}" for file in description["files"]], search)
    try:
        isolator.load(description["module"])
    except BaseException as error:
        raise CannotImport(explain_import_failure(error)) from None
    if isolator.imports.harm:
        raise HarmfulImport(
            f"Importing the file {isolator.imports.harm}, and so would any test of it on your machine. "
            "Move that code into a function, or under `if __name__ == '__main__':`."
        )
    return isolator


@contextmanager
def imported(
    description: ProjectDescription, compiler: Compiler, is_script: bool = False
) -> Iterator[Isolator]:
    """Imports the module under guard, and keeps that import active."""
    module = description["module"]
    prelude = stand_in_code(description["files"], module)
    if is_script:
        prelude += (
            f"\nfrom pathwise.scripts.importing import import_definitions\nimport_definitions({module!r})"
        )
    search = InstrumentedImport(compiler, prelude)
    with guarded(), search.active():
        isolator = load(description, search)
        isolator.script = module if is_script else None
        yield isolator


def prepare(executor: Executor, line: int, contract: Contract, brief: Brief) -> None:
    """Finds the function in the active import, and reads what it assumes and promises."""
    module = sys.modules[executor.project.module]
    executor.terms = Terms(contract, definition_at(module, line), vars(module), executor.sites)
    assumptions = [each.tree for each in executor.terms.assumptions]
    executor.focal = find_focal(module, line, brief._replace(assumptions=assumptions))
    executor.resets = resets_for(module, with_variables=brief.purpose != "tests")


@contextmanager
def open_session(
    request: Search, report: Callable[[int], None], brief: Brief | None = None
) -> Iterator[Executor]:
    """Raises `CannotImport`, `BadContract` or `Unreachable`. The time is for the search, so all importing comes first."""
    with opened_quietly(request["project"]) as opened:
        executor = Executor(opened, Sites(), cast(Output, sys.stdout))
        executor.sites.reports_last_operand = bool(request["plan"].get("alphabet"))
        is_script = executor.probes.is_script = request["plan"]["line"] == SCRIPT_LINE
        with imported(request["project"], executor.probes.compile, is_script) as executor.isolator:
            prepare(executor, request["plan"]["line"], request["contract"], brief or Brief())
            with executor.isolator.searching():
                sys.setrecursionlimit(RECURSION_LIMIT)
                executor.effort = Effort(request["seconds"], lambda: report(executor.inputs))
                yield executor
