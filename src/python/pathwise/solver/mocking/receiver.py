"""The object or the class that a method is called on, with whatever the method reads of it set outright."""

import ast
import inspect
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from pathwise.solver.environment import Patch
from pathwise.solver.infer.context import Context
from pathwise.solver.infer.signatures import parameters_of
from pathwise.solver.infer.sources import definition_of, plain_function
from pathwise.solver.infer.usage import Usage, View, Weight
from pathwise.solver.input_types.base import ShapeRequest
from pathwise.solver.input_types.reflection import FIELD_NAMES, DefinedClass, hint_shape, is_model
from pathwise.solver.mocking.callees import stub_for
from pathwise.solver.mocking.factory import MockingFactory, can_be_blank, is_computed
from pathwise.solver.shapes.arranged import Arranged, Blank, Called, Override
from pathwise.solver.shapes.base import Exactly, Shape, any_of, one_of
from pathwise.solver.shapes.subclasses import ClassOf
from pathwise.trees import Definition

_MAX_REACHED = 30


def _reads(definition: Definition) -> Iterator[str]:
    """The attributes of its first parameter."""
    own = next((each.name for each in parameters_of(definition)), None)
    for node in ast.walk(definition):
        match node:
            case ast.Attribute(ast.Name(name), attribute, ast.Load()) if name == own:
                yield attribute
            case ast.AugAssign(ast.Attribute(ast.Name(name), attribute)) if name == own:
                yield attribute
            case ast.Call(
                ast.Name("getattr" | "hasattr"), [ast.Name(name), ast.Constant(str(attribute)), *_]
            ):
                if name == own and attribute.isidentifier():
                    yield attribute


def _stored_as(cls: type, name: str) -> str:
    return f"_{cls.__name__.lstrip('_')}{name}" if name.startswith("__") and not name.endswith("__") else name


def _code_of(cls: type, name: str) -> Definition | None:
    return definition_of(plain_function(inspect.getattr_static(cls, _stored_as(cls, name), None)))


def _reached(cls: type, definition: Definition) -> list[str]:
    """What it reads, and then what the methods and properties among those read."""
    names = list(dict.fromkeys(_reads(definition)))
    for name in names:
        if len(names) < _MAX_REACHED and (code := _code_of(cls, name)):
            names += [each for each in dict.fromkeys(_reads(code)) if each not in names]
    return names


def _annotations(cls: type) -> dict[str, Any]:
    """By attribute: those of properties, of a dataclass's fields, and of the parameters that the constructor keeps."""
    found: dict[str, Any] = {}
    if constructor := _code_of(cls, "__init__"):
        declared = {each.name: each.annotation for each in parameters_of(constructor)}
        for node in ast.walk(constructor):
            match node:
                case ast.Assign([ast.Attribute(_, attribute)], ast.Name(name)) if name in declared:
                    found[attribute] = declared[name]
    for name in dir(cls):
        if is_computed(cls, name) and (code := _code_of(cls, name)) and code.returns:
            found[name] = ast.unparse(code.returns)
    return found | {name: each.type for name, each in getattr(cls, "__dataclass_fields__", {}).items()}


class MockedReceiver:
    def __init__(
        self, factory: MockingFactory, cls: type, definition: Definition, names: dict[str, Any]
    ) -> None:
        self.factory = factory
        self.cls = cls
        self.data: dict[str, Shape] = {}
        self.methods: dict[str, Shape] = {}
        self.properties: list[Shape] = []
        """They can only be replaced on the class."""
        self._uses = View(factory.analysis.selves[each] for each in cls.__mro__).attributes()
        annotations, direct = _annotations(cls), set(_reads(definition))
        for name in _reached(cls, definition):
            stored, context = _stored_as(cls, name), Context(names, name)
            member = inspect.getattr_static(cls, stored, None)
            if name in ("__class__", "__dict__", definition.name):
                continue
            if inspect.isroutine(member) and not isinstance(member, cached_property):
                calls = factory.analysis.calls_in(definition, name)
                if name in direct and calls:
                    self.methods[stored] = Override(stub_for(factory, calls, context))
                continue
            view = self._uses.get(name, View())
            if type(member) in (bool, int, float, str, list, dict):
                view |= View([Usage().vote(type(member), weight=Weight.VERY_STRONG)])
            shape = factory.member(view, context, annotations.get(name, Any))
            if not is_computed(cls, stored):
                self.data[stored] = shape
            elif name in direct:
                self.properties.append(Override(Patch(cls, stored, shape, is_call=False)))

    def _overrides(self) -> dict[str, Shape]:
        return {name: Override(shape) for name, shape in self.data.items()} | self.methods

    def of_object(self, usual: Shape) -> Shape:
        options: list[tuple[Shape, float]] = [(Arranged(self.cls, usual, self._overrides()), 1)]
        if is_model(self.cls):
            options.append((self._of_model(), 2))
        if can_be_blank(self.cls):
            lacking = {name: shape for name, shape in self.data.items() if not hasattr(self.cls, name)}
            options.append((Arranged(self.cls, Blank(self.cls), self._overrides() | lacking), 1))
        return one_of(options)

    def _model(self, has_default: Shape) -> DefinedClass:
        hint = hint_shape(ShapeRequest(self.factory, type, (), View(), Context({})))
        return DefinedClass(self.cls, hint, has_default)

    def _of_model(self) -> Shape:
        """A base class of models has no fields, so the test gives a subclass some, with any values."""
        value = self.factory.guessed(self._uses.get("__dict__", View()).items(), Context({}, depth=1))
        fields = {name: Override(value) for name in FIELD_NAMES}
        return Arranged(self.cls, Called([self._model(Exactly(True))]), self._overrides() | fields)

    def of_class(self) -> Shape:
        """A subclass that the test defines, so that nothing is set on the class itself."""
        heir = ClassOf(self.factory.subclass(self.cls, View()))
        options: list[tuple[Shape, float]] = [(Arranged(self.cls, heir, self._overrides(), is_class=True), 1)]
        return one_of([*options, (self._model(any_of(False, True)), 1)] if is_model(self.cls) else options)
