"""What the fields of pydantic's and attrs' models accept, and pydantic's own types of text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from pathwise.solver.infer.usage import Usage
from pathwise.solver.input_types.base import InputType, ShapeRequest
from pathwise.solver.shapes.base import Shape, any_of
from pathwise.solver.shapes.objects import Constructed
from pathwise.solver.writing.snapshot import Snapshot

if TYPE_CHECKING:
    from pathwise.solver.infer.reader import UsageAnalysis

_MAX_LENGTH = 200
_TEXTS = {
    "Email": ("ann@example.com", "bo.b@mail.example.org"),
    "Dsn": ("postgresql://localhost/shop", "redis://localhost:6379/0"),
    "Url": ("https://example.com/", "http://example.org:8080/a/b?c=1"),
    "Secret": ("secret", "", "a much longer secret 123"),
    "IPvAny": ("192.0.2.1", "::1"),
}
_OWN_TYPES = re.compile("|".join(_TEXTS))


def _limits_of(rule: Any) -> Iterator[object]:
    """Values that a constraint of pydantic's, or a validator of attrs', names."""
    for name in ("gt", "ge", "lt", "le", "multiple_of", "bound"):
        if isinstance(bound := getattr(rule, name, None), int | float):
            yield from (bound, bound + 1, bound - 1)
    for name in ("min_length", "max_length"):
        if type(length := getattr(rule, name, None)) is int and length < _MAX_LENGTH:
            yield "a" * length
    if isinstance(options := getattr(rule, "options", None), list | tuple | set | frozenset):
        yield from sorted(options, key=repr)


def _note_rule(usage: Usage, rule: Any, analysis: UsageAnalysis) -> None:
    for each in _limits_of(rule):
        usage.constants.append(each)
        analysis.constants.add(each)
    with suppress(AttributeError, TypeError, re.error):
        usage.patterns.append(re.compile(rule.pattern))
    for inner in [*getattr(rule, "_validators", ()), *filter(None, [getattr(rule, "validator", None)])]:
        _note_rule(usage, inner, analysis)
    # The user's own validator takes the value last, or as its first parameter after `cls`.
    if signature := analysis.read_function(getattr(rule, "func", rule)):
        names = [name for name in signature.parameters if name not in ("cls", "self", "info", "handler")]
        usage.flows += [signature.parameters[name] for name in names[-1:]]


def field_usages(cls: Any, analysis: UsageAnalysis) -> dict[str, Usage]:
    """By the constructor's parameter. No code of the user's shows these, since the library writes the constructor."""
    rules: dict[str, list[Any]] = {}
    validators = getattr(getattr(cls, "__pydantic_decorators__", None), "field_validators", {}).values()
    for name, field in getattr(cls, "__pydantic_fields__", {}).items():
        own = [each for each in validators if {name, "*"} & set(each.info.fields)]
        rules[field.alias or name] = [*field.metadata, *own]
    for field in getattr(cls, "__attrs_attrs__", ()):
        rules[getattr(field, "alias", field.name)] = [field.validator]
    usages = {name: Usage() for name in rules}
    for name, each in rules.items():
        for rule in each:
            _note_rule(usages[name], rule, analysis)
    return usages


def _is_own_text(cls: type) -> bool:
    return (
        cls.__module__.startswith("pydantic")
        and bool(_OWN_TYPES.search(cls.__name__))
        and "Bytes" not in cls.__name__
    )


def _text_shape(request: ShapeRequest) -> Shape:
    cls = request.cls
    texts = any_of(*next(each for word, each in _TEXTS.items() if word in cls.__name__))
    return texts if cls.__name__ == "EmailStr" else Constructed(cls, texts)


def _text_of(value: Any) -> str:
    return str(value.get_secret_value() if hasattr(value, "get_secret_value") else value)


MODEL_TEXT = InputType(
    None,
    _text_shape,
    covers=_is_own_text,
    snapshot=lambda value, builder, _: Snapshot(
        "object",
        parts={
            ".get_secret_value()" if hasattr(value, "get_secret_value") else ".__str__()": builder.take(
                _text_of(value)
            )
        },
    ),
    plain=_text_of,
)
