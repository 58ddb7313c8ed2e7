"""How a test reaches the focal function, and the shape of one whole input."""

import ast
import builtins
import enum
import inspect
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from types import ModuleType
from typing import Any, Literal, NamedTuple, cast

from pathwise.project import own_modules
from pathwise.solver.environment import Purpose, environment_shapes, is_patch_of
from pathwise.solver.frameworks.commands import command_entry
from pathwise.solver.frameworks.flask_context import context_shapes
from pathwise.solver.frameworks.routes import route_entry
from pathwise.solver.frameworks.script_run import ScriptRun
from pathwise.solver.infer.abstract import missing_members
from pathwise.solver.infer.context import Context
from pathwise.solver.infer.driving import actions_shape, failures_among
from pathwise.solver.infer.factory import ShapeFactory
from pathwise.solver.infer.makers import add_makers
from pathwise.solver.infer.reader import Reader, UsageAnalysis
from pathwise.solver.infer.signatures import add_examples, arguments_shape, parameters_of, views_of
from pathwise.solver.infer.sources import is_user_class, tree_of
from pathwise.solver.infer.usage import View
from pathwise.solver.shapes.base import (
    LAST_RESORT,
    Exactly,
    Node,
    OneOf,
    Record,
    Shape,
    TooDeep,
    Value,
    one_of,
)
from pathwise.solver.shapes.objects import Arguments, ExitArguments
from pathwise.solver.shapes.rng import Constants, Rng
from pathwise.solver.shapes.subclasses import ClassOf
from pathwise.syntax import room_for_deep_trees
from pathwise.trees import SCRIPT_LINE, Definition, chain_to, names_in, script_of

CallStyle = Literal["function", "method", "constructor", "getter", "setter", "deleter"]

ENVIRONMENT, RECEIVER, ARGUMENTS, FOLLOW_UPS, ACTIONS = range(5)
"""The parts of an input."""

_MAX_SUBCLASSES = 6
_READING_SAMPLES = 4


class Unreachable(Exception):
    """No test can call the function. The message says why."""


class Input(Record):
    """One whole input. The arguments are mutated twice as often as each other part that can vary."""

    is_mocked = False
    """Other functions may be replaced in it, so it shows a way to a branch, but no path that real callers take."""

    def __init__(self, fields: list[Shape]) -> None:
        super().__init__(fields)
        self.variable = [
            index
            for index, each in enumerate(fields)
            if not isinstance(each, Exactly) and getattr(each, "fields", True)
        ]
        self.variable += [ARGUMENTS] if ARGUMENTS in self.variable else []

    def sample(self, rng: Rng) -> Value:
        """A large receiver must not leave the arguments without room."""
        return Node(self, rng.each_with_room(field.sample for field in self.fields))

    def lifted(self, value: Node) -> Node:
        """An earlier input, as one of this shape."""
        return value

    def mutate(self, value: Value, rng: Rng) -> Value:
        index = rng.pick(self.variable or [ARGUMENTS])
        return value.with_part(index, self.fields[index].mutate(value.parts[index], rng))


@dataclass
class FocalFunction:
    """A nested function is reached through the outermost one around it."""

    owner: Any
    """The module or the class that has the function."""
    name: str
    access: CallStyle
    definition: Definition
    """The function that is asked about, which may lie inside the one that is called."""
    outermost: Definition
    unwrap: str = ""
    """For a method pasted without its class: the attribute that holds the function under its decorator."""
    follow_ups: list[str] = field(default_factory=list)
    """The nested functions that it returns, each from the one before, and that are called in turn.

    An empty name stands for whatever can be called.
    """
    is_procedure: bool = False
    """It never returns a value, so only its effects are worth asserting."""
    shape: Input = field(init=False)
    factory: ShapeFactory = field(init=False)

    @property
    def constants(self) -> Constants:
        return self.factory.analysis.constants

    @property
    def gives_its_result(self) -> bool:
        """Whether what the test's call gives is what the function that is asked about returned."""
        return self.definition is self.outermost or self.follow_ups[-1:] == [self.definition.name]

    @property
    def is_script(self) -> bool:
        return self.line == SCRIPT_LINE

    @cached_property
    def line(self) -> int:
        return self.definition.lineno


class Brief(NamedTuple):
    """What is known of the inputs, besides what the code says."""

    purpose: Purpose = "tests"
    assumptions: Sequence[ast.expr] = ()
    annotations: Sequence[Any] = ()
    """By position, those of another version, for the parameters that have none."""


