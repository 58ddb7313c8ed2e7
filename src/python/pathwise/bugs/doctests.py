"""Runs the examples in a function's docstring, and reports those that are wrong.

Many are only sketches. One that needs a name or a file that is not there, or whose output varies, is passed over.
"""

import ast
import doctest
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext, redirect_stdout
from typing import Any

from pathwise import deadline
from pathwise.protocol import Counterexample, WrittenTest
from pathwise.solver.infer.sources import is_of_a_library, is_user_class
from pathwise.solver.search.behaviour import are_alike, freeze
from pathwise.solver.search.execution import Executor
from pathwise.solver.side_effects import SideEffectGuard
from pathwise.solver.state import message_of
from pathwise.solver.writing.literals import OF_THIS_MACHINE, quoted
from pathwise.solver.writing.other_machine import as_other_machine
from pathwise.solver.writing.script import Script
from pathwise.solver.writing.writer import assemble
from pathwise.streams import Output

_SECONDS = 2
_LENIENT = doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS
_MAX_REPORTS = 3

Got = str | BaseException


def _run(examples: list[doctest.Example], names: dict[str, Any], variant: int) -> Iterator[Got]:
    """What each prints or raises, as far as they can be run here."""
    for example in examples:
        got: Got
        with (
            as_other_machine(variant) if variant else nullcontext(),
            SideEffectGuard() as guard,
            redirect_stdout(Output()) as output,
        ):
            try:
                with deadline.limit(_SECONDS):
                    exec(compile(example.source, "<string>", "single"), names)
                got = output.text()
            except BaseException as error:
                got = error
        is_unfit = isinstance(got, ModuleNotFoundError) or (
            isinstance(got, NameError | ImportError | SyntaxError) and "<string>" in _last_file(got)
        )
        if (
            is_unfit
            or guard.refusal
            or guard.touched_files
            or guard.variables
            or not isinstance(got, str | Exception)
        ):
            return
        yield got


def _last_file(error: BaseException) -> str:
    traceback, name = error.__traceback__, "<string>"
    while traceback and (traceback := traceback.tb_next):
        name = traceback.tb_frame.f_code.co_filename
    return "<string>" if "importlib" in name else name


def _shown(got: Got) -> str:
    return (
        got.strip()
        if isinstance(got, str)
        else f"raises {type(got).__name__}: {message_of(got)}".removesuffix(": ")
    )


def _literal(text: str) -> list[Any]:
    """The value that it spells, if it spells one."""
    try:
        return [ast.literal_eval(text.strip())]
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return []


def _in_any_order(text: str) -> str:
    """The text with the entries of its dictionaries and sets sorted, which an older Python showed in another order."""
    try:
        tree = ast.parse(text.strip(), mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return text
    for node in reversed(list(ast.walk(tree))):
        if isinstance(node, ast.Set):
            node.elts.sort(key=ast.unparse)
        elif isinstance(node, ast.Dict):
            entries = sorted(
                zip(node.keys, node.values, strict=True),
                key=lambda each: str(each[0] and ast.unparse(each[0])),
            )
            node.keys, node.values = [key for key, _ in entries], [value for _, value in entries]
    return ast.unparse(tree)


def _expected_error(example: doctest.Example) -> str | None:
    """Many leave out the line that says `Traceback`."""
    found = re.match(r"(?:\w+\.)*(\w+)", example.exc_msg or "") or re.match(
        r"(?:\w+\.)*(\w*(?:Error|Exception))\b(?!\()", example.want
    )
    return found[1] if found else None


def _is_wrong(example: doctest.Example, got: Got) -> bool:
    if expected := _expected_error(example):
        return isinstance(got, str) or expected not in (each.__name__ for each in type(got).__mro__)
    if not isinstance(got, str):
        return True
    if (
        not example.want
        or OF_THIS_MACHINE.search(got)
        or doctest.OutputChecker().check_output(example.want, got, _LENIENT)
    ):
        return False
    # The same value may be spelt in another way, or as `print` would show it.
    wanted, value = _literal(example.want), _literal(got or "None")
    is_unquoted = value and type(value[0]) is str and value[0].split() == example.want.split()
    return not (
        is_unquoted
        or example.want.partition(" #")[0].split() == got.split()
        or _in_any_order(example.want) == _in_any_order(got)
        or (wanted and value and are_alike(freeze(wanted[0]), freeze(value[0])))
        or (wanted and str(wanted[0]).split() == got.split())
    )


def _script_for(module: str, sources: list[str]) -> Script:
    script, names = Script(module), vars(sys.modules[module])
    used = {
        node.id for source in sources for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)
    }
    for name in sorted(used & names.keys()):
        if (source := script.attribute_of(sys.modules[module], name)) != name:
            script.lines.append(f"{name} = {source}")
    script.lines += [line for source in sources[:-1] for line in source.rstrip().split("\n")]
    return script


