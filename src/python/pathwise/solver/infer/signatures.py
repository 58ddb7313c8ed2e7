"""The shapes of calls: a function's arguments, and the steps that bring an object into a state."""

from __future__ import annotations

import ast
import inspect
import sys
from inspect import Parameter
from types import FunctionType
from typing import TYPE_CHECKING, Any

import annotationlib

from pathwise.solver.infer.classes import changes_state, members_of
from pathwise.solver.infer.collaborators import wrong_type
from pathwise.solver.infer.context import Context, resolve
from pathwise.solver.infer.docstrings import documented_type, example_calls
from pathwise.solver.infer.reader import Signature
from pathwise.solver.infer.sources import Definition, plain_function
from pathwise.solver.infer.usage import Usage, View
from pathwise.solver.input_types.base import ShapeRequest
from pathwise.solver.input_types.mappings import NO_OTHER_KEYS_CHANCE, mapping_shape
from pathwise.solver.input_types.sequences import ListOf
from pathwise.solver.shapes.base import OMITTED, UNFIT, Node, OneOf, Shape, optional
from pathwise.solver.shapes.instances import Assignment, MethodCall, Steps
from pathwise.solver.shapes.objects import Arguments

if TYPE_CHECKING:
    from pathwise.solver.infer.factory import ShapeFactory

_MUTATING_DUNDERS = ("__setitem__", "__iadd__")


def parameters_of(definition: Definition) -> list[Parameter]:
    """From the source, since a nested or a decorated function has no object to ask."""
    spec = definition.args

    def declared(argument: ast.arg, kind: Any, default: ast.expr | None = None) -> Parameter:
        annotation = ast.unparse(argument.annotation) if argument.annotation else Parameter.empty
        value = (
            Parameter.empty
            if default is None
            else default.value
            if isinstance(default, ast.Constant)
            else ...
        )
        return Parameter(argument.arg, kind, default=value, annotation=annotation)

    positional = [*spec.posonlyargs, *spec.args]
    defaults = [None] * (len(positional) - len(spec.defaults)) + list(spec.defaults)
    return [
        *(
            declared(
                each,
                Parameter.POSITIONAL_ONLY if each in spec.posonlyargs else Parameter.POSITIONAL_OR_KEYWORD,
                default,
            )
            for each, default in zip(positional, defaults, strict=True)
        ),
        *([declared(spec.vararg, Parameter.VAR_POSITIONAL)] if spec.vararg else []),
        *(
            declared(each, Parameter.KEYWORD_ONLY, default)
            for each, default in zip(spec.kwonlyargs, spec.kw_defaults, strict=True)
        ),
        *([declared(spec.kwarg, Parameter.VAR_KEYWORD)] if spec.kwarg else []),
    ]


def _parameter_shape(
    factory: ShapeFactory,
    parameter: Parameter,
    view: View,
    names: dict[str, Any],
    docstring: str,
    absence: float,
) -> Shape:
    annotation, default = resolve(parameter.annotation, names), parameter.default
    context = Context(names, parameter.name)
    if parameter.kind is Parameter.VAR_POSITIONAL:
        return ListOf(factory.shape(annotation, view.items(), context.inside()))
    if parameter.kind is Parameter.VAR_KEYWORD:
        keywords = mapping_shape(ShapeRequest(factory, dict, (str, annotation), view, context))
        keywords.others.empty_chance = NO_OTHER_KEYS_CHANCE
        return keywords
    if annotation is Any:
        hints = Usage()
        if type(default) in (bool, int, float, str, bytes):
            hints.vote(type(default), weight=8)
        view |= View([hints])
    shape = factory.shape(annotation, view, context)
    documented = resolve(documented_type(docstring, parameter.name) or Any, names)
    if annotation is Any and documented is not Any:
        shape = OneOf([(factory.shape(documented, view, context), 4), (shape, 1)])
    elif annotation is not Any and _is_checked(view):
        # The code guards against a wrong type, and only a wrong type can reach that branch.
        shape = OneOf([(shape, 4), (wrong_type(factory, view, context), 0)])
    return shape if default is Parameter.empty else optional(shape, absence)


def _is_checked(view: View) -> bool:
    return bool(view.votes["optional attributes"] or view.gather(lambda usage: usage.classes)) or any(
        each is None for each in view.gather(lambda usage: usage.constants)
    )


def arguments_shape(
    factory: ShapeFactory,
    parameters: list[Parameter],
    views: dict[str, View],
    names: dict[str, Any],
    docstring: str = "",
) -> Arguments:
    # With many options, most are better left alone.
    absence = max(1.0, sum(each.default is not Parameter.empty for each in parameters) - 1)
    return Arguments(
        parameters,
        [
            _parameter_shape(factory, each, views.get(each.name, View()), names, docstring, absence)
            for each in parameters
        ],
    )


