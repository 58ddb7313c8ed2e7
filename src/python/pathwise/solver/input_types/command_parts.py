"""The objects that click gives to a callback, or to a subclass's method."""

from inspect import Parameter
from typing import TYPE_CHECKING, Any

from pathwise.packages.site import library
from pathwise.solver.input_types.base import InputType, ShapeRequest, instances_of
from pathwise.solver.input_types.numbers import Bool
from pathwise.solver.input_types.sequences import ListOf, TupleOf
from pathwise.solver.shapes.base import OneOf, Record, Shape, Value, any_of, build, optional
from pathwise.solver.shapes.objects import Arguments
from pathwise.solver.side_effects import SideEffectGuard

if TYPE_CHECKING:
    from pathwise.solver.writing.script import Script


class _Made(Record):
    """A call of one of click's classes, with a first argument and any of some keywords."""

    def __init__(self, name: str, first: Shape, **keywords: Shape) -> None:
        parameters = [Parameter("first", Parameter.POSITIONAL_ONLY)]
        parameters += [Parameter(each, Parameter.KEYWORD_ONLY, default=None) for each in keywords]
        self.arguments = Arguments(parameters, [first, *map(optional, keywords.values())])
        super().__init__([self.arguments])
        self.cls = getattr(library("click"), name)

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        positional, keywords = build(parts[0], guard)
        return self.cls(*positional, **keywords)

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        given = self.arguments.write_each(parts[0].parts, lambda _, part: script.write(part))
        return f"{script.name_of(self.cls)}({', '.join(given)})"


def _parameters() -> dict[str, Shape]:
    flag, name = TupleOf([any_of("--size", "--name", "-v")]), TupleOf([any_of("source", "target")])
    option = _Made("Option", flag, required=Bool(), is_flag=Bool(), hidden=Bool(), help=any_of("Some help."))
    return {"Option": option, "Argument": _Made("Argument", name, required=Bool())}


def _either(shapes: dict[str, Shape]) -> Shape:
    return OneOf([(each, 1) for each in shapes.values()])


def _commands() -> dict[str, Shape]:
    name, words = any_of("run", "show"), any_of("Does it.")
    command = _Made("Command", name, params=ListOf(_either(_parameters())), help=words, hidden=Bool())
    return {"Command": command, "Group": _Made("Group", any_of("tool"), commands=ListOf(command), help=words)}


def _shape(request: ShapeRequest) -> Shape:
    factory, cls, _, view, context = request
    if issubclass(cls, library("click").Context):
        attributes = view.attributes()
        state = (
            {"obj": factory.guessed(attributes["obj"], context.inside("obj"))} if "obj" in attributes else {}
        )
        real: Shape = _Made("Context", _either(_commands()), resilient_parsing=Bool(), **state)
    else:
        made = _commands() | _parameters()
        fitting = {
            name: each for name, each in made.items() if issubclass(getattr(library("click"), name), cls)
        }
        real = _either(fitting or made)
    # A double can be in any state that the code asks about.
    return OneOf([(real, 2), (factory.namespace(view, context), 1)])


COMMAND_PART = InputType(None, _shape, covers=instances_of("click", "Context", "Command", "Parameter"))
