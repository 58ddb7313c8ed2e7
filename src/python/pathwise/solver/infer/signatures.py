"""The shapes of calls: a function's arguments, and the steps that bring an object into a state."""

import ast
import inspect
import sys
from collections.abc import Iterator
from functools import cache
from inspect import Parameter
from types import FunctionType, GenericAlias
from typing import TYPE_CHECKING, Any

import annotationlib

from pathwise.solver.infer.array_use import documented_use
from pathwise.solver.infer.context import Context, resolve
from pathwise.solver.infer.docstrings import documented_type, example_calls, said_of_type
from pathwise.solver.infer.external import assigned_attributes
from pathwise.solver.infer.links import links_of
from pathwise.solver.infer.reader import Signature
from pathwise.solver.infer.sources import definition_of, is_user_class, plain_function
from pathwise.solver.infer.usage import Usage, View, Weight
from pathwise.solver.input_types.base import ShapeRequest
from pathwise.solver.input_types.mappings import NO_OTHER_KEYS_CHANCE, mapping_shape
from pathwise.solver.input_types.models import field_usages
from pathwise.solver.input_types.sequences import ListOf
from pathwise.solver.shapes.base import LAST_RESORT, OMITTED, UNFIT, OneOf, Shape, optional
from pathwise.solver.shapes.instances import Assignment, MethodCall, Steps
from pathwise.solver.shapes.objects import Arguments
from pathwise.solver.shapes.rng import Rng
from pathwise.trees import Definition

if TYPE_CHECKING:
    from pathwise.solver.infer.factory import ShapeFactory

_MUTATING_DUNDERS = ("__setitem__", "__iadd__")
_FILLED_FROM_ONE = (list, dict, set, frozenset, str)


def parameters_of(definition: Definition) -> list[Parameter]:
    """Reads them from the source, since a nested or a decorated function has no object to ask."""
    spec = definition.args

    def declared(argument: ast.arg, kind: Any, default: ast.expr | None = None) -> Parameter:
        annotation = ast.unparse(argument.annotation) if argument.annotation else Parameter.empty
        known = default.value if isinstance(default, ast.Constant) else ...
        return Parameter(
            argument.arg, kind, default=known if default else Parameter.empty, annotation=annotation
        )

    positional: list[tuple[ast.arg, Any]] = [(each, Parameter.POSITIONAL_ONLY) for each in spec.posonlyargs]
    positional += [(each, Parameter.POSITIONAL_OR_KEYWORD) for each in spec.args]
    defaults = [None] * (len(positional) - len(spec.defaults)) + list(spec.defaults)
    keyword_only = zip(spec.kwonlyargs, spec.kw_defaults, strict=True)
    return [
        *(declared(each, kind, default) for (each, kind), default in zip(positional, defaults, strict=True)),
        *([declared(spec.vararg, Parameter.VAR_POSITIONAL)] if spec.vararg else []),
        *(declared(each, Parameter.KEYWORD_ONLY, default) for each, default in keyword_only),
        *([declared(spec.kwarg, Parameter.VAR_KEYWORD)] if spec.kwarg else []),
    ]


def _parameter_shape(
    factory: ShapeFactory, parameter: Parameter, view: View, names: dict[str, Any], docstring: str
) -> Shape:
    annotation, default = resolve(parameter.annotation, names), parameter.default
    context = Context(names, parameter.name)
    if parameter.kind is Parameter.VAR_POSITIONAL:
        return ListOf(factory.shape(annotation, view.items(), context.inside()))
    if parameter.kind is Parameter.VAR_KEYWORD:
        keywords = mapping_shape(ShapeRequest(factory, dict, (str, annotation), view, context))
        keywords.others.empty_chance = NO_OTHER_KEYS_CHANCE
        keywords.are_options = True
        return keywords
    if (as_array := documented_use(said_of_type(docstring, parameter.name))).votes:
        view |= View([as_array])
    if annotation is Any:
        hints = Usage()
        if type(default) in (bool, int, float, str, bytes):
            hints.vote(type(default), weight=Weight.MAX)
        view |= View([hints])
    shape = factory.shape(annotation, view, context)
    documented = resolve(documented_type(docstring, parameter.name) or Any, names)
    if annotation is Any and documented is not Any:
        return OneOf([(factory.shape(documented, view, context), 4), (shape, 1)])
    if annotation is not Any and _is_checked(view):
        # The code guards against a wrong type, and only a wrong type can reach that branch.
        return OneOf([(shape, 4), (factory.wrong_type(view, context), LAST_RESORT)])
    return shape


