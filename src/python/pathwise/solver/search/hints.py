"""Turns the operands of a comparison into changes to the input that might flip it."""

import math
import re
import sys
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

from pathwise.solver.input_types.mappings import Dictionary
from pathwise.solver.input_types.numbers import NUMBERS
from pathwise.solver.input_types.registry import BY_CLASS, types_of
from pathwise.solver.input_types.sequences import MAX_ITEMS, ListOf
from pathwise.solver.search.comparisons import Comparison, gap
from pathwise.solver.search.execution import Outcome
from pathwise.solver.shapes.base import OMITTED, UNFIT, Node, Slot, Value, replace, slots
from pathwise.solver.shapes.objects import ByName
from pathwise.solver.shapes.regex import sample_match
from pathwise.solver.shapes.rng import Rng

_EXAMPLES = {
    "isdigit": "1", "isdecimal": "1", "isnumeric": "1", "isalpha": "a", "isalnum": "a", "isupper": "A",
    "islower": "a", "isspace": " ", "istitle": "Aa", "isidentifier": "a",
}  # fmt: skip
_MAX_LEAVES = 14
_MAX_MEMBERS, _MATCHES = 4, 3
_MAX_SEPARATOR = 2
_MAX_GUESS = 1e18
_CROSS_TRIES = 8
_MAX_COPIED_SLOTS = 30
_CHANCE = SimpleNamespace(part_of_text=0.4, cut_splice=0.3)


def _neighbours(value: Any) -> list[Any]:
    unit = next((each.unit for each in types_of(value) if each.unit), None)
    try:
        return [value, value + unit, value - unit] if unit else [value]
    except (ArithmeticError, ValueError):
        return [value]


def _members(container: Any, rng: Rng) -> list[Any]:
    if container is sys.modules:
        # Other names may exist only here, and their tests would fail on a real machine.
        return ["sys"]
    if type(container) not in (list, tuple, set, frozenset, dict, str, range) or not container:
        return []
    items = container if type(container) in (list, tuple, str, range) else list(container)
    return list(rng.at_most(_MAX_MEMBERS, items))


def _with_and_without(text: str, part: str, prefix_first: bool = False) -> list[tuple[str, str]]:
    ends = (part + text, text + part) if prefix_first else (text + part, part + text)
    return [(text, each) for each in (*ends, f"{text}{part}a", text.replace(part, ""))]


def _swaps(op: str, comparison: Comparison, rng: Rng) -> Iterator[tuple[Any, Any]]:
    """Pairs of an operand that was seen, and a value to put in its place."""
    code, left, right = comparison
    if isinstance(right, re.Pattern):
        yield from ((left, sample_match(right, rng)) for _ in range(0 if code & 1 else _MATCHES))
    elif op in _EXAMPLES:
        yield left, "-" if code & 1 else _EXAMPLES[op]
    elif op in ("in", "not in", "get"):
        yield from ((left, member) for member in _members(right, rng))
        if type(right) is str and type(left) is str:
            yield from _with_and_without(right, left)
    elif op.isalpha() and op != "is":
        for part in right if type(right) is tuple else (right,):
            if type(part) is str:
                yield from _with_and_without(left, part, prefix_first=True)
    else:
        yield from ((left, each) for each in _neighbours(right))
        yield from ((right, each) for each in _neighbours(left))


def _changes(slot: Slot, seen: Any, wanted: Any, rng: Rng) -> Iterator[Value]:
    value = slot.value
    if type(value) is Node:
        shape = value.shape
        is_length = type(seen) is int and type(wanted) is int and seen == len(value.parts)
        if isinstance(shape, ListOf) and is_length and 0 <= wanted <= MAX_ITEMS:
            yield shape.resized(value, wanted, rng)
        elif (isinstance(shape, ByName) and shape.real is seen) or (
            type(seen) in (list, tuple, dict, set) and isinstance(shape, ListOf | Dictionary)
        ):
            yield slot.shape.adopt(wanted)
    elif (
        value is OMITTED
        or (type(value) is type(seen) and value == seen)
        or (isinstance(value, NUMBERS) and isinstance(seen, NUMBERS) and value == seen)
    ):
        yield slot.shape.adopt(wanted)
    if type(value) is type(seen) is type(wanted) is str and value and not seen:
        # It may be the piece after a separator that the text still lacks.
        separators = [each for each in rng.constants.strings if 0 < len(each) <= _MAX_SEPARATOR]
        yield from (slot.shape.adopt(value + each + wanted) for each in rng.at_most(_MAX_MEMBERS, separators))
    if (known := BY_CLASS.get(type(value))) and known.substitute:
        yield from map(slot.shape.adopt, known.substitute(value, seen, wanted))


