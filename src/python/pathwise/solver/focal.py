"""How a test reaches the focal function, and the shape of one whole input."""

import ast
import enum
import inspect
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, Literal

from pathwise.project import own_modules
from pathwise.solver.environment import Patch, environment_shapes
from pathwise.solver.infer.context import Context
from pathwise.solver.infer.factory import ShapeFactory
from pathwise.solver.infer.reader import UsageAnalysis
from pathwise.solver.infer.signatures import add_examples, arguments_shape, parameters_of, views_of
from pathwise.solver.infer.sources import is_user_class, tree_of
from pathwise.solver.infer.usage import View
from pathwise.solver.shapes.base import LAST_RESORT, Exactly, Record, Shape, TooDeep, Value, one_of
from pathwise.solver.shapes.objects import Constructed
from pathwise.solver.shapes.rng import Constants, Rng
from pathwise.syntax import room_for_deep_trees
from pathwise.trees import Definition

CallStyle = Literal["function", "method", "constructor", "getter", "setter", "deleter"]

ENVIRONMENT, RECEIVER, ARGUMENTS, FOLLOW_UPS = range(4)
"""The parts of an input."""

_MAX_SUBCLASSES = 6
_READING_SAMPLES = 4


class Unreachable(Exception):
    """No test can call the function. The message says why."""


class Input(Record):
    """One whole input. The arguments are mutated twice as often as each other part that can vary."""

    def __init__(self, fields: list[Shape]) -> None:
        super().__init__(fields)
        self.variable = [
            index
            for index, each in enumerate(fields)
            if not isinstance(each, Exactly) and getattr(each, "fields", True)
        ]
        self.variable += [ARGUMENTS] if ARGUMENTS in self.variable else []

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
    unwrap: str = ""
    """For a method pasted without its class: the attribute that holds the function under its decorator."""
    follow_ups: list[str] = field(default_factory=list)
    """The nested functions that it returns, each from the one before, and that are called in turn."""
    annotated: bool = False
    is_procedure: bool = False
    """It never returns a value, so only its effects are worth asserting."""
    shape: Input = field(init=False)
    constants: Constants = field(init=False)


def _chain_to(tree: ast.AST, line: int) -> list[ast.ClassDef | Definition]:
    for child in ast.iter_child_nodes(tree):
        if isinstance(child, Definition) and child.lineno == line:
            return [child]
        if not isinstance(child, ast.expr) and (inner := _chain_to(child, line)):
            return [child, *inner] if isinstance(child, ast.ClassDef | Definition) else inner
    return []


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


def _receiver(factory: ShapeFactory, cls: type, name: str) -> Shape:
    if issubclass(cls, enum.Enum):
        return factory.shape(cls, View(), Context({}))
    concrete = [each for each in factory.family_of(cls)[1:] if not inspect.isabstract(each)]
    heirs = [each for each in concrete if inspect.getattr_static(each, name) is vars(cls)[name]]
    others = [(factory.instance(each, View()), LAST_RESORT) for each in heirs]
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


@room_for_deep_trees()
def find_focal(module: ModuleType, line: int) -> FocalFunction:
    analysis = UsageAnalysis()
    owner, name, definition = _find_owner(module, _chain_to(tree_of(module.__file__ or ""), line))
    if "overload" in _decorator_names(definition):
        raise Unreachable("An overload is only a signature, so no test can call it.")
    member, names = vars(owner)[name], vars(module)
    cls = owner if isinstance(owner, type) else None
    inner = list(_returned_functions(definition))
    focal = FocalFunction(
        owner, name, _access_of(definition, owner, member), follow_ups=[each.name for each in inner]
    )
    if cls is None and isinstance(member, property | classmethod):
        is_setter = "setter" in _decorator_names(definition)
        focal.unwrap = "__func__" if isinstance(member, classmethod) else "fset" if is_setter else "fget"

    signature = analysis.read(definition, names, cls)
    own_state = set(analysis.external.state)
    factory = ShapeFactory(analysis, _user_classes(module))
    parameters = parameters_of(definition)[bool(cls) and not isinstance(member, staticmethod) :]
    docstring = ast.get_docstring(definition) or ""
    focal.is_procedure = not any(isinstance(node, ast.Return) and node.value for node in ast.walk(definition))
    focal.annotated = all(each.annotation is not each.empty for each in parameters)
    if focal.access == "constructor":
        arguments = factory.instance(owner, View()).arguments
    else:
        arguments = arguments_shape(factory, parameters, views_of(signature), names, docstring)
    add_examples(arguments, docstring, definition.name)
    receiver = (
        Exactly(None) if focal.access in ("function", "constructor") else _receiver(factory, owner, name)
    )
    follow_ups = [
        arguments_shape(factory, parameters_of(each), views_of(analysis.signatures.get(each)), names)
        for each in inner
    ]

    _read_classes([receiver, arguments, *follow_ups], analysis.constants)
    environment = environment_shapes(factory, own_state)
    if cls and inspect.isabstract(cls) and focal.access != "function":
        environment.append(Patch(cls, "__abstractmethods__", Constructed(frozenset), is_call=False))
    focal.shape = Input([Record(environment), receiver, arguments, Record(follow_ups)])
    focal.constants = analysis.constants
    return focal


def _read_classes(shapes: list[Shape], constants: Constants) -> None:
    """Classes are read on first use, and what they read from outside must be known beforehand."""
    rng = Rng(0, constants)
    for shape in shapes * _READING_SAMPLES:
        rng.begin()
        with suppress(TooDeep):
            shape.sample(rng)
