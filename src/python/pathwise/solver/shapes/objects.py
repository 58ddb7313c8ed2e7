"""The arguments of a call, and values that a test makes by a call or reaches by a name."""

from collections.abc import Callable, Iterator
from enum import Enum
from inspect import Parameter
from typing import TYPE_CHECKING, Any

from pathwise.solver.shapes.base import OMITTED, UNFIT, Composite, Exactly, Node, Record, Shape, Value, build
from pathwise.solver.shapes.rng import Rng
from pathwise.solver.side_effects import SideEffectGuard
from pathwise.solver.writing.literals import is_name

if TYPE_CHECKING:
    from pathwise.solver.writing.script import Script

_EXAMPLE_CHANCE = 0.2
_MADE_PENALTY = 3


class Arguments(Record):
    def __init__(self, parameters: list[Parameter], fields: list[Shape]) -> None:
        super().__init__(fields)
        self.parameters = parameters
        self.examples: list[Node] = []
        """Whole calls that the docstring shows."""
        self.is_plain = all(
            each.default is each.empty and each.kind <= each.POSITIONAL_OR_KEYWORD for each in parameters
        )

    def sample(self, rng: Rng) -> Value:
        is_example = self.examples and rng.chance(_EXAMPLE_CHANCE)
        return rng.pick(self.examples) if is_example else super().sample(rng)

    def fewest(self, value: Node) -> Node:
        """The same call with only the arguments that it needs."""
        parts = list(value.parts)
        for index, each in enumerate(self.parameters):
            if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
                parts[index] = self.fields[index].adopt({} if each.kind is each.VAR_KEYWORD else [])
            elif each.default is not each.empty:
                parts[index] = OMITTED
        return value if any(part is UNFIT for part in parts) else Node(self, tuple(parts))

    def placed(self, parts: tuple[Value, ...]) -> Iterator[tuple[Parameter, Value, bool]]:
        """Each argument that is given, and whether it goes by keyword."""
        pairs = list(zip(self.parameters, parts, strict=True))
        has_rest = any(each.kind is each.VAR_POSITIONAL and part.parts for each, part in pairs)
        skipped = False
        for parameter, part in pairs:
            if part is OMITTED:
                skipped = True
            elif parameter.kind is parameter.VAR_POSITIONAL:
                yield from ((parameter, item, False) for item in part.parts if not skipped)
            elif parameter.kind is parameter.VAR_KEYWORD:
                for key, item in part.shape.entries(part.parts).items():
                    if is_name(key) and all(key != each.name for each in self.parameters):
                        yield Parameter(key, Parameter.KEYWORD_ONLY), item, True
            elif parameter.kind is parameter.POSITIONAL_ONLY:
                if not skipped:
                    yield parameter, part, False
            else:
                is_optional = parameter.default is not parameter.empty and not has_rest
                yield parameter, part, skipped or parameter.kind is parameter.KEYWORD_ONLY or is_optional

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        if self.is_plain:
            return [part.shape.build(part.parts, guard) if type(part) is Node else part for part in parts], {}
        positional, keywords = [], {}
        for parameter, part, by_keyword in self.placed(parts):
            if by_keyword:
                keywords[parameter.name] = build(part, guard)
            else:
                positional.append(build(part, guard))
        return positional, keywords

    def write_each(self, parts: tuple[Value, ...], write: Callable[[str, Value], str]) -> list[str]:
        return [
            f"{parameter.name}={write(parameter.name, part)}" if by_keyword else write(parameter.name, part)
            for parameter, part, by_keyword in self.placed(parts)
        ]

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        return ", ".join(self.write_each(parts, lambda _, part: script.write(part)))

    def are_by_position(self, parts: tuple[Value, ...], count: int) -> bool:
        return [by_keyword for _, _, by_keyword in self.placed(parts)] == [False] * count


class ExitArguments(Arguments):
    """The three arguments of `__exit__`, which all come of one exception or of none."""

    def __init__(self, failures: Shape) -> None:
        super().__init__([Parameter("error", Parameter.POSITIONAL_ONLY)], [failures])

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        error = build(parts[0], guard)
        return [None if error is None else type(error), error, None], {}

    def write_each(self, parts: tuple[Value, ...], write: Callable[[str, Value], str]) -> list[str]:
        if parts[0] is None:
            return ["None"] * 3
        failure = parts[0].shape
        error = Node(Constructed(failure.cls, *map(Exactly, failure.arguments)), failure.arguments)
        return [write("kind", Node(ByName(failure.cls), ())), write("error", error), "None"]


class ByName(Composite):
    """A value that is reached by its name: a class, a function, or a member of an enum."""

    def __init__(self, real: object) -> None:
        self.real = real

    def sample(self, rng: Rng) -> Value:
        return Node(self, ())

    def adopt(self, real: object) -> Value:
        return Node(self, ()) if real is self.real else UNFIT

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        return guard.counterpart(self.real)

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        if isinstance(self.real, Enum):
            return script.attribute_of(type(self.real), self.real.name)
        return script.name_of(self.real)


class Constructed(Record):
    """A library's type, made by a call such as `UUID(text)` or `StringIO(text)`."""

    def __init__(self, maker: Any, *fields: Shape) -> None:
        super().__init__(fields)
        self.maker = maker

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        return guard.counterpart(self.maker)(*[build(part, guard) for part in parts])

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        return f"{script.name_of(self.maker)}({', '.join(map(script.write, parts))})"


class MadeBy(Record):
    """What another function of the file returns, or another method of the object that the call is made on."""

    penalty = _MADE_PENALTY

    def __init__(self, module: object | None, name: str, arguments: Arguments) -> None:
        super().__init__([arguments])
        self.module = module
        self.name = name

    def sample(self, rng: Rng) -> Value:
        return self.sample_object(rng, 0)

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        positional, keywords = build(parts[0], guard)
        owner = guard.counterpart(self.module) if self.module else guard.subject
        return getattr(owner, self.name)(*positional, **keywords)

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        callee = (
            script.attribute_of(self.module, self.name) if self.module else f"{script.subject}.{self.name}"
        )
        return f"{callee}({script.write(parts[0])})"