def _test_of(script: Script, example: doctest.Example) -> WrittenTest | None:
    statement = ast.parse(example.source).body[0]
    lines, is_expression = (
        ast.unparse(statement).split("\n"),
        isinstance(statement, ast.Expr) and not example.source.startswith("print("),
    )
    if error := _expected_error(example):
        cls = (
            script.attribute_of(sys.modules[script.module], error)
            if error in vars(sys.modules[script.module])
            else error
        )
        lines = [f"with pytest.raises({cls}):", *(f"    {line}" for line in lines)]
    elif example.want and is_expression:
        operand = ast.unparse(ast.Compare(statement.value, [ast.Eq()], [ast.Name("_")])).removesuffix(" == _")  # type: ignore[attr-defined]
        wanted = _literal(example.want)
        lines = [
            f"assert {operand} == {wanted[0]!r}"
            if wanted
            else f"assert repr({lines[0]}) == {quoted(example.want.strip())}"
        ]
    elif example.want:
        lines.append(
            f"assert {script.fixture('capsys')}.readouterr().out.split()[-{len(example.want.split())}:] == {example.want.split()!r}"
        )
    return assemble(script, lines, "does_as_its_docstring_shows")


def _follows_examples(executor: Executor) -> bool:
    """doctest runs a library's docstrings in one process, so this one may rest on what another has registered."""
    before = executor.project.text.split("\n")[: executor.focal.line]
    return is_of_a_library(executor.module_names) and any(">>> " in line for line in before)


def wrong_examples(executor: Executor) -> list[Counterexample]:
    definition, module = executor.focal.definition, executor.project.module
    docstring = ast.get_docstring(definition, clean=False) or ""
    try:
        examples = [
            each
            for each in doctest.DocTestParser().get_examples(docstring)
            if not each.options.get(doctest.SKIP)
        ]
    except ValueError:
        return []
    runs = []
    with executor.isolator.plain.active():
        for variant in (0, 0, 1) if examples else ():
            runs.append(list(_run(examples, dict(vars(sys.modules[module])), variant)))
    found: list[Counterexample] = []
    earlier: list[str] = []
    for example, *gots in zip(examples, *runs, strict=False):
        is_refusal = is_user_class(type(gots[0]))
        if is_refusal and not _expected_error(example) and _follows_examples(executor):
            break
        if len(set(map(_shown, gots))) == 1 and _is_wrong(example, gots[0]):
            sources, call = [*earlier, example.source], example.source.strip()
            expected = (
                f"raises {error}"
                if (error := _expected_error(example))
                else example.want.strip() or "no exception"
            )
            script = _script_for(module, sources)
            found.append({
                "kind": "doctest",
                "setUp": [each.strip() for each in earlier],
                "call": call,
                "expected": expected,
                "got": _shown(gots[0]) or "None",
                "line": definition.body[0].lineno + example.lineno,
                "message": "An example in the docstring is wrong.",
                "demonstration": assemble(script, call.split("\n"), ""),
                "test": _test_of(script, example),
                "traces": [],
            })  # fmt: skip
        if not isinstance(gots[0], str) and not example.want:
            break
        if not example.want or re.match(r"\w+\.|next\(", example.source):
            # What it does to an object may matter to the examples after it.
            earlier += [example.source] if isinstance(gots[0], str) else []
    return found[:_MAX_REPORTS]