def _returned_functions(definition: Definition) -> Iterator[Definition]:
    inner = {node.name: node for node in definition.body if isinstance(node, Definition)}
    for node in ast.walk(definition):
        if isinstance(node, ast.Return) and isinstance(node.value, ast.Name) and node.value.id in inner:
            yield inner[node.value.id]
            yield from _returned_functions(inner[node.value.id])
            return


def _decorator_names(definition: Definition) -> list[str]:
    return [ast.unparse(each).rpartition(".")[2] for each in definition.decorator_list]


def _access_of(definition: Definition, owner: object, member: object) -> CallStyle:
    decorators = _decorator_names(definition)
    if not isinstance(owner, type) or (
        isinstance(member, staticmethod | classmethod) and definition.name != "__new__"
    ):
        return "function"
    if definition.name in ("__init__", "__new__", "__post_init__"):
        return "constructor"
    if "setter" in decorators or "deleter" in decorators:
        return "setter" if "setter" in decorators else "deleter"
    return "getter" if any(word.endswith("property") for word in decorators) else "method"


def _user_classes(module: ModuleType) -> list[type]:
    modules = [module, *(each for each in own_modules().values() if type(each) is ModuleType)]
    found = (value for each in modules for value in list(vars(each).values()) if isinstance(value, type))
    return [
        cls
        for cls in dict.fromkeys(found)
        if is_user_class(cls) and not issubclass(cls, enum.Enum) and not getattr(cls, "_is_protocol", False)
    ]


def _receiver(factory: ShapeFactory, cls: type, name: str, definition: Definition) -> Shape:
    if issubclass(cls, enum.Enum):
        return factory.shape(cls, View(), Context({}))
    concrete = [each for each in factory.family_of(cls)[1:] if not inspect.isabstract(each)]
    heirs = [each for each in concrete if inspect.getattr_static(each, name) is vars(cls)[name]]
    # Only a few are tried, so those that the method asks about come first.
    named = names_in(definition)
    heirs.sort(key=lambda each: each.__name__ not in named)
    others = [(factory.instance(each, View()), LAST_RESORT) for each in heirs]
    if inspect.isabstract(cls) or getattr(cls, "_is_protocol", False):
        return one_of([(factory.subclass(cls, View()), 4), *others[:_MAX_SUBCLASSES]])
    if set(missing_members(cls)) - {name}:
        others.insert(0, (factory.subclass(cls, View()), LAST_RESORT))
    return one_of([(factory.instance(cls, View()), 4), *others[:_MAX_SUBCLASSES]])


def _dispatcher_of(definition: Definition) -> str:
    """The `singledispatch` function through which it is called, if it is registered with one."""
    found = (re.match(r"(\w+)\.register\b", ast.unparse(each)) for each in definition.decorator_list)
    return next((match[1] for match in found if match and definition.name == "_"), "")


def _find_owner(module: ModuleType, chain: list[ast.ClassDef | Definition]) -> tuple[Any, str, Definition]:
    owner: Any = module
    if isinstance(chain[0], Definition) and (dispatcher := _dispatcher_of(chain[0])) in vars(module):
        return module, dispatcher, chain[0]
    for node in chain:
        is_private = isinstance(owner, type) and node.name.startswith("__") and not node.name.endswith("__")
        name = f"_{owner.__name__.lstrip('_')}{node.name}" if is_private else node.name
        if name not in getattr(owner, "__dict__", {}):
            break
        if not isinstance(node, ast.ClassDef):
            return owner, name, node
        owner = vars(owner)[name]
    raise Unreachable("Importing the file does not define this function, so no test can call it.")


def _arguments(
    factory: ShapeFactory, focal: FocalFunction, is_bound: bool, names: dict[str, Any], brief: Brief
) -> Arguments:
    definition = focal.outermost
    parameters, docstring = parameters_of(definition)[is_bound:], ast.get_docstring(definition) or ""
    views = views_of(factory.analysis.signatures[definition])
    if focal.access == "method" and focal.name in ("__exit__", "__aexit__") and len(parameters) in (1, 3):
        tested = [
            cls
            for view in views.values()
            for cls in (*view.constants, *view.gather(lambda usage: usage.classes))
        ]
        failures = failures_among([each for each in tested if isinstance(each, type)])
        return ExitArguments(OneOf([(each, 1) for each in (Exactly(None), *failures)]))
    for index, annotation in enumerate(brief.annotations[is_bound : is_bound + len(parameters)]):
        if parameters[index].annotation is inspect.Parameter.empty:
            parameters[index] = parameters[index].replace(annotation=annotation)
    if focal.access == "constructor":
        arguments = factory.instance(focal.owner, View()).arguments
    else:
        arguments = arguments_shape(factory, parameters, views, names, docstring)
        if focal.access in ("function", "method"):
            add_makers(factory, arguments, focal.owner, definition)
    add_examples(arguments, docstring, definition.name)
    return arguments