def with_member(root: Node, parts: list[Slot], member: Any, rng: Rng) -> Iterator[Node]:
    """The input with this key in one of its dicts, or this item in one of its lists."""
    for slot in parts:
        shape = slot.value.shape if type(slot.value) is Node else None
        if isinstance(shape, Dictionary):
            yield replace(root, slot.route, shape.with_key(slot.value, member, rng))
        elif isinstance(shape, ListOf) and (item := shape.item.adopt(member)) is not UNFIT:
            yield replace(root, slot.route, Node(shape, (*slot.value.parts, item)))


def substitutions(root: Node, parts: list[Slot], op: str, comparison: Comparison, rng: Rng) -> list[Node]:
    found: list[Node] = []
    for seen, wanted in _swaps(op, comparison, rng):
        together = root
        for slot in parts:
            for changed in _changes(slot, seen, wanted, rng):
                if changed is not UNFIT and changed != slot.value:
                    found.append(replace(root, slot.route, changed))
                    if type(slot.value) is not Node and slot.value is not OMITTED:
                        # Values that are equal may have to stay so.
                        together = replace(together, slot.route, changed)
        found.append(together)
    if op in ("in", "not in", "get") and type(comparison[1]) in (str, int):
        found += with_member(root, parts, comparison[1], rng)
    return found


def linear_guesses(
    root: Node, comparisons: list[Comparison], run: Callable[[Node], Outcome], rng: Rng
) -> Iterator[Node]:
    """Nudges each number to see how fast the operands close, then jumps to where they would meet."""
    gaps = {
        code >> 1: size
        for code, left, right in reversed(comparisons)
        if (size := gap(left, right)) and math.isfinite(size)
    }
    leaves = [slot for slot in slots(root) if type(slot.value) in NUMBERS and math.isfinite(slot.value)]
    # Mutation alone soon closes a small whole gap.
    if not any(abs(size) > 2 or size != int(size) for size in gaps.values()):
        return
    for slot in rng.at_most(_MAX_LEAVES, leaves):
        outcome = run(replace(root, slot.route, slot.value + 1))
        nudged = {code >> 1: gap(left, right) for code, left, right in reversed(outcome.comparisons)}
        for site, size in gaps.items():
            after = nudged.get(site)
            if after is None or after == size or not math.isfinite(after):
                continue
            meeting = float(slot.value) + size / (size - after)
            if abs(meeting) < _MAX_GUESS:
                around = (meeting, round(meeting), math.floor(meeting) + 1, math.ceil(meeting) - 1)
                for guess in dict.fromkeys(around):
                    if (value := slot.shape.adopt(guess)) is not UNFIT:
                        yield replace(root, slot.route, value)


def cross(root: Node, rng: Rng) -> Node:
    """Makes one part agree with another: equal to it, or an index or the length of it."""
    parts = slots(root)
    target = rng.pick(parts)
    for _ in range(_CROSS_TRIES):
        source: Any = rng.pick(parts).value
        value: Value = UNFIT
        if type(target.value) is int and (
            type(source) is str or (type(source) is Node and isinstance(source.shape, ListOf))
        ):
            value = len(source.parts if type(source) is Node else source) - rng.pick((0, 0, 1))
        elif type(source) is not Node and type(source) is type(target.value):
            value = source
            if type(source) is str and source and rng.chance(_CHANCE.part_of_text):
                start = rng.below(len(source))
                value = rng.pick((source[start:], source[:start], target.value + source, source[start]))
        elif type(source) is Node and type(target.value) is Node and source.shape is target.value.shape:
            return replace(root, target.route, source) if len(slots(source)) < _MAX_COPIED_SLOTS else root
        if value is not UNFIT and value != target.value and (value := target.shape.adopt(value)) is not UNFIT:
            return replace(root, target.route, value)
        target = rng.pick(parts)
    return root


def splice(root: Node, other: Node, rng: Rng) -> Node:
    """Joins a string to its like in another input. A parser's later states need two valid pieces in a row."""
    theirs = {slot.route: slot.value for slot in slots(other) if type(slot.value) is str}
    shared = [slot for slot in slots(root) if type(slot.value) is str and slot.route in theirs]
    if not shared:
        return root
    slot = rng.pick(shared)
    head, tail = slot.value, theirs[slot.route]
    if rng.chance(_CHANCE.cut_splice):
        head, tail = head[: rng.below(len(head) + 1)], tail[rng.below(len(tail) + 1) :]
    joined = slot.shape.adopt(head + tail)
    return root if joined is UNFIT else replace(root, slot.route, joined)
