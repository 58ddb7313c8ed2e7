"""Puts together the body of a test from an input and what its dry runs showed."""

import ast
import math
import os
import re
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Literal

from pathwise.folders import HOME, SCRATCH
from pathwise.protocol import Row, WrittenTest
from pathwise.solver.errors import RECOVERABLE
from pathwise.solver.focal import FocalFunction
from pathwise.solver.hermetic.fixture_table import FIXTURES, definitions
from pathwise.solver.search.execution import Executor, Outcome
from pathwise.solver.shapes.base import Node
from pathwise.solver.writing.assertions import assertions, changes
from pathwise.solver.writing.call import WrittenCall, write_call
from pathwise.solver.writing.dry_run import DryRunner, NotIsolated, Observation
from pathwise.solver.writing.literals import in_scratch, snake_case
from pathwise.solver.writing.script import Script
from pathwise.solver.writing.snapshot import Snapshot
from pathwise.trees import names_in

_MAX_ASSERTIONS, _MAX_SPARE_CHECKS = 16, 300
_MAX_LINE = 96
_MAX_UNCHANGED = 3
_MAX_LITERAL_IN_NAME = 30


Scope = Literal["results", "usual", "thorough", "silence"]
"""What a test asserts on. The usual is the result, and all that the call changes or prints.

A `thorough` one adds what the call leaves as it was, and `silence` adds that it prints nothing.
"""

Chooser = Callable[[WrittenTest, list[str]], list[str]]
"""From a test that ends in every spare assertion, and those, gives the ones to keep."""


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


def _all_state(script: Script, runs: list[Observation]) -> dict[str, list[str]]:
    """Assertions on everything that the call was given, whether or not it changed."""
    found = {}
    for key in runs[0].before:
        lines = changes(
            script.watched[key], Snapshot("opaque"), [run.after[key] for run in runs], is_thorough=True
        )
        found[key] = [
            line for line in lines if not line.startswith(("assert isinstance(", "assert callable("))
        ]
    return {key: lines for key, lines in found.items() if lines}


def _spare_checks(script: Script, runs: list[Observation], with_error: bool) -> list[str]:
    """All that could be asserted, with what is public first."""
    subjects = {script.watched[key]: [run.after[key] for run in runs] for key in runs[0].before}
    if not runs[0].error and runs[0].result.literal != "None":
        subjects = {"result": [run.result for run in runs]} | subjects
    elif runs[0].error and with_error:
        errors = [run.error for run in runs if run.error]
        shared = [
            suffix
            for suffix in errors[0].parts
            if suffix[1:].isidentifier() and all(suffix in each.parts for each in errors)
        ]
        subjects = {
            f"raised.value{suffix}": [each.parts[suffix] for each in errors] for suffix in shared
        } | subjects
    lines = (line for name, shown in subjects.items() for line in assertions(name, shown, is_whole=True))
    of_doubles = (line for lines in _effects(script, runs, with_doubles=True).values() for line in lines)
    found = [*islice(lines, _MAX_SPARE_CHECKS), *of_doubles]
    return sorted(found, key=lambda line: "._" in line)


def _output(script: Script, runs: list[Observation], even_if_empty: bool = False) -> list[str]:
    streams = [name for name, first in runs[0].printed.items() if first.literal != '""']
    streams = streams or list(runs[0].printed if even_if_empty else ())
    if not streams:
        return []
    captured = f"{script.fixture('capsys')}.readouterr()"
    subject = captured if len(streams) == 1 else "captured"
    lines = [f"captured = {captured}"] if len(streams) > 1 else []
    for name in streams:
        found = assertions(f"{subject}.{name}", [run.printed[name] for run in runs])
        if re.match(r".usage: .*\[-h\]", runs[0].printed[name].literal or ""):
            # The rest is argparse's own, and names the program as Python was started.
            found = iter([f'assert {subject}.{name}.startswith("usage: ")'])
        exact = [line for line in found if line.startswith(f"assert {subject}")]
        lines += exact or [f'assert {subject}.{name} != ""']
    return lines


def _files(script: Script, runs: list[Observation]) -> list[str]:
    lines = []
    for name, content in runs[0].files.items():
        if all(name in run.files for run in runs):
            path = f"({in_scratch(name)})"
            contents = [each for run in runs if (each := run.files[name])]
            exists = f"assert {path}.exists()" if content else f"assert not {path}.exists()"
            lines += (content and [*assertions(f"{path}.read_text()", contents)]) or [exists]
    for name, mode in runs[0].modes.items():
        if all(run.modes.get(name) == mode for run in runs):
            # Windows has no such bits.
            lines.append(
                f'assert {script.name_of(os)}.name == "nt" or ({in_scratch(name)}).stat().st_mode & 0o777 == {mode:#o}'
            )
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


def _ending_in_words(run: Observation) -> str:
    """Of a script: its exit status, or else the last words that it printed."""
    if run.result.literal != "0":
        return f"exits_with_{run.result.literal}"
    last = re.sub(r"\\.", "\n", run.printed["out"].literal or "").strip("\n'\"")
    return (
        "_".join(["prints", *re.findall(r"\b[a-z]{1,12}\b", re.split(r"\n|[:?] ", last.lower())[-1])[:3]])
        if last
        else "ends"
    )


