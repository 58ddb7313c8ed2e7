"""One request to the solver, from loading the file to the last test."""

from contextlib import suppress
from time import monotonic

from pathwise.messages import Emit
from pathwise.probes.signals import FINISHED, RAISED
from pathwise.protocol import SolveEvent, SolveReply, SolveRequest
from pathwise.solver.focal import Unreachable
from pathwise.solver.search.corpus import Corpus
from pathwise.solver.search.execution import FIRST_CALLS, Executor
from pathwise.solver.search.explorer import Explorer
from pathwise.solver.session import CannotImport, open_session
from pathwise.solver.suite import Suite
from pathwise.solver.writing.dry_run import DryRunner
from pathwise.solver.writing.script import Unnameable
from pathwise.solver.writing.writer import Writer

_REPORT_SECONDS = 0.25
_GRACE_SECONDS = 0.5
_MAX_REASONS = 3
_MAX_SHOWN_CALL = 200
_TELLING_SHARE = 0.2
"""A reason for which this share of all inputs was refused is worth a note."""


def _search(explorer: Explorer, suite: Suite, emit: Emit[SolveEvent], end: float) -> None:
    corpus = explorer.corpus
    next_report, has_saved = 0.0, False
    for _ in explorer.explore():
        now = monotonic()
        if now > end:
            break
        # Counted in inputs and not in seconds, so that the same seed gives the same tests.
        if corpus.reached_goal and explorer.attempts >= explorer.warm_up:
            corpus.reached_goal = False
            suite.add_paths()
        if explorer.rng.stalled and not has_saved:
            # From here the search may take long, and Stop must find these tests already written.
            has_saved = True
            suite.add_the_rest()
        if now > next_report:
            next_report = now + _REPORT_SECONDS
            emit({"type": "progress", "inputs": explorer.executor.count})
    suite.add_paths()
    suite.add_the_rest()


def _refusals(explorer: Explorer) -> list[str]:
    """Why inputs were refused, where that left code without a test. Otherwise it is noise, as for a made-up "/"."""
    if explorer.corpus.is_complete:
        return []
    clean = [
        entry.outcome for entry in explorer.corpus.entries if entry.outcome.ending in ("returned", "raised")
    ]
    explained = {FINISHED, RAISED}.union(*(call for outcome in clean for call in outcome.calls[:FIRST_CALLS]))
    reasons: list[str] = []
    for reason, count in explorer.refusal_counts.most_common():
        signals = explorer.refusals[reason]
        if signals - explained or count > explorer.executor.count * _TELLING_SHARE or not (clean or reasons):
            reasons.append(reason)
            explained |= signals
    return reasons[:_MAX_REASONS]


def _notes(explorer: Explorer, suite: Suite) -> list[str]:
    notes = []
    if endless := explorer.confirm_endless():
        with suppress(Unnameable):
            call = suite.writer.describe(endless)
            notes.append(f"{call[:_MAX_SHOWN_CALL]} seems never to end, so it has no test.")
    if suite.refused and any(
        ("goal", index) not in suite.written for index in range(len(explorer.corpus.goals))
    ):
        notes.append(
            f"Some inputs have no test, because the code {suite.writer.refusal}."
            if suite.writer.refusal
            else "Some inputs made no test, because they do not end the same way on every run."
        )
    notes += [f"Some inputs have no test, because the code {reason}." for reason in _refusals(explorer)]
    if explorer.undefined_name:
        notes.append(f"It uses a name that is not defined: {explorer.undefined_name}.")
    if explorer.first_obstacle and all(
        entry.outcome.ending == "invalid" for entry in explorer.corpus.entries
    ):
        notes.append(f"No input got as far as the function. The first try ended in {explorer.first_obstacle}")
    if bug := explorer.executor.own_bug:
        notes.append(f"Some inputs were skipped because of a bug in Pathwise, not in your code: {bug}.")
    return notes


def _without_search(problem: str | None, *notes: str) -> SolveReply:
    return {"problem": problem, "notes": list(notes), "inputs": 0, "isComplete": False}


def solve(request: SolveRequest, emit: Emit[SolveEvent]) -> SolveReply:
    plan = request["plan"]
    try:
        with open_session(request, Executor) as executor:
            corpus = Corpus(plan, executor)
            explorer = Explorer(executor, corpus, request["seed"], request["stallLimit"])
            end = monotonic() + request["seconds"]
            writer = Writer(executor, DryRunner(executor.isolator, request["project"]))
            suite = Suite(plan, corpus, writer, emit, end + _GRACE_SECONDS)
            explorer.try_seeds(plan["seeds"])
            _search(explorer, suite, emit, end)
            return {
                "problem": None,
                "notes": _notes(explorer, suite),
                "inputs": executor.count,
                "isComplete": corpus.open <= corpus.settled,
            }
    except CannotImport as error:
        return _without_search(str(error))
    except Unreachable as error:
        return _without_search(None, str(error))
