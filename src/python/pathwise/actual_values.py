"""Stands in for the assertions of an LLM's test, to learn the values that the code really gives."""

import json
import math
from collections.abc import Callable
from contextlib import suppress

from pathwise.solver.input_types.registry import scalar_literal
from pathwise.solver.writing.literals import bracketed

_MAX_LITERAL = 300
_MAX_ATTRIBUTES = 6


class _Writer:
    def __init__(self) -> None:
        self.imports: dict[str, str] = {}

    def _name_of(self, kind: object) -> str:
        assert isinstance(kind, type)
        self.imports[kind.__name__] = kind.__module__
        return kind.__name__

    def literal(self, value: object) -> str:
        """Raises `ValueError` for a value that cannot be written down."""
        if type(value) is dict:
            items = [f"{self.literal(key)}: {self.literal(each)}" for key, each in value.items()]
            return bracketed(dict, items)
        if type(value) in (list, tuple, set) and isinstance(value, list | tuple | set):
            items = [self.literal(each) for each in value]
            return bracketed(type(value), sorted(items) if type(value) is set else items)
        if (scalar := scalar_literal(value, self._name_of)) is None:
            raise ValueError(type(value).__name__)
        return scalar

    def expectation(self, value: object) -> str:
        if type(value) is float and math.isfinite(value) and (rounded := float(f"{value:.9g}")) != value:
            self.imports["pytest"] = ""
            return f"pytest.approx({rounded!r})"
        return self.literal(value)

    def check(self, subject: str, value: object) -> str | None:
        """The assertion that the subject has this value, if that can be written down."""
        imports = dict(self.imports)
        with suppress(ValueError, RecursionError):
            if len(literal := self.expectation(value)) <= _MAX_LITERAL:
                return f"assert {subject} {'is' if literal in ('None', 'True', 'False') else '=='} {literal}"
        self.imports = imports
        return None

    def checks(self, call: Callable[[], object]) -> list[str]:
        try:
            result = call()
        except Exception as error:
            self.imports["pytest"] = ""
            kind = next(each for each in type(error).__mro__ if "." not in each.__qualname__)
            name = kind.__name__ if kind.__module__ == "builtins" else self._name_of(kind)
            return [f"with pytest.raises({name}):", "    CALL"]
        if whole := self.check("CALL", result):
            return [whole]
        state = [
            self.check(f"result.{name}", value)
            for name, value in getattr(result, "__dict__", {}).items()
            if name.isidentifier() and not name.startswith("_")
        ]
        named = f"assert type(result).__name__ == {self.literal(type(result).__name__)}"
        return ["result = CALL", named, *[each for each in state if each][:_MAX_ATTRIBUTES]]


def report_checks(call: Callable[[], object]) -> None:
    """Makes the call, and prints the lines that expect just what it did."""
    writer = _Writer()
    lines = writer.checks(call)
    print(f"\n@checks {json.dumps([lines, writer.imports])}")


def report_actual(index: int, actual: object, holds: Callable[[object], object]) -> None:
    """Prints the value if the assertion does not hold of it, and lets the test go on."""
    if holds(actual):
        return
    writer = _Writer()
    try:
        literal = writer.expectation(actual)
    except (ValueError, RecursionError):
        return
    if len(literal) <= _MAX_LITERAL:
        print(f"\n@actual {json.dumps([index, literal, writer.imports])}")
