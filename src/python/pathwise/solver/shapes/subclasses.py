"""A small subclass of an abstract class, whose missing methods each give one fixed answer."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from pathwise.solver.shapes.base import Record, Shape, Value, build
from pathwise.solver.shapes.doubles import DOUBLE_PENALTY
from pathwise.solver.shapes.instances import Instance
from pathwise.solver.side_effects import SideEffectGuard
from pathwise.solver.writing.script import Script


class Member(NamedTuple):
    name: str
    style: Literal["method", "async", "property", "static"]
    has_parameters: bool
    answer: Shape | None
    """None for the focal function, which must still run: the subclass only passes the call on."""


def _implementation(member: Member, base: type, answer: Callable[[], Any]) -> Any:
    def method(*args: Any, **kwargs: Any) -> Any:
        if member.answer:
            return answer()
        inherited = getattr(base, member.name)
        return (inherited.fget if member.style == "property" else inherited)(*args, **kwargs)

    async def later(*args: Any, **kwargs: Any) -> Any:
        return method() if member.answer else await method(*args, **kwargs)

    return {"method": method, "async": later, "property": property(method), "static": staticmethod(method)}[
        member.style
    ]


def _definition(member: Member, base: str, answer: str) -> list[str]:
    rest = ["*args", "**kwargs"] if member.has_parameters else []
    parameters = ", ".join(rest if member.style == "static" else ["self", *rest])
    if not member.answer:
        inherited = f"{base if member.style == 'static' else 'super()'}.{member.name}"
        answer = inherited if member.style == "property" else f"{inherited}({', '.join(rest)})"
        answer = f"await {answer}" if member.style == "async" else answer
    decorators = {"property": ["@property"], "static": ["@staticmethod"]}.get(member.style, [])
    keyword = "async def" if member.style == "async" else "def"
    return [*decorators, f"{keyword} {member.name}({parameters}):", f"    return {answer}"]


class Subclass(Instance):
    """Its last part holds the answers."""

    penalty = DOUBLE_PENALTY
    is_made_up = True

    def __init__(self, base: Instance, read_members: Callable[[], list[Member]]) -> None:
        def read_fields() -> list[Shape]:
            fields = base.fields
            self.members = read_members()
            return [*fields, Record([each.answer for each in self.members if each.answer])]

        super().__init__(base.cls, read_fields)

    def _answers(self, parts: tuple[Value, ...]) -> list[tuple[Member, Value]]:
        answers = iter(parts[-1].parts)
        return [(each, next(answers) if each.answer else None) for each in self.members]

    def build_class(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        base = guard.counterpart(self.cls)
        members = {
            member.name: _implementation(member, base, lambda part=part: build(part, guard))  # type: ignore[misc]
            for member, part in self._answers(parts)
        }
        return type(base)(f"Fake{base.__name__}", (base,), members)

    def write_class(self, parts: tuple[Value, ...], script: Script) -> str:
        base, lines = script.name_of(self.cls), []
        for member, part in self._answers(parts):
            lines += [*(f"    {line}" for line in _definition(member, base, script.write(part))), ""]
        name = script.new_name(f"Fake{self.cls.__name__}")
        script.lines += [f"class {name}({base}):", *(lines or ["    pass", ""])]
        return name


class ClassOf(Record):
    """The subclass itself, for a test of the constructor that it inherits. Its only part holds the answers."""

    is_made_up = True

    def __init__(self, subclass: Subclass) -> None:
        super().__init__(subclass.fields[-1:])
        self.subclass = subclass

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        return self.subclass.build_class(parts, guard)

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        return self.subclass.write_class(parts, script)
