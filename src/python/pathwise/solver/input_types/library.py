"""Small types of the standard library, each made by one call."""

import re
import uuid

from pathwise.solver.input_types.base import InputType, from_text
from pathwise.solver.input_types.numbers import Int
from pathwise.solver.shapes.base import Exactly, any_of
from pathwise.solver.shapes.objects import Constructed

_SOME_UUID = "12345678-1234-4678-9234-567812345678"

RANGE = InputType(range, lambda _: Constructed(range, Int()), literal=lambda value, _: repr(value))
SLICE = InputType(slice, lambda _: Constructed(slice, Int(), Int()))
PATTERN = InputType(re.Pattern, lambda _: Constructed(re.compile, any_of("a", "^a+$", r"\d")))
UUID = InputType(uuid.UUID, lambda _: Constructed(uuid.UUID, Exactly(_SOME_UUID)), literal=from_text)