def _is_checked(view: View) -> bool:
    tests_class = view.votes["optional attributes"] or view.gather(lambda usage: usage.classes)
    return bool(tests_class) or any(each is None for each in view.constants)


def arguments_shape(
    factory: ShapeFactory,
    parameters: list[Parameter],
    views: dict[str, View],
    names: dict[str, Any],
    docstring: str = "",
) -> Arguments:
    # With many options, most are better left alone.
    absence = max(1.0, sum(each.default is not Parameter.empty for each in parameters) - 1)
    fields = []
    for each in parameters:
        shape = _parameter_shape(factory, each, views.get(each.name, View()), names, docstring)
        fields.append(shape if each.default is Parameter.empty else optional(shape, absence))
    return Arguments(parameters, fields)


def add_examples(arguments: Arguments, docstring: str, function: str) -> None:
    for positional, keywords in example_calls(docstring, function):
        given = dict(zip((each.name for each in arguments.parameters), positional, strict=False)) | keywords
        nothing: dict[Any, Any] = {Parameter.VAR_POSITIONAL: [], Parameter.VAR_KEYWORD: {}}
        reals = [given.get(each.name, nothing.get(each.kind, OMITTED)) for each in arguments.parameters]
        if (example := arguments.adopt_each(reals)) is not UNFIT:
            arguments.examples.append(example)


def views_of(signature: Signature | None) -> dict[str, View]:
    return {name: View([usage]) for name, usage in signature.parameters.items()} if signature else {}


class _Messages(ListOf):
    """The arguments of an exception that takes any."""

    def __init__(self, factory: ShapeFactory, use: View) -> None:
        is_known = bool(use.items().votes)
        super().__init__(factory.shape(Any if is_known else str, use.items(), Context({}, depth=1)))

    def length(self, rng: Rng) -> int:
        return rng.pick((0, 1, 1, 1, 2))


def _constructor(factory: ShapeFactory, cls: type, attributes: dict[str, View]) -> Arguments:
    makers = (plain_function(inspect.getattr_static(cls, name)) for name in ("__init__", "__new__"))
    function = next(filter(None, makers), None)
    if function and (definition := definition_of(function)):
        parameters, names = parameters_of(definition)[1:], function.__globals__
    elif issubclass(cls, BaseException) and not function:
        return Arguments(
            [Parameter("args", Parameter.VAR_POSITIONAL)],
            [_Messages(factory, attributes.get("args", View()))],
        )
    else:
        names = vars(sys.modules[cls.__module__])
        try:
            signature = inspect.signature(cls, annotation_format=annotationlib.Format.FORWARDREF)
            parameters = list(signature.parameters.values())
        except (ValueError, TypeError):
            parameters = []
    base = next((each for each in cls.__mro__ if each in _FILLED_FROM_ONE), None)
    passes_on = not function or all(
        each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD) for each in parameters
    )
    if base and passes_on:
        # They go to the built-in base, and the methods show what it holds.
        content = factory.shape(
            base, View(factory.analysis.selves[each] for each in cls.__mro__), Context(names)
        )
        return Arguments([Parameter("content", Parameter.POSITIONAL_ONLY, default=None)], [optional(content)])
    views = views_of(factory.analysis.read_function(function, cls))
    views = {name: View([usage]) for name, usage in field_usages(cls, factory.analysis).items()} | views
    for parameter in parameters:
        view = views.get(parameter.name, View())
        stored = [
            use
            for name, use in attributes.items()
            if name == parameter.name or not set(use.usages).isdisjoint(view.usages)
        ]
        views[parameter.name] = View([*view.usages, *(usage for use in stored for usage in use.usages)])
    docstring = f"{cls.__doc__ or ''}\n{getattr(function, '__doc__', None) or ''}"
    return arguments_shape(factory, parameters, views, names, docstring)