def _expecting_error(call: WrittenCall, errors: list[Snapshot], is_own: bool, is_named: bool) -> list[str]:
    first = errors[0]
    has_message = is_own and first.literal and all(each.literal == first.literal for each in errors)
    message = f", match={first.literal}" if has_message else ""
    about_it = [
        line
        for suffix in (first.parts if is_own or ".code" in first.parts else ())
        if suffix[1:].isidentifier() and suffix[1] != "_" and all(suffix in each.parts for each in errors)
        for line in assertions(f"raised.value{suffix}", [each.parts[suffix] for each in errors], depth=1)
    ][:_MAX_UNCHANGED]
    opening = f"with pytest.raises({first.type_name}{message}){' as raised' if about_it or is_named else ''}:"
    return [opening, *(f"    {line}" for line in call.lines(keeps_result=False)), *about_it]


def _checks_of_result(call: WrittenCall, script: Script, runs: list[Observation]) -> list[str]:
    if runs[0].same_as and all(run.same_as == runs[0].same_as for run in runs):
        return [f"assert result is {script.watched[runs[0].same_as]}"]
    checks = list(assertions("result", [run.result for run in runs]))[:_MAX_ASSERTIONS]
    if call.returned and runs[0].returned:
        checks += assertions(call.returned, [run.returned or runs[0].returned for run in runs])
    return checks or (
        ["assert result is not None"] if all(run.result.literal != "None" for run in runs) else []
    )


def _expecting_result(call: WrittenCall, checks: list[str], has_effects: bool, is_named: bool) -> list[str]:
    if checks == ["assert result is None"] and has_effects and not is_named:
        return call.lines(keeps_result=False)
    if (
        call.expression
        and not is_named
        and len(checks) == 1
        and len(checks[0]) + len(call.expression) < _MAX_LINE
    ):
        return [checks[0].replace("result", call.expression, 1)]
    has_result = call.expression or any(re.search(r"\bresult\b", line) for line in call.statements[:2])
    return call.lines(keeps_result=True) + (checks if has_result else [])


def _is_plain_data(text: str) -> bool:
    """A table's rows are evaluated as the file is imported, where an error would stop every test."""
    names = names_in(ast.parse(text))
    return names <= {"pytest", "float", "set"} and "lambda" not in text


def _as_row(call: WrittenCall, checks: list[str], script: Script) -> Row | None:
    """The test as one case of a `parametrize`, if it is one call of plain data and one comparison."""
    found = re.fullmatch(r"assert result (==|is) (.*)", checks[0]) if len(checks) == 1 else None
    if not (found and call.plain and call.plain[1]) or script.lines or script.fixtures:
        return None
    callee, arguments = call.plain
    if not all(map(_is_plain_data, [found[2], *(each.text for each in arguments)])):
        return None
    names = [script.new_name(each.name) for each in arguments]
    given = [
        f"{each.name}={name}" if each.is_by_keyword else name
        for each, name in zip(arguments, names, strict=True)
    ]
    return {
        "call": f"{callee}({', '.join(given)})",
        "names": names,
        "values": [each.text for each in arguments],
        "operator": found[1],
        "expected": found[2],
    }


def assemble(script: Script, lines: list[str], behaviour: str, *more_imports: str) -> WrittenTest | None:
    """The script's lines and then these, with all that they need. None if they name a folder of the sandbox."""
    body = [*script.lines, *lines]
    imports = _needed([*script.imports, *more_imports, "import math", "import pytest"], body)
    code = "\n".join([*imports, *body])
    ast.parse(code)
    if SCRATCH in code or HOME in code:
        return None
    fixtures = [name for name in FIXTURES if name in script.fixtures]
    fixtures += [name for name in script.fixtures if name not in FIXTURES and re.search(rf"\b{name}\b", code)]
    imports = list(dict.fromkeys([*imports, *definitions(fixtures)]))
    return {"behaviour": behaviour, "fixtures": fixtures, "imports": imports, "body": body, "row": None}


