"""Puts together the body of a test from an input and what its dry runs showed."""

import ast
import re
from typing import TypedDict

from pathwise.folders import HOME, SCRATCH
from pathwise.solver.errors import RECOVERABLE
from pathwise.solver.hermetic.fixture_table import FIXTURES, definitions
from pathwise.solver.search.execution import Executor, Outcome
from pathwise.solver.shapes.base import Node
from pathwise.solver.writing.assertions import assertions, changes
from pathwise.solver.writing.call import WrittenCall, write_call
from pathwise.solver.writing.dry_run import DryRunner, NotIsolated, Observation
from pathwise.solver.writing.literals import in_scratch, snake_case
from pathwise.solver.writing.script import Script
from pathwise.solver.writing.snapshot import Snapshot

_MAX_ASSERTIONS = 10
_MAX_LINE = 96
_MAX_UNCHANGED = 3
_MAX_LITERAL_IN_NAME = 30


class WrittenTest(TypedDict):
    behaviour: str
    fixtures: list[str]
    imports: list[str]
    body: list[str]


def _effects(script: Script, runs: list[Observation], with_doubles: bool) -> dict[str, list[str]]:
    """Assertions on what the call changed, by the key of the watched value."""
    found = {}
    for key, before in runs[0].before.items():
        lines = list(changes(script.watched[key], before, [run.after[key] for run in runs]))
        found[key] = [
            line for line in lines if with_doubles or not re.search(r"assert_called|call_count", line)
        ]
    return {key: lines for key, lines in found.items() if lines}


def _unchanged(script: Script, runs: list[Observation]) -> dict[str, list[str]]:
    """For a call that returns nothing and changes nothing: that it left its first container or object as it was."""
    for key, before in runs[0].before.items():
        lines = list(assertions(script.watched[key], [run.after[key] for run in runs]))
        state = [line for line in lines if not line.startswith("assert isinstance(")][:_MAX_UNCHANGED]
        is_container = before.kind in ("list", "set", "dict", "object")
        if state and is_container and before.type_name != "SimpleNamespace":
            return {key: state}
    return {}


def _output(script: Script, runs: list[Observation]) -> list[str]:
    streams = [name for name, first in runs[0].printed.items() if first.literal != '""']
    if not streams:
        return []
    captured = f"{script.fixture('capsys')}.readouterr()"
    subject = captured if len(streams) == 1 else "captured"
    lines = [f"captured = {captured}"] if len(streams) > 1 else []
    for name in streams:
        found = assertions(f"{subject}.{name}", [run.printed[name] for run in runs])
        exact = [line for line in found if line.startswith(f"assert {subject}")]
        lines += exact or [f'assert {subject}.{name} != ""']
    return lines


def _files(runs: list[Observation]) -> list[str]:
    lines = []
    for name, content in runs[0].files.items():
        if all(name in run.files for run in runs):
            path = f"({in_scratch(name)})"
            contents = [each for run in runs if (each := run.files[name])]
            exists = f"assert {path}.exists()" if content else f"assert not {path}.exists()"
            lines += (content and [*assertions(f"{path}.read_text()", contents)]) or [exists]
    return lines


def _type_in_words(shown: Snapshot) -> str:
    return snake_case((shown.type_name or "a_value").rpartition(".")[2])


def _result_in_words(result: Snapshot, check: str) -> str:
    literal = result.literal or ""
    if literal == "None":
        return "none"
    if not check.endswith(literal) or not literal:
        return "nan" if "isnan" in check else _type_in_words(result)
    if literal in ('""', "[]", "{}", "()", "set()"):
        return f"empty_{result.type_name}"
    is_short = result.kind in ("scalar", "float") and len(literal) < _MAX_LITERAL_IN_NAME
    if is_short and re.search(r"[A-Za-z0-9]", literal):
        return re.sub(r"^-", "minus_", literal.removeprefix(f"{result.type_name}").removesuffix(".0")).lower()
    return _type_in_words(result)


def _expecting_error(call: WrittenCall, errors: list[Snapshot], on_purpose: bool) -> list[str]:
    first = errors[0]
    has_message = on_purpose and first.literal and all(each.literal == first.literal for each in errors)
    message = f", match={first.literal}" if has_message else ""
    codes = [each.parts[".code"] for each in errors if ".code" in each.parts]
    about_code = list(assertions("raised.value.code", codes)) if codes else []
    opening = f"with pytest.raises({first.type_name}{message}){' as raised' if about_code else ''}:"
    return [opening, *(f"    {line}" for line in call.lines(keeps_result=False)), *about_code]


def _expecting_result(
    call: WrittenCall, script: Script, runs: list[Observation], has_effects: bool
) -> list[str]:
    if runs[0].same_as and all(run.same_as == runs[0].same_as for run in runs):
        checks = [f"assert result is {script.watched[runs[0].same_as]}"]
    else:
        checks = list(assertions("result", [run.result for run in runs]))[:_MAX_ASSERTIONS]
    if checks == ["assert result is None"] and has_effects:
        return call.lines(keeps_result=False)
    if not checks and all(run.result.literal != "None" for run in runs):
        checks = ["assert result is not None"]
    if call.expression and len(checks) == 1 and len(checks[0]) + len(call.expression) < _MAX_LINE:
        return [checks[0].replace("result", call.expression, 1)]
    has_result = call.expression or "as result" in call.statements[0]
    return call.lines(keeps_result=True) + (checks if has_result else [])