def add_examples(arguments: Arguments, docstring: str, function: str) -> None:
    for positional, keywords in example_calls(docstring, function):
        given = dict(zip((each.name for each in arguments.parameters), positional, strict=False)) | keywords
        nothing: dict[Any, Any] = {Parameter.VAR_POSITIONAL: [], Parameter.VAR_KEYWORD: {}}
        parts = tuple(
            field.adopt(given.get(each.name, nothing.get(each.kind, OMITTED)))
            for each, field in zip(arguments.parameters, arguments.fields, strict=True)
        )
        if not any(part is UNFIT for part in parts):
            arguments.examples.append(Node(arguments, parts))


def views_of(signature: Signature | None) -> dict[str, View]:
    return {name: View([usage]) for name, usage in signature.parameters.items()} if signature else {}


def _constructor(factory: ShapeFactory, cls: type, attributes: dict[str, View]) -> Arguments:
    analysis = factory.analysis
    function = plain_function(inspect.getattr_static(cls, "__init__")) or plain_function(
        inspect.getattr_static(cls, "__new__")
    )
    definition = function and analysis.sources.definition_of(function)
    if function and definition:
        parameters, names = parameters_of(definition)[1:], function.__globals__
    else:
        names = vars(sys.modules[cls.__module__])
        try:
            parameters = list(
                inspect.signature(cls, annotation_format=annotationlib.Format.FORWARDREF).parameters.values()
            )
        except (ValueError, TypeError):
            parameters = []
    views = views_of(analysis.read_function(function, cls))
    for parameter in parameters:
        view = views.get(parameter.name, View())
        stored = [
            use
            for name, use in attributes.items()
            if name == parameter.name or not set(use.usages).isdisjoint(view.usages)
        ]
        views[parameter.name] = View([*view.usages, *(usage for use in stored for usage in use.usages)])
    return arguments_shape(
        factory, parameters, views, names, f"{cls.__doc__ or ''}\n{getattr(function, '__doc__', None) or ''}"
    )


def instance_fields(factory: ShapeFactory, cls: type) -> list[Shape]:
    """The arguments of the constructor, then the calls and assignments that can change an instance."""
    analysis = factory.analysis
    members = list(members_of(analysis, cls))
    signatures = {name: analysis.read_function(member, cls) for name, member, _, _ in members}
    # A base class's method was read once, for whichever class came first.
    attributes = View(
        analysis.self_of(each)
        for each in (
            *cls.__mro__,
            *(kin for kin in analysis.selves if not {kin, *kin.__mro__[1:-1]}.isdisjoint(cls.__mro__[1:-1])),
        )
    ).attributes()

    changers: set[str] = set()
    for _ in range(2):
        changers |= {name for name, _, _, definition in members if changes_state(definition, changers)}
    steps: list[tuple[Shape, float]] = []
    for name, member, function, definition in members:
        is_public = not name.startswith("_") or name in _MUTATING_DUNDERS
        if (
            name in changers
            and is_public
            and isinstance(member, FunctionType)
            and isinstance(definition, ast.FunctionDef)
        ):
            arguments = arguments_shape(
                factory,
                parameters_of(definition)[1:],
                views_of(signatures[name]),
                function.__globals__,
                function.__doc__ or "",
            )
            steps.append((MethodCall(name, arguments), 2))

    constructor = _constructor(factory, cls, attributes)
    given = {each.name for each in constructor.parameters}
    names = vars(sys.modules[cls.__module__])
    for name, use in attributes.items():
        member = inspect.getattr_static(cls, name, None)
        is_settable = (
            member.fset is not None
            if isinstance(member, property)
            else not callable(member) and not isinstance(member, classmethod)
        )
        is_read = (
            use.votes["tested"]
            or use.votes["iterable"]
            or use.gather(lambda usage: usage.peers + list(usage.attributes.values()))
        )
        if (
            is_settable
            and is_read
            and name not in given
            and not name.startswith("__")
            and not issubclass(cls, tuple)
        ):
            is_handy = not name.startswith("_") and not any(isinstance(step, MethodCall) for step, _ in steps)
            steps.append(
                (
                    Assignment(name, factory.shape(Any, use, Context(names, name, 1))),
                    1 if is_handy else 0,
                )
            )
    if not steps:
        return [constructor]
    return [constructor, Steps(OneOf(steps), is_last_resort=not any(weight for _, weight in steps))]
