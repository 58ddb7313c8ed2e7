"""Makes shapes that offer a double wherever the code looks into a value."""

import inspect
from functools import partial
from typing import Any, get_origin

from pathwise.solver.infer.context import Context, resolve
from pathwise.solver.infer.factory import ShapeFactory
from pathwise.solver.infer.usage import View
from pathwise.solver.input_types.objects import USER_CLASS
from pathwise.solver.input_types.registry import type_for_annotation
from pathwise.solver.shapes.arranged import Arranged, Blank
from pathwise.solver.shapes.base import Lazy, OneOf, Shape

_MAX_DEPTH = 4
_CONTAINERS = (str, bytes, list, dict, set)


def can_be_blank(cls: object) -> bool:
    """A class with a base in C, or with abstract methods, has no object without a constructor. Nor has a known type."""
    if not isinstance(cls, type) or cls is object or type_for_annotation(cls) not in (None, USER_CLASS):
        return False
    try:
        return "__del__" not in dir(cls) and isinstance(object.__new__(cls), cls)
    except TypeError:
        return False


def is_computed(cls: type, name: str) -> bool:
    return isinstance(inspect.getattr_static(cls, name, None), property)


class MockingFactory(ShapeFactory):
    def _blank(self, cls: type, view: View, context: Context) -> Shape:
        attributes = {
            name: self.member(use, context.inside(name))
            for name, use in view.named_attributes().items()
            if not is_computed(cls, name)
        }
        return Arranged(cls, Blank(cls), attributes)

    def shape(self, annotation: Any, view: View, context: Context) -> Shape:
        usual = super().shape(annotation, view, context)
        if context.depth > _MAX_DEPTH or context.json_only or context.hashable:
            return usual
        declared, names = resolve(annotation, context.names), view.named_attributes()
        classes = [get_origin(declared) or declared, *view.gather(lambda usage: usage.classes)]
        options: list[tuple[Shape, float]] = [
            (Lazy(partial(self._blank, cls, view, context)), 1)
            for cls in dict.fromkeys(classes)
            if cls is not Any and can_be_blank(cls)
        ]
        if names and not any(all(hasattr(kind, name) for name in names) for kind in _CONTAINERS):
            options.append((Lazy(partial(self.namespace, view, context)), 2))
        # The code fails without the double, however deep it lies.
        return OneOf([(usual, 2), *options], is_impartial=True) if options else usual