def _members_of(cls: type) -> Iterator[tuple[str, Any, FunctionType, Definition]]:
    for name in dict.fromkeys(name for base in cls.__mro__ if is_user_class(base) for name in vars(base)):
        member = inspect.getattr_static(cls, name)
        function = plain_function(member)
        if function and (definition := definition_of(function)):
            yield name, member, function, definition


@cache
def _own_calls(definition: Definition) -> frozenset[str]:
    """The methods that it calls on `self`."""
    called = (node.func for node in ast.walk(definition) if isinstance(node, ast.Call))
    return frozenset(
        each.attr
        for each in called
        if isinstance(each, ast.Attribute) and getattr(each.value, "id", "") == "self"
    )


def _changes_state(definition: Definition, changers: set[str]) -> bool:
    return bool(assigned_attributes(definition) or _own_calls(definition) & changers)


def _is_settable(cls: type, name: str) -> bool:
    member = inspect.getattr_static(cls, name, None)
    if name.startswith("__") or issubclass(cls, tuple) or callable(member) or isinstance(member, classmethod):
        return False
    return not isinstance(member, property) or member.fset is not None


def _is_read(view: View) -> bool:
    is_compared_or_opened = any(usage.peers or usage.attributes or usage.classes for usage in view.usages)
    return bool(
        view.votes["tested"] or view.votes["asked for"] or view.votes["iterable"] or is_compared_or_opened
    )


def instance_fields(factory: ShapeFactory, cls: type) -> list[Shape]:
    """The arguments of the constructor, then the calls and assignments that can change an instance."""
    analysis = factory.analysis
    members = list(_members_of(cls))
    signatures = {name: analysis.read_function(member, cls) for name, member, _, _ in members}
    # An inherited method is read once, and what it does with `self` is filed under whichever class came first.
    bases = set(cls.__mro__[1:-1])
    related = [each for each in analysis.selves if not bases.isdisjoint(each.__mro__[:-1])]
    own = View(analysis.selves[each] for each in (*cls.__mro__, *related))
    attributes = own.attributes()

    changers: set[str] = set()
    for _ in range(2):
        changers |= {name for name, _, _, definition in members if _changes_state(definition, changers)}
    steps: list[tuple[Shape, float]] = []
    for name, member, function, definition in members:
        is_public = not name.startswith("_") or name in _MUTATING_DUNDERS
        is_method = isinstance(member, FunctionType) and isinstance(definition, ast.FunctionDef)
        if name in changers and is_public and is_method:
            parameters, views = parameters_of(definition)[1:], views_of(signatures[name])
            arguments = arguments_shape(
                factory, parameters, views, function.__globals__, function.__doc__ or ""
            )
            steps.append((MethodCall(name, arguments), 2))

    constructor = _constructor(factory, cls, attributes)
    given = {each.name for each in constructor.parameters}
    names = vars(sys.modules[cls.__module__])
    has_methods = bool(steps)
    links = links_of(own)[1]
    for name, use in attributes.items():
        if name in given and name in links and _is_settable(cls, name):
            # Only an assignment can close a cycle.
            shape = factory.shape(
                GenericAlias(list, cls) if links[name] else cls, use, Context(names, name, 1)
            )
            steps.append((Assignment(name, shape), LAST_RESORT))
        elif name not in given and _is_settable(cls, name) and _is_read(use):
            assignment = Assignment(name, factory.shape(Any, use, Context(names, name, 1)))
            steps.append((assignment, LAST_RESORT if has_methods or name.startswith("_") else 1))
    if not steps:
        return [constructor]
    return [constructor, Steps(OneOf(steps), is_last_resort=not any(weight for _, weight in steps))]
