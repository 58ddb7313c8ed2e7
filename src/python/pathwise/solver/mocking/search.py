"""Decides whether a search ends with mocks, and runs that part of it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from pathwise.packages.site import uses_packages
from pathwise.protocol import SolveRequest
from pathwise.solver.errors import RECOVERABLE
from pathwise.solver.infer.sources import is_of_a_library
from pathwise.solver.mocking.inputs import MockedInput
from pathwise.solver.search.execution import Executor
from pathwise.solver.search.explorer import Explorer

_WORK_BEFORE, _WORK_WITH = 0.5, 0.6
_TIME_BEFORE, _TIME_WITH = 0.7, 1.3
"""As parts of what the search would have without them."""


def _leans_on_others(executor: Executor) -> bool:
    """In code that stands alone, a branch that no real input reaches is more likely dead, and a mock would hide that."""
    return not executor.focal.is_script and (is_of_a_library(executor.module_names) or uses_packages())


def _search(explorer: Explorer, work: float, share_of_time: float) -> None:
    executor = explorer.executor
    try:
        shape = MockedInput(executor.focal, sys.modules[executor.project.module])
    except RECOVERABLE as error:
        executor.note_error(error)
        return
    with explorer.mocking(shape, work):
        for _ in explorer.explore(share_of_time):
            pass


@contextmanager
def room_for_mocks(explorer: Explorer, request: SolveRequest, share_of_time: float) -> Iterator[float]:
    """Gives the share of the time for the search with real inputs. After that, it tries mocks if they are due."""
    executor, corpus = explorer.executor, explorer.corpus
    may_mock = _leans_on_others(executor)
    if may_mock and request["isLast"] and corpus.open_edges:
        explorer.max_work *= _WORK_BEFORE
    yield share_of_time * (_TIME_BEFORE if may_mock else 1)
    is_unreached = not (explorer.valid or explorer.unmet or executor.focal.is_script)
    # A search that the clock has cut may leave no time for another.
    is_last = request["isLast"] or executor.effort.was_cut
    if corpus.open_edges and (is_unreached or (may_mock and is_last)):
        _search(explorer, request["work"] * _WORK_WITH, min(1, share_of_time * _TIME_WITH))
