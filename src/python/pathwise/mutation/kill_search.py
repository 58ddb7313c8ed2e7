"""Searches for an input on which a mutant differs from the original, and writes a test that shows it."""

from itertools import islice

from pathwise.messages import Emit
from pathwise.protocol import KillEvent, KillReply, KillRequest, WrittenTest
from pathwise.solver.contract import BadContract
from pathwise.solver.focal import Unreachable
from pathwise.solver.search.behaviour import behaviour_of
from pathwise.solver.search.corpus import Corpus, CorpusEntry
from pathwise.solver.search.explorer import Explorer
from pathwise.solver.search.shrink import shrink
from pathwise.solver.session import CannotImport, open_session
from pathwise.solver.shapes.base import Node, cost
from pathwise.solver.telling.mutants import Case, Mutant, Referee
from pathwise.solver.telling.pool import Pool
from pathwise.solver.telling.teller import killing_test
from pathwise.solver.writing.dry_run import DryRunner
from pathwise.solver.writing.writer import Writer

_PATIENCE = 60
_MAX_TESTS = 12
"""Writing a test is slow, and some differences show in no assertion."""


def _test_from(found: Case, mutant: Mutant, referee: Referee, writer: Writer) -> WrittenTest | None:
    cases = [found]

    def still_tells(value: Node) -> bool:
        outcome = referee.executor.run(value)
        case = referee.case_of(CorpusEntry(value, found.entry.profile, outcome))
        if is_telling := outcome.is_clean and referee.tells(case, mutant):
            cases[1:] = [case]
        return is_telling

    shrink(found.entry.value, still_tells)
    for case in reversed(cases):
        if (written := killing_test(writer, referee, case, [mutant])) and written[1]:
            return written[0]
    return None


def find_killing_test(request: KillRequest, emit: Emit[KillEvent]) -> KillReply:
    try:
        with open_session(request, lambda inputs: emit({"inputs": inputs})) as executor:
            corpus = Corpus(request["plan"], executor)
            explorer, referee = (
                Explorer(executor, corpus, request),
                Referee(executor, corpus, [request["mutant"]]),
            )
            writer, pool = (
                Writer(executor, DryRunner(executor.isolator, request["project"])),
                Pool(explorer, referee),
            )
            for _ in explorer.explore(share_of_time=0.5):
                if executor.effort.done > request["work"] / 3:
                    break
            executor.look, test = behaviour_of, None
            with referee.refereeing():
                pool.fill()
                pool.cases.sort(key=lambda each: cost(each.entry.value))
                for case in islice(pool.hunt(list(referee.mutants), request["work"], _PATIENCE), _MAX_TESTS):
                    if test := _test_from(case, referee.mutants[0], referee, writer):
                        break
    except (CannotImport, BadContract, Unreachable) as refusal:
        return {"problem": str(refusal), "test": None, "inputs": 0, "furthest": "nowhere"}
    was_told, was_reached = (
        any(each.killed_by for each in referee.mutants),
        any(each.tried for each in referee.mutants),
    )
    return {
        "problem": explorer.never_met(),
        "test": test,
        "inputs": len(explorer.tried),
        "furthest": "differed" if was_told else "reached" if was_reached else "nowhere",
    }
