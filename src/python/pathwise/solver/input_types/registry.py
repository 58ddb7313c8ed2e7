"""The table of input types. To add one, describe it in a file of this folder and list it here."""

from collections.abc import Iterator

from pathwise.solver.input_types import (
    addresses,
    arrays,
    command_parts,
    dates,
    files,
    frames,
    library,
    mappings,
    models,
    numbers,
    objects,
    outcomes,
    reflection,
    replies,
    sequences,
    text,
)
from pathwise.solver.input_types.base import InputType, NameOf

INPUT_TYPES = (
    mappings.TYPED_DICT,
    objects.ENUM,
    objects.USER_CLASS,
    objects.NONE,
    numbers.BOOL,
    objects.CALLABLE,
    numbers.INT,
    text.STR,
    sequences.LIST,
    mappings.DICT,
    sequences.SET,
    files.PATH,
    dates.DATE,
    dates.DATETIME,
    dates.TIMEDELTA,
    sequences.DEQUE,
    files.BINARY_STREAM,
    files.TEXT_STREAM,
    numbers.DECIMAL,
    text.BYTES,
    numbers.FLOAT,
    numbers.FRACTION,
    numbers.COMPLEX,
    dates.TIME,
    text.BYTEARRAY,
    sequences.TUPLE,
    sequences.FROZENSET,
    sequences.ITERATOR,
    objects.CLASS,
    reflection.HINT,
    objects.EXCEPTION,
    library.RANGE,
    library.SLICE,
    library.PATTERN,
    library.UUID,
    addresses.IPV4_ADDRESS,
    arrays.ARRAY,
    arrays.ARRAY_SCALAR,
    frames.FRAME,
    frames.SERIES,
    models.MODEL_TEXT,
    replies.REPLY,
    replies.SESSION,
    command_parts.COMMAND_PART,
    outcomes.COMMAND_RESULT,
    outcomes.WSGI_RESPONSE,
    outcomes.FLASK_APP,
)
"""Where several fit a class, a name or a use equally well, the earliest wins.

So a family of the user's classes, such as a library's models, goes before `USER_CLASS`.
"""

BY_CLASS = {cls: each for each in INPUT_TYPES for cls in (each.cls, *each.aliases) if cls}


def type_for_annotation(cls: type) -> InputType | None:
    return BY_CLASS.get(cls) or next((each for each in INPUT_TYPES if each.covers and each.covers(cls)), None)


def types_of(value: object) -> Iterator[InputType]:
    """The entry of its own class if there is one, or else those of its bases and families."""
    kind = type(value)
    if kind in BY_CLASS:
        yield BY_CLASS[kind]
        return
    for each in INPUT_TYPES:
        if each.cls in kind.__mro__ or (each.covers and each.covers(kind)):
            yield each


def scalar_literal(value: object, name_of: NameOf) -> str | None:
    """Source that evaluates to an equal value of the same type, if this is a scalar."""
    known = BY_CLASS.get(type(value))
    return known.literal(value, name_of) if known and known.literal else None