class Writer:
    def __init__(self, executor: Executor, dry_runner: DryRunner) -> None:
        self.executor = executor
        self.focal = executor.focal
        self.module = dry_runner.module
        self.dry_runner = dry_runner
        self.refusal: str | None = None
        """Why the last test that failed to isolate itself in a dry run was not written."""

    def describe(self, value: Node) -> str:
        """The call alone, for a message."""
        script, outcome = Script(self.module), Outcome()
        write_call(self.focal, value, outcome, script)
        script = Script(self.module, frozenset(script.watched))
        return "; ".join(write_call(self.focal, value, outcome, script).lines(keeps_result=False))

    def _dry_run(self, value: Node, outcome: Outcome) -> tuple[Script, list[Observation]]:
        trial = Script(self.module)
        try:
            return trial, self.dry_runner.observe(trial, write_call(self.focal, value, outcome, trial))
        except NotIsolated:
            if outcome.guard.touched_files:
                raise
        # A cache that the search has filled can hide the use of a file from the run that records its needs.
        outcome.guard.touched_files = True
        return self._dry_run(value, outcome)

    def write(self, value: Node) -> WrittenTest | None:
        """Gives None if the call does not end the same way every time, or cannot be isolated or written down."""
        try:
            return self._write(value)
        except NotIsolated as refusal:
            self.refusal = str(refusal)
        except RECOVERABLE as error:
            self.executor.note_error(error)
        return None

    def _write(self, value: Node) -> WrittenTest | None:
        outcome = self.executor.run_with_needs(value)
        if outcome.ending in ("invalid", "endless"):
            return None
        trial, runs = self._dry_run(value, outcome)
        errors = [run.error for run in runs if run.error]
        expected = 0 if outcome.ending == "returned" else len(runs)
        if len(errors) != expected or len({each.type_name for each in errors}) > 1:
            return None

        # A call to a double is worth asserting only where nothing else shows what happened.
        with_doubles = not errors and runs[0].result.literal == "None"
        effects = {} if errors else _effects(trial, runs, with_doubles)
        is_idle = with_doubles and not effects and self.focal.is_procedure and not _output(trial, runs)
        named = {*(_unchanged(trial, runs) if is_idle else effects), runs[0].same_as}
        if self.focal.access in ("setter", "deleter"):
            named |= set(trial.watched)
        script = Script(self.module, frozenset(trial.watched.keys() - named))
        call = write_call(self.focal, value, outcome, script)
        if errors:
            checks = _expecting_error(call, errors, outcome.ending == "raised")
            behaviour = f"raises_{_type_in_words(errors[0])}"
        else:
            effects = _unchanged(script, runs) if is_idle else _effects(script, runs, with_doubles)
            changed = [line for lines in effects.values() for line in lines]
            printed, files = _output(script, runs), _files(runs)
            has_effects = self.focal.is_procedure and bool(changed or printed or files)
            checks = _expecting_result(call, script, runs, has_effects)
            behaviour = f"returns_{_result_in_words(runs[0].result, checks[-1])}"
            if runs[0].result.literal == "None" and has_effects:
                change = "files" if files else "nothing" if is_idle else "state"
                behaviour = "prints" if printed else f"changes_{change}"
            checks += [*changed[:_MAX_ASSERTIONS], *printed, *files[:_MAX_ASSERTIONS]]
        if not any(re.search(r"assert|pytest\.raises", line) for line in checks):
            return None
        body = [*script.lines, *checks]
        imports = _needed([*script.imports, *trial.imports, "import math", "import pytest"], body)
        code = "\n".join([*imports, *body])
        ast.parse(code)
        if SCRATCH in code or HOME in code:
            return None
        fixtures = [name for name in FIXTURES if name in script.fixtures]
        fixtures += [
            name for name in script.fixtures if name not in FIXTURES and re.search(rf"\b{name}\b", code)
        ]
        imports = list(dict.fromkeys([*imports, *definitions(fixtures)]))
        return WrittenTest(behaviour=behaviour, fixtures=fixtures, imports=imports, body=body)


def _needed(imports: list[str], body: list[str]) -> list[str]:
    """Snapshots name many classes that no assertion goes on to mention."""
    code = "\n".join(re.sub(r'"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])*\'', '""', line) for line in body)
    code += "\nimportlib" if any("importlib." in line for line in imports) else ""

    def is_used(line: str) -> bool:
        name = line.partition(" = ")[0] if " = " in line else line.rpartition(" ")[2]
        return re.search(rf"(?<![\w.]){re.escape(name)}\b", code) is not None

    return [line for line in dict.fromkeys(imports) if is_used(line)]
