"""Mocks for the functions that the focal function calls, and for the objects of its module."""

import ast
import inspect
import sys
from collections import defaultdict
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from pathwise.solver.environment import Patch
from pathwise.solver.focal import FocalFunction
from pathwise.solver.infer.context import Context
from pathwise.solver.infer.external import Place
from pathwise.solver.infer.factory import ShapeFactory
from pathwise.solver.infer.reader import SeenCall
from pathwise.solver.infer.sources import PLAIN_TYPES, definition_of, look_up, plain_function
from pathwise.solver.infer.usage import Derivation, Usage, View
from pathwise.solver.shapes.arranged import Override
from pathwise.solver.shapes.base import Shape
from pathwise.trees import names_in

_NEVER_MOCKED = frozenset((*sys.stdlib_module_names, "numpy", "pandas", "pathwise"))
"""Their real answers are easy to come by, and pytest itself may need them."""


_REFLECTION = frozenset(
    "typing.get_type_hints inspect.signature inspect.getmembers inspect.getfullargspec difflib.get_close_matches "
    "importlib.metadata.entry_points importlib.metadata.version pkgutil.iter_modules".split()
)
"""These are mocked all the same, since they answer about things that no input can be."""


def stub_for(factory: ShapeFactory, calls: list[SeenCall], context: Context) -> Shape:
    use = Usage(failures=[each for call in calls for each in call.caught])
    use.derivations[Derivation.RETURNED].flows += [call.result for call in calls]
    callee = calls[0].callee
    function = plain_function(callee)
    if function and (definition := definition_of(function)) and definition.returns:
        return factory.stub(View([use]), Context(function.__globals__), ast.unparse(definition.returns))
    return factory.stub(View([use]), context, callee if isinstance(callee, type) else Any)


def _may_be_mocked(callee: object) -> bool:
    is_code = inspect.isroutine(callee) or (
        isinstance(callee, type) and not issubclass(callee, BaseException)
    )
    home = getattr(callee, "__module__", None) or "builtins"
    return is_code and (
        home.partition(".")[0] not in _NEVER_MOCKED
        or f"{home}.{getattr(callee, '__name__', '')}" in _REFLECTION
    )


def _place_of(function: ast.expr, module: ModuleType, owner: Any) -> Place | None:
    match function:
        case ast.Name(name) if name in vars(module):
            return module, name
        case ast.Attribute(ast.Call(ast.Name("super")), name) if isinstance(owner, type):
            return next(((base, name) for base in owner.__mro__[1:] if name in vars(base)), None)
        case ast.Attribute(value, name):
            home = look_up(value, vars(module), lambda _: False)
            return (home, name) if isinstance(home, ModuleType | type) else None
    return None


def shared_patches(factory: ShapeFactory, focal: FocalFunction, module: ModuleType) -> Iterator[Shape]:
    """For the module's objects that the function looks into, such as a connection or Flask's `current_app`."""
    analysis = factory.analysis
    for name in sorted(names_in(focal.outermost) & vars(module).keys()):
        uses = (
            analysis.shared.get((module.__name__, name)),
            analysis.external.state.get((module, name)),
            analysis.external.proxies.get(name),
        )
        view = View(filter(None, uses))
        if view.named_attributes() and type(vars(module)[name]) not in PLAIN_TYPES:
            yield Override(
                Patch(module, name, factory.namespace(view, Context(vars(module), name)), is_call=False)
            )


def callee_patches(factory: ShapeFactory, focal: FocalFunction, module: ModuleType) -> Iterator[Shape]:
    """A name that the function also uses in another way, as in `isinstance`, stays as it is."""
    nodes = [node for statement in focal.outermost.body for node in ast.walk(statement)]
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    used = {
        ast.unparse(node)
        for node in nodes
        if isinstance(node, ast.Name | ast.Attribute) and node not in called
    }
    used.add(getattr(focal.owner, "__name__", ""))
    places: dict[Place, list[SeenCall]] = defaultdict(list)
    for node in nodes:
        call = factory.analysis.calls.get(node)
        if not (isinstance(node, ast.Call) and call and _may_be_mocked(call.callee)):
            continue
        is_focal = definition_of(plain_function(call.callee)) is focal.outermost
        place = _place_of(node.func, module, focal.owner)
        if place and not is_focal and ast.unparse(node.func) not in used:
            places[place].append(call)
    for (owner, name), calls in places.items():
        yield Override(Patch(owner, name, stub_for(factory, calls, Context(vars(module))), is_call=True))
