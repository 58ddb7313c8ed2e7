"""A file's top level, which a test runs with a command line and with lines to read."""

import ast
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pytest

from pathwise.solver.frameworks.entry import Entry
from pathwise.solver.hermetic.fixture_table import FIXTURES
from pathwise.solver.infer.context import Context
from pathwise.solver.infer.factory import ShapeFactory
from pathwise.solver.infer.usage import View
from pathwise.solver.input_types.files import file_content
from pathwise.solver.input_types.sequences import ListOf
from pathwise.solver.shapes.base import Exactly, Node, OneOf, Shape, Value, any_of
from pathwise.solver.side_effects import SideEffectGuard
from pathwise.solver.writing.literals import bracketed, quoted
from pathwise.solver.writing.script import Script
from pathwise.trees import Definition

_MAX_POSITIONS = 8
_WITHOUT_A_VALUE = ("store_true", "store_false", "store_const", "count")


class OutOfInput(BaseException):
    """The script asked for more lines than it was given, which says nothing about it."""


@dataclass
class _Part:
    """Some words of the command line, or some typed lines."""

    shape: Shape
    is_typed: bool = False
    is_required: bool = False
    flag: str = ""


def _typed_parts(factory: ShapeFactory, definition: Definition) -> Iterator[_Part]:
    """A line for each `input()` in the order of the source, and any number more for those that can come again."""
    external, context = factory.analysis.external, Context({}, depth=1)
    simple = (each for each in definition.body if not hasattr(each, "body"))
    certain = {node for each in simple for node in ast.walk(each)}
    lines = {call: factory.shape(str, View([usage]), context) for call, usage in external.questions.items()}
    for call in sorted(lines, key=lambda each: (each.lineno, each.col_offset)):
        yield _Part(lines[call], is_typed=True, is_required=call in certain)
    if lines.keys() - certain or any(isinstance(each, ast.comprehension) for each in certain):
        yield _Part(
            ListOf(OneOf([(each, 1) for each in lines.values()] or [(Exactly(""), 1)])), is_typed=True
        )
    if stream := external.state.get((sys, "stdin")):
        yield _Part(file_content(factory, View([stream]), context), is_typed=True)


def _option(factory: ShapeFactory, call: ast.Call) -> Iterator[_Part]:
    """From a call of argparse's `add_argument`."""
    names = [each.value for each in call.args if isinstance(each, ast.Constant) and type(each.value) is str]
    settings = {each.arg: ast.unparse(each.value).strip("'") for each in call.keywords}
    if not names or settings.get("action") in ("help", "version"):
        return
    name = max(names, key=len)
    if settings.get("action") in _WITHOUT_A_VALUE:
        yield _Part(Exactly(name))
        return
    kind = {"int": int, "float": float}.get(settings.get("type", ""), str)
    attribute = settings.get("dest") or name.lstrip("-").replace("-", "_")
    results = factory.analysis.external.parsed_arguments
    view, many = View([results.attributes[attribute]]), settings.get("nargs", "?")
    shape = factory.shape(kind, view if many == "?" else view.items(), Context({}, attribute, 1))
    listed = (each for keyword in call.keywords if keyword.arg == "choices" for each in ast.walk(keyword))
    if "(" not in settings.get("choices", "(")[1:] and (
        choices := [each.value for each in listed if isinstance(each, ast.Constant)]
    ):
        shape = any_of(*choices)
    is_flag = name.startswith("-")
    is_required = settings.get("required") == "True" if is_flag else settings.get("nargs") not in ("?", "*")
    yield _Part(shape if many == "?" else ListOf(shape), is_required=is_required, flag=name * is_flag)


def _command_parts(factory: ShapeFactory, definition: Definition) -> Iterator[_Part]:
    calls = (each for each in ast.walk(definition) if isinstance(each, ast.Call))
    has_commands = False
    for call in sorted(calls, key=lambda each: each.lineno):
        match call:
            case ast.Call(ast.Attribute(_, "add_parser"), [ast.Constant(str(name)), *_]):
                has_commands = True
                yield _Part(Exactly(name))
            case ast.Call(ast.Attribute(_, "add_argument")):
                for part in _option(factory, call):
                    part.is_required &= not has_commands
                    yield part
    if usage := factory.analysis.external.state.get((sys, "argv")):
        view, context = View([usage]), Context({}, depth=1)
        last = max((key for key in view.keys() if type(key) is int and key <= _MAX_POSITIONS), default=0)  # noqa: SIM118
        yield from (_Part(factory.shape(str, view.at(key), context)) for key in range(1, last + 1))
        yield _Part(ListOf(factory.shape(str, view.items(), context)))


class ScriptRun(Entry):
    def __init__(self, factory: ShapeFactory, module: str, definition: Definition) -> None:
        self.module = module
        found = [*_command_parts(factory, definition), *_typed_parts(factory, definition)]
        self.parts = {f"part_{index}": each for index, each in enumerate(found)}
        super().__init__(
            {key: each.shape for key, each in self.parts.items() if each.is_required},
            {key: each.shape for key, each in self.parts.items() if not each.is_required},
        )

    def _items(self, values: dict[str, Any], is_typed: bool) -> Iterator[Any]:
        """Either built, or as parts of an input."""
        for key, part in self.parts.items():
            if key in values and part.is_typed == is_typed:
                value = values[key]
                yield from [part.flag] if part.flag else []
                if type(value) is Node and isinstance(value.shape, ListOf):
                    yield from value.parts
                else:
                    yield from value if type(value) is list else [value]

    def call(self, values: dict[str, Any], guard: SideEffectGuard) -> Any:
        arguments, typed = ([str(each) for each in self._items(values, kind)] for kind in (False, True))
        with pytest.MonkeyPatch.context() as monkeypatch:
            try:
                return FIXTURES["run_script"](monkeypatch)(self.module, *arguments, typed=typed)
            except EOFError:
                raise OutOfInput from None

    def write_call(self, parts: tuple[Value, ...], script: Script) -> str:
        def write(each: Value) -> str:
            return script.write(each) if type(each) is Node else quoted(str(each))

        values = self.given(parts)
        arguments, typed = ([write(each) for each in self._items(values, kind)] for kind in (False, True))
        given = [quoted(self.module), *arguments, *([f"typed={bracketed(list, typed)}"] if typed else [])]
        return f"{script.fixture('run_script')}({', '.join(given)})"
