"""A command of click's, which a test runs through `CliRunner`."""

import ast
import importlib
import re
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from pathwise.packages.site import library
from pathwise.solver.frameworks.entry import Entry
from pathwise.solver.infer.context import Context
from pathwise.solver.infer.factory import ShapeFactory
from pathwise.solver.infer.usage import Derivation, Usage, View, Weight
from pathwise.solver.input_types.numbers import Bool, Int
from pathwise.solver.input_types.sequences import ListOf, TupleOf
from pathwise.solver.shapes.base import Exactly, Node, Shape, Value, any_of
from pathwise.solver.side_effects import SideEffectGuard
from pathwise.solver.writing.literals import bracketed, quoted
from pathwise.solver.writing.script import Script
from pathwise.trees import Definition

_TYPED, _STATE = "typed_input", "context_object"
_READS_INPUT = re.compile(r"prompt|confirm|stdin|get_text_stream|\binput\(")
_ANSWERS = ("y\n", "n\n", "a\n", "1\n", "a\na\n", "a\nb\ny\n", "1\n2\n3\n")


def _value_shape(factory: ShapeFactory, kind: Any, view: View, context: Context) -> Shape:
    click = library("click")
    if isinstance(kind, click.Choice):
        return any_of(*(str(getattr(each, "name", each)) for each in kind.choices))
    if isinstance(kind, click.Tuple):
        return TupleOf([_value_shape(factory, each, view.items(), context) for each in kind.types])
    if isinstance(kind, click.DateTime):
        return any_of("2024-01-31", "1999-12-31")
    if isinstance(kind, click.File | click.Path):
        path = Usage().vote("path", weight=Weight.MAX)
        (path.derivations[Derivation.OPENED] if isinstance(kind, click.File) else path).flows += view.usages
        return factory.shape(str, View([path]), context)
    for name in ("min", "max"):
        factory.analysis.constants.add(getattr(kind, name, None))
    plain = {"integer": int, "float": float, "boolean": bool}.get(kind.name.partition(" ")[0], str)
    return factory.shape(plain, view, context)


def _parameter_shape(factory: ShapeFactory, parameter: Any, view: View) -> Shape:
    context = Context({}, parameter.name)
    if getattr(parameter, "is_flag", False):
        return Bool() if parameter.secondary_opts else Exactly(True)
    if getattr(parameter, "count", False):
        return Int([1, 2, 3])
    is_many = parameter.multiple or parameter.nargs == -1
    one = _value_shape(factory, parameter.type, view.items() if is_many else view, context)
    if parameter.nargs > 1 and not isinstance(one, TupleOf):
        one = TupleOf([one] * parameter.nargs)
    return ListOf(one) if is_many else one


def _items(value: Any) -> list[Any]:
    """Of a list or a tuple, either built or as a part of an input."""
    if type(value) is Node:
        return list(value.parts) if isinstance(value.shape, ListOf | TupleOf) else [value]
    return list(value) if isinstance(value, list | tuple) else [value]


class Command(Entry):
    def __init__(self, factory: ShapeFactory, module: ModuleType, name: str, definition: Definition) -> None:
        self.module, self.name = module, name
        command = getattr(module, name)
        usages = factory.analysis.signatures[definition].parameters
        # Several flags may set one parameter.
        self.options = {
            f"{each.name}{'_' * [other.name for other in command.params[:at]].count(each.name)}": each
            for at, each in enumerate(command.params)
            if each.expose_value
        }
        shapes = {
            key: _parameter_shape(factory, each, View([usages[each.name]] if each.name in usages else []))
            for key, each in self.options.items()
        }
        required = {
            key: shapes.pop(key)
            for key, each in self.options.items()
            if each.required or getattr(each, "prompt", None)
        }
        source = ast.unparse(definition)
        if _READS_INPUT.search(source):
            shapes[_TYPED] = any_of(*_ANSWERS)
        if usages and re.search(r"@[\w.]*pass_(context|obj)", source):
            first = View([next(iter(usages.values()))])
            state = first if "pass_obj" in source else first.attributes().get("obj", View())
            if state.usages:
                required[_STATE] = factory.guessed(state, Context(vars(module), "obj"))
        needs_another = isinstance(command, library("click").Group) and not command.invoke_without_command
        # A group's own function runs on the way to a subcommand, which is asked only for its help.
        self.rest = [*list(command.commands)[:1], "--help"] if needs_another else []
        super().__init__(required, shapes)

    def _words[T](self, values: dict[str, Any], word: Callable[[Any], T]) -> Iterator[T]:
        positional = []
        for key, parameter in self.options.items():
            if key not in values:
                continue
            value, flag = values[key], max(parameter.opts, key=len)
            if parameter.param_type_name == "argument":
                positional += _items(value)
            elif parameter.is_flag:
                yield word(flag if value else max(parameter.secondary_opts, key=len))
            elif parameter.count:
                yield from [word(flag)] * min(value, 5)
            else:
                for each in _items(value) if parameter.multiple else [value]:
                    yield from map(word, [flag, *_items(each)])
        if any(
            type(each) in (str, int, float) and str(each).startswith("-") and each != "-"
            for each in positional
        ):
            yield word("--")
        yield from map(word, [*positional, *self.rest])

    def call(self, values: dict[str, Any], guard: SideEffectGuard) -> Any:
        runner = importlib.import_module("click.testing").CliRunner()
        more = {"obj": values[_STATE]} if _STATE in values else {}
        words = list(self._words(values, str))
        return runner.invoke(
            getattr(guard.subject, self.name), words, values.get(_TYPED), catch_exceptions=False, **more
        )

    def write_call(self, parts: tuple[Value, ...], script: Script) -> str:
        values = self.given(parts)
        words = list(
            self._words(values, lambda each: script.write(each) if type(each) is Node else quoted(str(each)))
        )
        given = [script.attribute_of(self.module, self.name), *([bracketed(list, words)] if words else [])]
        given += [f"input={script.write(values[_TYPED])}"] if _TYPED in values else []
        given += [f"obj={script.watch('obj', script.write(values[_STATE]))}"] if _STATE in values else []
        runner = script.attribute_of(importlib.import_module("click.testing"), "CliRunner")
        return f"{runner}().invoke({', '.join(given)}, catch_exceptions=False)"


def command_entry(
    factory: ShapeFactory, module: ModuleType, name: str, definition: Definition
) -> Entry | None:
    is_command = library("click") and isinstance(getattr(module, name), library("click").Command)
    return Command(factory, module, name, definition) if is_command else None