def definition_at(module: ModuleType, line: int) -> Definition:
    tree = tree_of(module.__file__ or "")
    return script_of(tree) if line == SCRIPT_LINE else cast(Definition, chain_to(tree, line)[-1])


def _find_script(module: ModuleType, definition: Definition, brief: Brief) -> FocalFunction:
    analysis = UsageAnalysis()
    analysis.read(definition, vars(module))
    classes = _user_classes(module)
    own_classes = [each for each in classes if each.__module__ == module.__name__]
    for cls in own_classes:
        for member in list(vars(cls).values()):
            analysis.read_function(member, cls)
    factory = ShapeFactory(analysis, classes, definition)
    run = ScriptRun(factory, module.__name__, definition)
    # Each run makes the script's own names afresh, and its input is the run's to give.
    environment = [
        each
        for each in environment_shapes(factory, set(), brief.purpose)
        if not is_patch_of(each, (module, sys, builtins, *own_classes))
    ]
    focal = FocalFunction(module, definition.name, "function", definition, definition)
    focal.shape = Input([Record(environment), Exactly(None), run, Record([]), Exactly(None)])
    focal.factory = factory
    return focal


@room_for_deep_trees()
def find_focal(module: ModuleType, line: int, brief: Brief) -> FocalFunction:
    analysis, asked = UsageAnalysis(), definition_at(module, line)
    if line == SCRIPT_LINE:
        return _find_script(module, asked, brief)
    owner, name, definition = _find_owner(module, chain_to(tree_of(module.__file__ or ""), line))
    if "overload" in _decorator_names(definition):
        raise Unreachable("An overload is only a signature, so no test can call it.")
    member, names = vars(owner)[name], vars(module)
    cls = owner if isinstance(owner, type) else None
    inner = list(_returned_functions(definition))
    focal = FocalFunction(owner, name, _access_of(definition, owner, member), asked, definition)
    focal.follow_ups = [each.name for each in inner]
    if cls is None and isinstance(member, property | classmethod):
        is_setter = "setter" in _decorator_names(definition)
        focal.unwrap = "__func__" if isinstance(member, classmethod) else "fset" if is_setter else "fget"

    analysis.read(definition, names, cls)
    for assumption in brief.assumptions if asked in analysis.signatures else ():
        Reader(analysis, asked, names, cls if asked is definition else None, None).test(assumption)
    own_state = set(analysis.external.state)
    factory = ShapeFactory(analysis, _user_classes(module), definition)
    focal.is_procedure = not any(isinstance(node, ast.Return) and node.value for node in ast.walk(definition))
    entries = (
        each(factory, module, name, definition) for each in (command_entry, route_entry) if owner is module
    )
    entry = next(filter(None, entries), None)
    is_bound = bool(cls) and not isinstance(member, staticmethod)
    arguments = entry or _arguments(factory, focal, is_bound, names, brief)
    focal.is_procedure &= entry is None
    receiver = (
        Exactly(None)
        if focal.access in ("function", "constructor")
        else _receiver(factory, owner, name, definition)
    )
    if focal.access == "constructor" and inspect.isabstract(owner):
        receiver = ClassOf(factory.subclass(owner, View()))
    follow_ups = [
        arguments_shape(factory, parameters_of(each), views_of(analysis.signatures.get(each)), names)
        for each in inner
    ]
    last = (inner or [definition])[-1]
    actions = actions_shape(factory, last, names) if last in analysis.signatures else Exactly(None)
    _read_classes([receiver, arguments, *follow_ups], analysis.constants)
    environment = environment_shapes(factory, own_state, brief.purpose)
    environment += [] if entry else context_shapes(factory)
    focal.shape = Input([Record(environment), receiver, arguments, Record(follow_ups), actions])
    focal.factory = factory
    return focal


def _read_classes(shapes: list[Shape], constants: Constants) -> None:
    """Classes are read on first use, and what they read from outside must be known beforehand."""
    rng = Rng(0, constants)
    for shape in shapes * _READING_SAMPLES:
        rng.begin()
        with suppress(TooDeep):
            shape.sample(rng)
