"""Tells from the attributes that code reads whether an object leads to others like it."""

from typing import TYPE_CHECKING, Any

from pathwise.solver.infer.context import Context
from pathwise.solver.infer.usage import Derivation, View
from pathwise.solver.shapes.base import Shape
from pathwise.solver.shapes.linked import LinkedNode, Links

if TYPE_CHECKING:
    from pathwise.solver.infer.factory import ShapeFactory


def links_of(view: View) -> tuple[View, dict[str, bool]]:
    """The uses of all the objects like it, and for each attribute that leads to them whether it holds many."""
    links: dict[str, bool] = {}
    size = 0
    while size < len(view.usages):
        size = len(view.usages)
        for name, use in view.named_attributes().items():
            for holds_many, held in ((False, use), (True, use.items())):
                if name in held.attributes() and not use.derivation(Derivation.RETURNED).usages:
                    links.setdefault(name, holds_many)
                    view |= held
    for name, use in view.named_attributes().items() if any(links.values()) else ():
        # In a graph, a collection whose items are never looked into is most likely of nodes too.
        if use.votes["iterable"] and not use.items().votes and not use.items().attributes():
            links.setdefault(name, True)
    return view, links


def node_fields(
    factory: ShapeFactory, node: LinkedNode, view: View, links: dict[str, bool], context: Context
) -> list[Shape]:
    def field(name: str, use: View) -> Shape:
        if name in links:
            return Links(node.choice(may_be_none=False)) if links[name] else node.choice(may_be_none=True)
        if use.derivation(Derivation.RETURNED).usages:
            return factory.stub(use, context.inside())
        is_unknown = not use.votes.keys() - {"tested"} and not use.attributes() and not use.votes["tested"]
        return factory.shape(int if is_unknown else Any, use, context.inside(name, in_sequence=True))

    return [field(name, use) for name, use in view.named_attributes().items()]
