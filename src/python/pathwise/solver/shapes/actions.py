"""What a test does to a generator between its yields, or inside the `with` of a context manager."""

from typing import Any

from pathwise.solver.input_types.sequences import ListOf
from pathwise.solver.shapes.base import UNFIT, Record, Shape, Value
from pathwise.solver.shapes.rng import Rng
from pathwise.solver.writing.script import Script

_MAX_ACTIONS = 12


class Action(Record):
    """A call of `send`, `throw` or `close`, with its argument if it has one."""

    def __init__(self, method: str, *argument: Shape) -> None:
        super().__init__(argument)
        self.method = method
        self.is_made_up = method == "throw"

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        if self.method == "send" and parts[0] is None:
            return "next(generator)"
        return f"generator.{self.method}({', '.join(map(script.write, parts))})"


class Actions(ListOf):
    """With none, a generator is simply run to its end."""

    def length(self, rng: Rng) -> int:
        return rng.pick((0, 1, 1, 2, 2, 3, 4))

    def resized(self, value: Any, length: int, rng: Rng) -> Value:
        return super().resized(value, min(length, _MAX_ACTIONS), rng)

    def adopt(self, real: object) -> Value:
        return UNFIT