class Writer:
    def __init__(self, executor: Executor, dry_runner: DryRunner) -> None:
        self.executor = executor
        self.focal = executor.focal
        self.called: FocalFunction = executor.focal
        """The function that the finished test calls, where that is not the one that it was rehearsed on."""
        self.module = dry_runner.module
        self.dry_runner = dry_runner
        self.refusal: str | None = None
        """Why the last test that failed to isolate itself in a dry run was not written."""

    def bare_call(self, value: Node, outcome: Outcome) -> tuple[Script, list[str]]:
        """The set-up and the call, with as few variables as can be."""
        script = Script(self.module)
        write_call(self.focal, value, outcome, script)
        script = Script(self.module, frozenset(script.watched), room=math.inf)
        return script, write_call(self.called, value, outcome, script).lines(keeps_result=False)

    def describe(self, value: Node) -> str:
        """The call alone, for a message."""
        return "; ".join(self.bare_call(value, Outcome())[1])

    def rehearse(self, value: Node, outcome: Outcome) -> tuple[Script, list[Observation]]:
        trial = Script(self.module)
        try:
            return trial, self.dry_runner.observe(trial, write_call(self.focal, value, outcome, trial))
        except NotIsolated:
            if outcome.guard.touched_files:
                raise
        # A cache that the search has filled can hide the use of a file from the run that records its needs.
        outcome.guard.touched_files = True
        return self.rehearse(value, outcome)

    def write(self, value: Node, scope: Scope = "usual", choose: Chooser | None = None) -> WrittenTest | None:
        """Gives None if the call does not end the same way every time, or cannot be isolated or written down."""
        try:
            return self._write(value, scope, choose)
        except NotIsolated as refusal:
            self.refusal = str(refusal)
        except RECOVERABLE as error:
            self.executor.note_error(error)
        return None

    def _write(self, value: Node, scope: Scope, choose: Chooser | None) -> WrittenTest | None:
        outcome = self.executor.run_with_needs(value)
        if outcome.ending in ("invalid", "endless"):
            return None
        trial, runs = self.rehearse(value, outcome)
        errors = [run.error for run in runs if run.error]
        expected = 0 if outcome.ending == "returned" else len(runs)
        if len(errors) != expected or len({each.type_name for each in errors}) > 1:
            return None
        compose = partial(self._compose, value, outcome, trial, runs, scope)
        if not choose:
            return compose([])
        spare = _spare_checks(trial, runs, outcome.is_own_raise)
        whole = compose(spare)
        return compose(chosen) if whole and (chosen := choose(whole, spare)) else None

    def _compose(
        self,
        value: Node,
        outcome: Outcome,
        trial: Script,
        runs: list[Observation],
        scope: Scope,
        also: list[str],
    ) -> WrittenTest | None:
        errors = [run.error for run in runs if run.error]
        # A call to a double is worth asserting only where nothing else shows what happened.
        with_doubles = not errors and runs[0].result.literal == "None"
        is_idle = scope == "usual" and with_doubles and self.focal.is_procedure
        is_idle = is_idle and not (_effects(trial, runs, with_doubles) or _output(trial, runs))

        def effects_in(script: Script) -> dict[str, list[str]]:
            if scope == "thorough":
                return _all_state(script, runs)
            if scope == "results" or (errors and not outcome.delivery.thrown):
                return {}
            return _unchanged(script, runs) if is_idle else _effects(script, runs, with_doubles)

        named = {*effects_in(trial), runs[0].same_as}
        is_about_result = [re.search(r"\b(result|raised)\b", line) for line in also]
        if self.focal.access in ("setter", "deleter") or not all(is_about_result):
            named |= set(trial.watched)
        script = Script(self.module, frozenset(trial.watched.keys() - named))
        call = write_call(self.called, value, outcome, script)
        changed = [line for lines in effects_in(script).values() for line in lines][
            : _MAX_ASSERTIONS * (2 if scope == "thorough" else 1)
        ]
        sees_effects = scope in ("thorough", "silence") or (scope == "usual" and not errors)
        printed = _output(script, runs, scope == "silence" or self.focal.is_script) if sees_effects else []
        files = _files(script, runs)[:_MAX_ASSERTIONS] if sees_effects else []
        row = None
        if errors:
            checks = _expecting_error(
                call, errors, outcome.is_own_raise and scope != "results", any(is_about_result)
            )
            behaviour = f"raises_{_type_in_words(errors[0])}"
        else:
            has_effects = self.focal.is_procedure and bool(changed or printed or files)
            about_result = _checks_of_result(call, script, runs)
            checks = _expecting_result(call, about_result, has_effects, any(is_about_result))
            behaviour = f"returns_{_result_in_words(runs[0].result, checks[-1])}"
            if runs[0].result.literal == "None" and has_effects:
                change = "files" if files else "nothing" if is_idle else "state"
                behaviour = "prints" if printed else f"changes_{change}"
            if self.focal.is_script:
                behaviour = _ending_in_words(runs[0])
            row = None if changed or printed or files or also else _as_row(call, about_result, script)
        checks += [*changed, *printed, *files]
        checks += [line for line in also if line not in checks]
        if not any(re.search(r"assert|pytest\.raises", line) for line in checks):
            return None
        test = assemble(script, checks, behaviour, *trial.imports)
        return test and {**test, "row": row}


def _needed(imports: list[str], body: list[str]) -> list[str]:
    """Snapshots name many classes that no assertion goes on to mention."""
    helpers = [each for each in imports if each.startswith(("class ", "def "))]
    code = "\n".join(re.sub(r'"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])*\'', '""', line) for line in body + helpers)
    code += "\nimportlib" if any("importlib." in line for line in imports) else ""

    def is_used(line: str) -> bool:
        name = line.partition(" = ")[0] if " = " in line else line.rpartition(" ")[2]
        return line in helpers or re.search(rf"(?<![\w.]){re.escape(name)}\b", code) is not None

    return [line for line in dict.fromkeys(imports) if is_used(line)]
