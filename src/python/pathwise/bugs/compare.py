"""Compares two versions of a function, and reports how they differ."""

import ast
from contextlib import ExitStack

from pathwise.bugs.comparison import MAX_UNSTABLE, Comparison, Kind, Pair
from pathwise.bugs.reports import findings, limited, reporting, shown_by
from pathwise.bugs.version import NewVersion
from pathwise.messages import Emit
from pathwise.protocol import CompareEvent, CompareRequest, Counterexample, Findings, Trace, WrittenTest
from pathwise.solver.focal import ARGUMENTS, Brief
from pathwise.solver.infer.signatures import parameters_of
from pathwise.solver.search.behaviour import Seen, are_alike
from pathwise.solver.search.execution import Executor, Outcome
from pathwise.solver.session import open_session
from pathwise.solver.writing.trial import passes
from pathwise.solver.writing.writer import Scope
from pathwise.stepping.values import show, show_error
from pathwise.syntax import room_for_deep_trees
from pathwise.trees import Definition, chain_to

_MAX_TRACE = 2000
_MESSAGES: dict[Kind, str] = {
    "result": "The results differ.",
    "exception": "They differ in what is raised.",
    "output": "They print or write different things.",
    "arguments": "They leave what they were given in different states.",
    "termination": "One version does not end.",
}


def _trace_of(executor: Executor, outcome: Outcome) -> list[Trace]:
    names = executor.probes.table.names
    for call in outcome.calls:
        if call.function == executor.focal.line:
            signals, end = call.ending()
            end = "cut" if len(signals) > _MAX_TRACE or outcome.ending == "endless" else end
            shown = [names[each] for each in signals[:_MAX_TRACE]]
            return [
                {
                    "function": call.function,
                    "signals": shown,
                    "end": end,
                    "operands": {},
                    "errors": call.errors_by_name(names),
                }
            ]
    return []


def _in_words(seen: Seen, kind: Kind, names: list[str]) -> list[str]:
    """One text, or for the arguments one for each."""
    if kind == "arguments":
        calls = ", ".join(
            f"({', '.join([*map(show, args), *(f'{k}={show(v)}' for k, v in kwargs.items())])})"
            for args, kwargs in seen.calls
        )
        return [
            *(f"{name} is then {show(each)}" for name, each in zip(names, seen.given, strict=False)),
            f"calls its collaborators with {calls or 'nothing'}",
        ]
    if kind == "output":
        return [
            f"prints {show(seen.printed)}" if seen.printed else "prints nothing",
            f"leaves the files {show(seen.files)}",
        ]
    if seen.error:
        return [f"raises {show_error(seen.error)}"]
    return [f"{seen.way} {show(seen.result)}" if seen.way else show(seen.result)]


def _texts(search: Comparison, pair: Pair, kind: Kind) -> tuple[str, str]:
    arguments = pair.value.parts[ARGUMENTS]
    names = ["self", *(each.name for each, _, _ in arguments.shape.placed(arguments.parts))]
    search.look_with(lambda seen: _in_words(seen, kind, names))
    again = search.both(pair.value, pair.earlier)
    search.look_with(search.behaviour)
    ours, theirs = (each.seen or ["never ends"] for each in (again.old, again.new))
    index = 0
    if kind == "arguments":
        frozen = zip(
            (*pair.old.seen.given, pair.old.seen.calls),
            (*pair.new.seen.given, pair.new.seen.calls),
            strict=False,
        )
        index = next((at for at, (one, other) in enumerate(frozen) if not are_alike(one, other, True)), 0)
    elif kind == "output":
        index = are_alike(pair.old.seen.printed, pair.new.seen.printed)
    expected, got = ours[min(index, len(ours) - 1)], theirs[min(index, len(theirs) - 1)]
    return expected, f"{got}, with a difference that does not show here" if got == expected else got


def _after(earlier: WrittenTest | None, test: WrittenTest | None) -> WrittenTest | None:
    if not (earlier and test):
        return test
    return {
        **test,
        "fixtures": list(dict.fromkeys(earlier["fixtures"] + test["fixtures"])),
        "imports": list(dict.fromkeys(earlier["imports"] + test["imports"])),
        "body": earlier["body"] + test["body"],
    }


def _failing_test(search: Comparison, pair: Pair, earlier: WrittenTest | None) -> WrittenTest | None:
    """One that the old version passes, and that the new one is seen to fail."""
    scopes: tuple[Scope, ...] = ("results",) if search.results_only else ("usual", "thorough", "silence")
    for scope in scopes:
        test = _after(earlier, search.writer.write(pair.value, scope))
        turned = search.new.importing_it(test)
        is_for_the_same = search.writer.called.name == search.executor.focal.name
        if (
            test
            and turned
            and not (earlier and is_for_the_same and not passes(search.executor, test))
            and search.new.fails(turned)
        ):
            return limited(turned) if pair.new.cut_by in ("steps", "clock") else turned
    return None


def _report(search: Comparison, pair: Pair) -> Counterexample:
    kind, old, new = pair.kind or "result", search.executor, search.new
    found = shown_by(search.writer, pair.value, old.run_with_needs(pair.value))
    before = pair.earlier and shown_by(search.writer, pair.earlier, old.run_with_needs(pair.earlier))
    earlier = before["demonstration"] if before else None
    expected, got = _texts(search, pair, kind)
    return found | {
        "kind": kind,
        "setUp": [*before["setUp"], before["call"], *found["setUp"]] if before else found["setUp"],
        "expected": expected,
        "got": got,
        "line": pair.new.error[1] or None if pair.new.error else None,
        "message": _MESSAGES[kind] + (" It shows only after an earlier call." if before else ""),
        "test": _failing_test(search, pair, earlier),
        "demonstration": new.importing_it(_after(earlier, found["demonstration"])),
        "traces": [*_trace_of(old, pair.old), *_trace_of(new.executor, pair.new)],
    }


@room_for_deep_trees()
def _annotations_of(request: CompareRequest) -> list[object]:
    """A new version often has the types that the old one lacked."""
    text = next(
        each["text"] for each in request["project"]["files"] if each["path"] == request["new"]["source"]
    )
    definition = chain_to(ast.parse(text), request["new"]["line"])[-1]
    return (
        [each.annotation for each in parameters_of(definition)] if isinstance(definition, Definition) else []
    )


def compare(request: CompareRequest, emit: Emit[CompareEvent]) -> Findings:
    def search() -> Findings:
        # A student's own types must not narrow the inputs.
        is_marked = "guard" in request["project"]
        brief = Brief("comparison", annotations=[] if is_marked else _annotations_of(request))
        with (
            open_session(request, lambda inputs: emit({"inputs": inputs}), brief) as old,
            ExitStack() as stack,
        ):
            comparison = Comparison(old, NewVersion(old, request, stack), request)
            comparison.try_seeds(request["plan"]["seeds"])
            pair = comparison.search()
            notes = comparison.notes
            is_unstable = not pair and comparison.unstable >= MAX_UNSTABLE
            judged = 0 if is_unstable else max(comparison.judged, 1 if pair else 0)
            why_none = (
                notes.pop("unstable" if is_unstable else next(iter(notes), ""), None) if not judged else None
            )
            return findings(
                comparison,
                [_report(comparison, pair)] if pair else [],
                judged,
                list(notes.values()),
                why_none,
            )

    return reporting(search)
