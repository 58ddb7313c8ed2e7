"""What the code does with a value."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

_MAX_ITEM_DEPTH = 3
_MAX_PAIRED = 3
_MAX_CONTAINER_DEPTH = 2
_TOUCHES_DISK = re.compile(
    r"exists|is_(?!absolute|relative)\w+|read_\w+|write_\w+|open|stat|iterdir|r?glob|mkdir|unlink|touch|rmdir"
)


class Derivation:
    """The ways in which code derives one value from another."""

    ITEM = "an element"
    KEY = "a key or an index"
    RETURNED = "what calling it gives"
    ENTERED = "what `with` gives"
    DECODED = "what it gives as JSON"
    OPENED = "the file that it names"
    AS_PATH = "the Path made from it"
    COPIED = "a collection of the same elements"
    TYPE_ARGUMENTS = "what `typing.get_args` gives"
    TYPE_HINTS = "the annotations of its fields"
    PIECES = "the list that it splits into"


class Weight:
    """How strongly a use speaks for a type. An ordinary use weighs 1, and together they count up to MAX."""

    FAINT, WEAK, FAIR, GOOD, STRONG, VERY_STRONG, CERTAIN, MAX, DECISIVE = 0.5, 0.8, 1.5, 2, 3, 4, 5, 8, 10


def paired(position: int) -> str:
    return f"tuples with its elements at position {position}"


@dataclass(eq=False)
class Usage:
    votes: Counter[Any] = field(default_factory=Counter)
    """Evidence for each type, or for a trait such as "numeric", "path" or "awaited"."""
    constants: list[Any] = field(default_factory=list)
    fragments: list[str] = field(default_factory=list)
    patterns: list[re.Pattern[Any]] = field(default_factory=list)
    classes: list[type] = field(default_factory=list)
    """The classes that it is tested to be an instance of."""
    annotations: list[Any] = field(default_factory=list)
    failures: list[type[BaseException]] = field(default_factory=list)
    """The exceptions that are caught around a call of it."""
    lengths: list[int] = field(default_factory=list)
    """The numbers of names that it is unpacked into."""
    axes: list[tuple[int | None, ...]] = field(default_factory=list)
    """The shapes that it may have as an array, with None for a length that is not known."""
    labels: list[str] = field(default_factory=list)
    """The strings that its methods and its indexes are given, which may name a frame's columns."""
    derivations: dict[str, Usage] = field(default_factory=lambda: defaultdict(Usage))
    keys: dict[Hashable, Usage] = field(default_factory=lambda: defaultdict(Usage))
    attributes: dict[str, Usage] = field(default_factory=lambda: defaultdict(Usage))
    flows: list[Usage] = field(default_factory=list)
    """The variables and parameters that it is passed on to."""
    peers: list[Usage] = field(default_factory=list)
    """The values that it is compared or combined with."""
    sums: list[Usage] = field(default_factory=list)
    """The results of adding it to something."""
    containers: list[tuple[Usage, int | None]] = field(default_factory=list)
    """The collections that it is put into, each with its place there if that is known."""

    @property
    def is_used(self) -> bool:
        return bool(
            self.votes or self.attributes or self.keys or self.derivations or self.flows or self.peers
        )

    def vote(self, *kinds: Any, weight: float = 1) -> Usage:
        for kind in kinds:
            self.votes[kind] += weight  # type: ignore[assignment]
        return self


def _taken_out(container: Usage, place: int | None, depth: int) -> Iterator[Usage]:
    """What the code does with the items of a collection, under any of the names that it goes by."""
    for holder in _onward([container], depth + 1, follows_copies=True):
        if Derivation.ITEM in holder.derivations:
            yield holder.derivations[Derivation.ITEM]
        yield from (each for key, each in holder.keys.items() if type(key) is int and place in (None, key))


def _onward(usages: Iterable[Usage], depth: int = 0, follows_copies: bool = False) -> list[Usage]:
    found = list(dict.fromkeys(usages))
    known = set(found)
    for usage in found:
        more = usage.flows
        if usage.containers and depth < _MAX_CONTAINER_DEPTH:
            more = [*more, *(each for held in usage.containers for each in _taken_out(*held, depth))]
        if follows_copies and Derivation.COPIED in usage.derivations:
            more = [*more, usage.derivations[Derivation.COPIED]]
        for onward in more:
            if onward not in known:
                known.add(onward)
                found.append(onward)
    return found


def _can_be_given(name: str, use: View) -> bool:
    """Python looks a special method up on the class, but data such as `__name__` on the object."""
    if name.startswith("__"):
        is_data = name.endswith("__") and not use.derivation(Derivation.RETURNED).usages
        return is_data and name not in (*dir(object), "__dict__")
    return name.isidentifier()


class View:
    """Several usages read as one, with all that they flow into."""

    def __init__(self, usages: Iterable[Usage] = ()) -> None:
        self.usages = _onward(usages)

    @cached_property
    def votes(self) -> Counter[Any]:
        total: Counter[Any] = Counter()
        for usage in self.usages:
            total.update(usage.votes)
        return total

    def __or__(self, other: View) -> View:
        joined = View()
        joined.usages = list(dict.fromkeys([*self.usages, *other.usages]))
        return joined

    def gather[T](self, part: Callable[[Usage], Iterable[T]]) -> list[T]:
        """Collects a field of every usage, without repeats. Only scalars are compared by value, so that none of the user's code runs."""
        found: dict[object, T] = {}
        for usage in self.usages:
            for each in part(usage):
                found.setdefault((type(each), each) if type(each) in (str, int, float) else id(each), each)
        return list(found.values())

    @property
    def constants(self) -> list[Any]:
        return self.gather(lambda usage: usage.constants)

    def constants_of[T](self, kind: type[T]) -> list[T]:
        return [each for each in self.constants if type(each) is kind]

    def named_attributes(self) -> dict[str, View]:
        """Those that a made-up object can be given."""
        return {name: use for name, use in self.attributes().items() if _can_be_given(name, use)}

    def touches_disk(self) -> bool:
        """Whether it is used as a `Path` whose file matters."""
        return any(map(_TOUCHES_DISK.fullmatch, self.attributes()))

    def _named(self, table: Callable[[Usage], dict[Any, Usage]]) -> dict[Any, View]:
        grouped: dict[Any, list[Usage]] = {}
        for usage in self.usages:
            for name, child in table(usage).items():
                grouped.setdefault(name, []).append(child)
        return {name: View(children) for name, children in grouped.items()}

    def keys(self) -> dict[Hashable, View]:
        return self._named(lambda usage: usage.keys)

    def attributes(self) -> dict[str, View]:
        return self._named(lambda usage: usage.attributes)

    def derivation(self, name: str) -> View:
        return View(usage.derivations[name] for usage in self.usages if name in usage.derivations)

    def result_of(self, *methods: str) -> View:
        called = View(
            usage.attributes[name] for usage in self.usages for name in methods if name in usage.attributes
        )
        return called.derivation(Derivation.RETURNED)

    def at(self, key: Hashable) -> View:
        return View(usage.keys[key] for usage in self.usages if key in usage.keys)

    def items(self, depth: int = 0) -> View:
        """The elements, however they are got at."""
        if not self.usages or depth > _MAX_ITEM_DEPTH:
            return View()
        indexed = [child for usage in self.usages for key, child in usage.keys.items() if type(key) is int]
        found = (
            self.derivation(Derivation.ITEM)
            | View(indexed)
            | self.derivation(Derivation.COPIED).items(depth + 1)
        )
        for position in range(_MAX_PAIRED):
            found |= self.derivation(paired(position)).items(depth + 1).at(position)
        return found
