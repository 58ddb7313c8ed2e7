"""One request to the solver, from loading the file to the last test."""

from contextlib import suppress

from pathwise.messages import Emit
from pathwise.probes.signals import FINISHED, RAISED
from pathwise.protocol import SolveEvent, SolveReply, SolveRequest, Telling
from pathwise.solver.contract import BadContract
from pathwise.solver.focal import Unreachable
from pathwise.solver.mocking.search import room_for_mocks
from pathwise.solver.search.behaviour import behaviour_of
from pathwise.solver.search.corpus import Corpus
from pathwise.solver.search.execution import FIRST_CALLS
from pathwise.solver.search.explorer import Explorer
from pathwise.solver.session import CannotImport, open_session
from pathwise.solver.suite import Suite
from pathwise.solver.telling.mutants import Referee
from pathwise.solver.telling.teller import Teller
from pathwise.solver.writing.dry_run import DryRunner
from pathwise.solver.writing.script import Unnameable
from pathwise.solver.writing.writer import Writer

_SHARE_OF_TIME = 0.6
"""If time is short, the search leaves the rest for choosing telling inputs."""
_MAX_REASONS = 3
_MAX_SHOWN_CALL = 200
_TELLING_SHARE = 0.2
"""A reason for which this share of all inputs was refused is worth a note."""


def _search(explorer: Explorer, suite: Suite, share_of_time: float) -> None:
    corpus, has_saved = explorer.corpus, False
    for _ in explorer.explore(share_of_time):
        # Counted in inputs and not in seconds, so that the same seed gives the same tests.
        if corpus.reached_goal and explorer.attempts >= explorer.warm_up:
            corpus.reached_goal = False
            suite.add_paths()
        if explorer.rng.stalled and not has_saved:
            # From here the search may take long, and Stop must find these tests already written.
            has_saved = True
            suite.add_the_rest()
    suite.add_paths()


def _tell(explorer: Explorer, suite: Suite, plan: Telling) -> list[int]:
    """Finishes the suite with telling inputs. Gives the mutants that no input came to."""
    executor = explorer.executor
    referee = Referee(executor, explorer.corpus, plan["mutants"])
    executor.look = behaviour_of
    with referee.refereeing():
        teller = Teller(explorer, suite, referee, plan)
        suite.add_paths()
        for objective in sorted(each for each in suite.written if each[0] == "goal"):
            teller.improve(objective)
        suite.add_the_rest()
        for objective in [each for each in suite.written if each[0] != "goal"]:
            teller.improve(objective)
        if plan["addsCases"]:
            teller.add_cases()
    # The hunt for killers may have come further than the search did.
    suite.add_paths()
    suite.drop_spare_crashes()
    suite.add_missing()
    return [each.number for each in referee.mutants if not each.tried]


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
        if signals - explained or count > explorer.executor.inputs * _TELLING_SHARE or not (clean or reasons):
            reasons.append(reason)
            explained |= signals
    return reasons[:_MAX_REASONS]


def notes_on_search(explorer: Explorer, lack: str = "were not judged") -> list[str]:
    notes = [f"Some inputs {lack}, because the code {reason}." for reason in _refusals(explorer)]
    if explorer.first_obstacle and not explorer.valid and not explorer.unmet:
        notes.append(f"No input got as far as the function. The first try ended in {explorer.first_obstacle}")
    if bug := explorer.executor.own_bug:
        notes.append(f"Some inputs were skipped because of a bug in Pathwise, not in your code: {bug}.")
    return notes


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
    if explorer.undefined_name:
        notes.append(f"It uses a name that is not defined: {explorer.undefined_name}.")
    return notes + notes_on_search(explorer, "have no test")


def _without_search(problem: str | None, *notes: str) -> SolveReply:
    return {
        "problem": problem,
        "notes": list(notes),
        "inputs": 0,
        "isComplete": False,
        "wasCut": False,
        "unreached": [],
        "unmet": None,
    }


def solve(request: SolveRequest, emit: Emit[SolveEvent]) -> SolveReply:
    plan, telling = request["plan"], request["telling"]
    try:
        with open_session(request, lambda inputs: emit({"type": "progress", "inputs": inputs})) as executor:
            corpus = Corpus(plan, executor)
            explorer = Explorer(executor, corpus, request)
            writer = Writer(executor, DryRunner(executor.isolator, request["project"]))
            suite = Suite(plan, corpus, writer, emit, request["isBrief"])
            explorer.try_seeds(plan["seeds"])
            with room_for_mocks(explorer, request, _SHARE_OF_TIME if telling else 1) as share_of_time:
                _search(explorer, suite, share_of_time)
            is_new = suite.written or corpus.best.keys() - corpus.settled - {
                each for each in corpus.best if each[0] == "bug"
            }
            if telling and (is_new or telling["isWanted"]):
                unreached = _tell(explorer, suite, telling)
            else:
                suite.add_the_rest()
                unreached = list(range(len(telling["mutants"]) if telling else 0))
            return {
                "problem": None,
                "notes": [*executor.terms.notes, *_notes(explorer, suite)],
                "inputs": executor.inputs,
                "isComplete": corpus.open <= corpus.settled,
                "wasCut": executor.effort.was_cut,
                "unreached": unreached,
                "unmet": explorer.never_met(),
            }
    except (CannotImport, BadContract) as error:
        return _without_search(str(error))
    except Unreachable as error:
        return _without_search(None, str(error))
