"""Objects that hold others of their kind: linked lists, trees and graphs, with shared nodes and cycles."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from pathwise.solver.input_types.sequences import ListOf
from pathwise.solver.shapes.base import (
    OMITTED,
    Composite,
    Exactly,
    Lazy,
    Node,
    OneOf,
    Record,
    Shape,
    TooDeep,
    Value,
    any_of,
    build,
    replace,
    shapes_in,
    slots,
)
from pathwise.solver.shapes.rng import Rng
from pathwise.solver.side_effects import SideEffectGuard
from pathwise.solver.writing.literals import attribute, keyword_argument

if TYPE_CHECKING:
    from pathwise.solver.writing.script import Script

_CHANCE = SimpleNamespace(grow=0.8, refer=0.3, graft=0.25)
_REFERENCE_PENALTY = 2
_MAX_REFERRED = 6
_NODE_CLASS = '''class {name}(SimpleNamespace):
    """Has the attributes that it is given, and equals only itself."""

    __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, object.__hash__'''


class Reference(Record):
    """An object that an earlier part of the input has made. Its part says which."""

    is_object = is_node = is_made_up = True
    penalty = _REFERENCE_PENALTY

    def __init__(self, target: Shape) -> None:
        super().__init__([any_of(*range(_MAX_REFERRED))])
        self.target = target

    def _among[T](self, made: dict[object, list[T]], parts: tuple[Value, ...]) -> T:
        if self.target not in made:
            raise TooDeep
        number: int = parts[0]
        return made[self.target][number % len(made[self.target])]

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        return self._among(guard.objects, parts)

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        return self._among(script.objects, parts)()


def offers(shape: Shape, wanted: Shape) -> bool:
    if isinstance(shape, OneOf):
        return any(offers(each, wanted) for each in dict.fromkeys(shape.usual)) or wanted in shape.options
    return shape is wanted or (isinstance(shape, Lazy) and offers(shape.shape, wanted))


class Linkable(Record):
    """An object that may hold others of its kind. Chance alone would seldom make a chain of more than two."""

    is_object = True
    _is_growing = False

    @cached_property
    def reference(self) -> Reference:
        return Reference(self)

    def sample_alone(self, rng: Rng) -> Value:
        raise NotImplementedError

    def ways_to_add(self, holder: Node, wanted: Shape) -> Iterator[Callable[[Value], Value]]:
        """Each gives a part of a list that holds the new value."""
        if isinstance(holder.shape, ListOf) and offers(holder.shape.item, wanted):
            yield lambda value: value

    def _openings(self, root: Node, wanted: Shape) -> list[Callable[[Value], Node]]:
        """For each place that could hold one more, a function that puts it there."""
        found: list[Callable[[Value], Node]] = []
        for route, shape, value in slots(root):
            if (value is None or value is OMITTED) and offers(shape, wanted):
                found.append(partial(replace, root, route))
            elif type(value) is Node:
                found += [
                    partial(_append, root, route, value, wrap) for wrap in self.ways_to_add(value, wanted)
                ]
        return found

    def _grown(self, root: Node, size: int, rng: Rng) -> Node:
        while (
            rng.room > 0
            and (openings := self._openings(root, self))
            and shapes_in(root).count(self) + 1 < size
        ):
            root = rng.pick(openings)(self.sample_alone(rng))
        while rng.chance(_CHANCE.refer) and (openings := self._openings(root, self.reference)):
            root = rng.pick(openings)(self.reference.sample(rng))
        return root

    @property
    def is_linked(self) -> bool:
        return True

    def sample(self, rng: Rng) -> Value:
        if self._is_growing or not self.is_linked or not rng.chance(_CHANCE.grow):
            return self.sample_alone(rng)
        self._is_growing = True
        try:
            return self._grown(self.sample_alone(rng), rng.profile.size, rng)
        finally:
            self._is_growing = False

    def mutate(self, value: Value, rng: Rng) -> Value:
        wanted = self.is_linked and rng.chance(_CHANCE.graft) and rng.pick((self, self.reference))
        if wanted and (openings := self._openings(value, wanted)):
            return rng.pick(openings)(self.sample_alone(rng) if wanted is self else wanted.sample(rng))
        return self.mutate_part(value, rng)

    def simpler(self, value: Value) -> Iterator[Value]:
        """It can give way to one that it holds, as a tree does to a subtree."""
        return (slot.value for slot in slots(value) if self.owns(slot.value))


def _append(
    root: Node, route: tuple[int, ...], holder: Node, wrap: Callable[[Value], Value], new: Value
) -> Node:
    return replace(root, route, Node(holder.shape, (*holder.parts, wrap(new))))


def may_hold(shape: Shape, wanted: Composite) -> bool:
    """Whether a value of the shape is likely to be one of `wanted`, or a list of them."""
    if isinstance(shape, OneOf):
        return any(may_hold(each, wanted) for each in dict.fromkeys(shape.usual))
    if isinstance(shape, Lazy):
        return may_hold(shape.shape, wanted)
    return offers(shape.item if isinstance(shape, ListOf) else shape, wanted)


class _PlainNode(SimpleNamespace):
    __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, object.__hash__  # type: ignore[assignment]


class LinkedNode(Linkable):
    """A node of a class that the file does not have, with the attributes that the code reads."""

    is_node = True

    def __init__(self, names: list[str]) -> None:
        super().__init__()
        self.names = names

    def choice(self, may_be_none: bool) -> Shape:
        nothing = [(Exactly(None), 3.0)] if may_be_none else []
        return OneOf([*nothing, (self, 0.5), (self.reference, 0)])

    def sample_alone(self, rng: Rng) -> Value:
        return self.sample_object(rng, 0)

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        node = _PlainNode()
        guard.objects.setdefault(self, []).append(node)
        vars(node).update(zip(self.names, [build(part, guard) for part in parts], strict=True))
        return node

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        script.name_of(SimpleNamespace)
        cls = script.helper("Node", _NODE_CLASS)
        names: list[str] = []

        def name(made: str = f"{cls}()") -> str:
            """One that is referred to before it is whole is made empty, and gets its attributes afterwards."""
            names[:] = names or [script.define("node", made)]
            return names[0]

        script.objects.setdefault(self, []).append(name)
        given = list(zip(self.names, map(script.write, parts), strict=True))
        if names:
            script.lines += [f"{attribute(name(), key)} = {text}" for key, text in given]
            return name()
        made = f"{cls}({', '.join(keyword_argument(key, text) for key, text in given)})"
        return name(made) if self in script.names_objects else made


class Links(ListOf):
    """A node's neighbours. They are added as the graph grows, so that it stays of the size that was asked for."""

    def length(self, rng: Rng) -> int:
        return 0
