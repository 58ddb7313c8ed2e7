"""Annotations and classes as values, for code that inspects them."""

import dataclasses
import typing
from functools import cache, partial
from types import NoneType
from typing import TYPE_CHECKING, Any

from pathwise.packages.site import library
from pathwise.solver.infer.usage import Derivation, View, Weight
from pathwise.solver.input_types.base import InputType, ShapeRequest, instances_of
from pathwise.solver.shapes.base import (
    LAST_RESORT,
    OMITTED,
    Exactly,
    Lazy,
    OneOf,
    Record,
    Shape,
    Value,
    any_of,
    build,
    optional,
)
from pathwise.solver.shapes.doubles import DOUBLE_PENALTY
from pathwise.solver.shapes.objects import ByName
from pathwise.solver.shapes.rng import Rng
from pathwise.solver.side_effects import SideEffectGuard

if TYPE_CHECKING:
    from pathwise.solver.writing.script import Script

FIELD_NAMES = ("size", "label")
_MAX_MODELS = 80
_PLAIN = (int, str, bool, float, list, dict)


class TypeHint:
    """Stands for anything that can be an annotation."""


class Subscripted(Record):
    def __init__(self, origin: Any, *fields: Shape) -> None:
        super().__init__(fields)
        self.origin = origin

    def sample(self, rng: Rng) -> Value:
        return self.sample_object(rng, 0)

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        arguments = tuple(build(part, guard) for part in parts)
        return self.origin[arguments if len(arguments) > 1 else arguments[0]]

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        arguments = ("..." if part is ... else script.write(part) for part in parts)
        return f"{script.name_of(self.origin)}[{', '.join(arguments)}]"


@cache
def _defined(base: type, is_dataclass: bool, hints: tuple[Any, ...], defaults: tuple[str, ...]) -> Any:
    """A model takes milliseconds to define."""
    members = {"__module__": "builtins", "__annotations__": dict(hints), **dict.fromkeys(defaults)}
    cls = type(base)("Sample", (base,), members)
    return dataclasses.dataclass(cls, kw_only=True) if is_dataclass else cls


class DefinedClass(Record):
    """A class that the test defines. Each field is left out, or is an annotation and whether it has a default."""

    penalty = DOUBLE_PENALTY
    is_made_up = True

    def __init__(self, base: type, hint: Shape, has_default: Shape, is_dataclass: bool = False) -> None:
        field = Record([hint, has_default])
        super().__init__([optional(field, 0.5), optional(field, 2)])
        self.base = base
        self.is_dataclass = is_dataclass
        self._models: list[Value] = []
        """They are used again, since each model makes every later `issubclass` slower."""

    def sample(self, rng: Rng) -> Value:
        if len(self._models) == _MAX_MODELS:
            return rng.pick(self._models)
        value = self.sample_object(rng, 0)
        self._models += [value] if is_model(self.base) else []
        return value

    def mutate(self, value: Value, rng: Rng) -> Value:
        return self.sample(rng) if is_model(self.base) else super().mutate(value, rng)

    @staticmethod
    def _given(parts: tuple[Value, ...]) -> list[tuple[str, Value, bool]]:
        return [
            (name, part.parts[0], part.parts[1])
            for name, part in zip(FIELD_NAMES, parts, strict=True)
            if part is not OMITTED
        ]

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        fields = self._given(parts)
        hints = tuple((name, build(hint, guard)) for name, hint, _ in fields)
        defaults = tuple(name for name, _, has_default in fields if has_default)
        define = _defined if is_model(self.base) else _defined.__wrapped__
        return define(guard.counterpart(self.base), self.is_dataclass, hints, defaults)

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        body = [
            f"    {name}: {script.write(hint)}{' = None' * has_default}"
            for name, hint, has_default in self._given(parts)
        ]
        name, base = (
            script.new_name("Sample"),
            "" if self.base is object else f"({script.name_of(self.base)})",
        )
        decorators = [f"@{script.name_of(dataclasses.dataclass)}(kw_only=True)"] if self.is_dataclass else []
        script.lines += [*decorators, f"class {name}{base}:", *(body or ["    pass"]), ""]
        return name


def is_model(cls: object) -> bool:
    return isinstance(cls, type) and instances_of("pydantic", "BaseModel")(cls)


def hint_shape(request: ShapeRequest) -> Shape:
    """Plain classes, those that the code asks about, and the generics of `typing` around them."""
    factory, _, _, view, context = request
    inner = view.derivation(Derivation.TYPE_ARGUMENTS).items()
    asked = [each for each in (view | inner).constants if isinstance(each, type) and each is not NoneType]
    named = [(ByName(each), 1.0) for each in dict.fromkeys((*_PLAIN, *asked, *factory.analysis.bases))]
    models = [each for each in factory.analysis.bases if is_model(each)]
    named += [(DefinedClass(each, ByName(int), any_of(False, True)), 1) for each in models]  # type: ignore[misc]
    plain = OneOf(named)
    metadata = Lazy(partial(factory.guessed, inner, context.inside()))
    generics = [
        Subscripted(list, plain),
        Subscripted(dict, ByName(str), plain),
        Subscripted(tuple, plain, plain),
        Subscripted(tuple, plain, Exactly(...)),
        Subscripted(typing.Optional, plain),
        Subscripted(typing.Optional, Subscripted(list, plain)),
        Subscripted(typing.Union, plain, plain),
        Subscripted(typing.Literal, Exactly("a"), Exactly("b")),
        Subscripted(typing.Annotated, plain, metadata),
    ]
    return OneOf([(plain, 4), *((each, 1) for each in generics)], is_impartial=True)


def defined_classes(request: ShapeRequest, base: type | None) -> list[tuple[Shape, float]]:
    """They are likely only where the code looks into the class."""
    view = request.view
    hints = view.derivation(Derivation.TYPE_HINTS)
    fields = hints.result_of("items").items().at(1) | hints.result_of("values").items() | hints.items()
    hint = Lazy(partial(hint_shape, request._replace(view=fields)))
    names = view.attributes()
    if (
        not base
        and library("pydantic")
        and any(each.startswith(("model_", "__fields", "__pyd")) for each in names)
    ):
        base = library("pydantic").BaseModel
    weight = 2 if names or hints.usages or is_model(base) else LAST_RESORT
    kinds = [False] if base else [False, True]
    return [(DefinedClass(base or object, hint, any_of(False, True), each), weight) for each in kinds]


def _evidence(view: View) -> float:
    return Weight.DECISIVE if view.derivation(Derivation.TYPE_ARGUMENTS).usages else 0


HINT = InputType(TypeHint, hint_shape, recognises=_evidence)
