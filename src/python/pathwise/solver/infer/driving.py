"""How a generator or a context manager can be driven, going by what its code does around a `yield`."""

import ast
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, get_args

from pathwise.solver.infer.context import Context, resolve
from pathwise.solver.infer.usage import View
from pathwise.solver.shapes.actions import Action, Actions
from pathwise.solver.shapes.base import Exactly, OneOf, Shape
from pathwise.solver.shapes.doubles import failure_of
from pathwise.trees import Definition

if TYPE_CHECKING:
    from pathwise.solver.infer.factory import ShapeFactory


def _yields(node: ast.AST, is_guarded: bool = False) -> Iterator[tuple[bool, bool]]:
    """For each of the function's own: whether its value is used, and whether a `try` or a `with` is around it."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Yield):
            yield not isinstance(node, ast.Expr), is_guarded
        if not isinstance(child, Definition | ast.Lambda | ast.ClassDef):
            yield from _yields(child, is_guarded or isinstance(child, ast.Try | ast.With | ast.AsyncWith))


def failures_among(classes: list[type[BaseException]]) -> list[Shape]:
    """One of each class, and one that a handler for those may well not catch."""
    thrown = dict.fromkeys([*(each for each in classes if issubclass(each, Exception)), RuntimeError])
    return [failure for each in thrown if (failure := failure_of(each))]


def actions_shape(factory: ShapeFactory, definition: Definition, names: dict[str, Any]) -> Shape:
    yields = list(_yields(definition))
    takes_values, is_guarded = any(each[0] for each in yields), any(each[1] for each in yields)
    is_manager = any(ast.unparse(each).endswith("contextmanager") for each in definition.decorator_list)
    if not (takes_values or is_guarded) or (isinstance(definition, ast.AsyncFunctionDef) and not is_manager):
        return Exactly(None)
    sent = factory.analysis.signatures[definition].sent
    actions: list[tuple[Shape, float]] = []
    if not is_manager:
        declared = get_args(resolve(ast.unparse(definition.returns), names)) if definition.returns else ()
        value = factory.shape(
            declared[1] if len(declared) > 1 else Any, View([sent]), Context(names, depth=1)
        )
        actions.append(
            (Action("send", OneOf([(Exactly(None), 1), (value, 3)]) if takes_values else Exactly(None)), 4)
        )
    if is_guarded or is_manager:
        actions += [(Action("throw", each), 1) for each in failures_among(sent.failures)]
    if is_guarded and not is_manager:
        actions.append((Action("close"), 1))
    return Actions(OneOf(actions))
