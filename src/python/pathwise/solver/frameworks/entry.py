"""The way into a function that no test calls directly."""

from inspect import Parameter
from typing import Any

from pathwise.solver.shapes.base import Shape, Value, optional
from pathwise.solver.shapes.objects import Arguments
from pathwise.solver.side_effects import SideEffectGuard
from pathwise.solver.writing.script import Script


class Entry(Arguments):
    """Its parameters are all that a caller can vary, and all go by keyword."""

    def __init__(self, required: dict[str, Shape], others: dict[str, Shape]) -> None:
        parameters = [Parameter(name, Parameter.KEYWORD_ONLY) for name in required]
        parameters += [Parameter(name, Parameter.KEYWORD_ONLY, default=None) for name in others]
        absence = max(1, len(others) // 2)
        super().__init__(
            parameters, [*required.values(), *(optional(each, absence) for each in others.values())]
        )

    def given(self, parts: tuple[Value, ...]) -> dict[str, Value]:
        return {parameter.name: part for parameter, part, _ in self.placed(parts)}

    def call(self, values: dict[str, Any], guard: SideEffectGuard) -> Any:
        """`guard.subject` is the function's module."""
        raise NotImplementedError

    def write_call(self, parts: tuple[Value, ...], script: Script) -> str:
        raise NotImplementedError
