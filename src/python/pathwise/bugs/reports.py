"""What the two searches have in common: the replies, and the call that shows a finding."""

from collections.abc import Callable

from pathwise.protocol import Counterexample, Findings, WrittenTest
from pathwise.solver.contract import BadContract
from pathwise.solver.driver import notes_on_search
from pathwise.solver.focal import Unreachable
from pathwise.solver.hermetic.fixture_table import definitions
from pathwise.solver.search.execution import Outcome
from pathwise.solver.search.explorer import Explorer
from pathwise.solver.session import CannotImport
from pathwise.solver.shapes.base import Node
from pathwise.solver.writing.writer import Writer, assemble


class CannotJudge(Exception):
    """Nothing can be said of this function. The message says why."""


def shown_by(writer: Writer, value: Node, outcome: Outcome) -> Counterexample:
    """With the call, and the lines that make it. The caller says what is wrong."""
    script, lines = writer.bare_call(value, outcome)
    return {
        "kind": "crash",
        "setUp": script.lines[:],
        "call": "\n".join(lines),
        "expected": "",
        "got": "",
        "line": None,
        "message": "",
        "test": None,
        "demonstration": assemble(script, lines, ""),
        "traces": [],
    }


def limited(test: WrittenTest | None) -> WrittenTest | None:
    """The same test, made to fail where it would hang."""
    return test and {
        **test,
        "fixtures": [*test["fixtures"], "line_limit"],
        "imports": list(dict.fromkeys([*test["imports"], *definitions(["line_limit"])])),
    }


def findings(
    explorer: Explorer, found: list[Counterexample], judged: int, notes: list[str], why_none: str | None
) -> Findings:
    """`why_none` is for when inputs ran, and yet none could be judged."""
    notes = [*explorer.executor.terms.notes, *notes, *notes_on_search(explorer)]
    obstacle = (
        None
        if judged or found
        else explorer.never_met() or why_none or (notes.pop() if notes else "No input could be run.")
    )
    return {
        "problem": None,
        "obstacle": obstacle,
        "counterexamples": found,
        "inputs": judged,
        "notes": notes,
        "wasCut": explorer.executor.effort.was_cut,
    }


def reporting(search: Callable[[], Findings]) -> Findings:
    nothing: Findings = {
        "problem": None,
        "obstacle": None,
        "counterexamples": [],
        "inputs": 0,
        "notes": [],
        "wasCut": False,
    }
    try:
        return search()
    except (CannotImport, BadContract) as error:
        return {**nothing, "problem": str(error)}
    except (Unreachable, CannotJudge) as error:
        return {**nothing, "obstacle": str(error)}
