"""What a subject offers, in the terms of the adapter that is written for it."""

import re
from dataclasses import dataclass, field
from typing import Literal

Plain = int | str | bool
"""A value that a net can hold."""

Kept = Literal["nothing", "result", "arguments", "manager"]

API = "self.api"
"""How the adapter names the object under test."""


class CannotLearn(Exception):
    """The message says why, and what to do."""


@dataclass
class Arguments:
    """One way to fill a call's parameters."""

    source: str = ""
    """What stands between the brackets. It may name the `parameters`."""
    parameters: list[str] = field(default_factory=list)
    """Those that the net chooses."""
    cases: list[tuple[Plain, ...]] = field(default_factory=lambda: [()])
    prelude: list[str] = field(default_factory=list)
    """The imports and helpers that the source needs."""
    has_twin: bool = False
    """It passes another object of the same class."""

    def given(self, case: tuple[Plain, ...]) -> str:
        """The source, with those values in it."""
        values = dict(zip(self.parameters, map(repr, case), strict=True))
        return re.sub(r"\b\w+\b(?!=)", lambda name: values.get(name[0], name[0]), self.source)


@dataclass
class Operation:
    name: str
    template: str
    """An expression or a statement, in which `{0}` is the object and `{1}` the arguments."""
    arguments: Arguments = field(default_factory=Arguments)
    alternatives: list[Arguments] = field(default_factory=list)
    """To try if the first do not suit."""
    required: list[str] = field(default_factory=list)
    """The names of the parameters that have no default."""
    kind: Literal["method", "property", "attribute"] = "method"
    is_async: bool = False
    is_compound: bool = False
    """It reads more than one thing, so it could see half of another call's work."""
    timeout: str | None = None
    """The parameter that bounds its wait."""
    release: str | None = None
    """The operation that gives back what this one takes."""
    keeps: Kept = "nothing"
    """What that operation needs of this call."""
    gives_object: bool = False
    is_exclusive: bool = False
    """No two holders are given the same object."""
    is_release: bool = False
    timed_form_of: str | None = None
    case_of: tuple[str, tuple[Plain, ...]] | None = None
    """The operation and the arguments, if this reads it with them fixed."""
    is_vague: bool = False
    """Only the type of its result is compared."""


@dataclass
class Interface:
    module: str
    name: str
    make: str
    """As `Operation.template`, with no object. A function has none."""
    arguments: Arguments = field(default_factory=Arguments)
    operations: list[Operation] = field(default_factory=list)
    uses_threads: bool = True
    notes: list[str] = field(default_factory=list)

    @property
    def is_program(self) -> bool:
        return not self.make

    @property
    def has_twin(self) -> bool:
        return any(each.arguments.has_twin for each in self.operations)

    def find(self, name: str | None) -> Operation | None:
        return next((each for each in self.operations if each.name == name), None)

    def is_on_either(self, operation: Operation) -> bool:
        """With two objects, such a call says which it is made on. An attribute is read of both."""
        return self.has_twin and operation.kind == "method" and not operation.is_release

    def leave_out(self, name: str, why: str) -> None:
        """What was acquired can be released only while something acquires it."""
        rest = [each for each in self.operations if name not in (each.name, each.release)]
        self.operations = [
            each for each in rest if not each.is_release or any(other.release == each.name for other in rest)
        ]
        if why:
            self.notes.append(f"{name} is left out: it {why}.")
