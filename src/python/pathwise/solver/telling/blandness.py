"""How little an input can tell: zeros, ones, repeats, empty things, and lists that are already in order."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import cast

from pathwise.solver.focal import ARGUMENTS, FOLLOW_UPS, RECEIVER
from pathwise.solver.input_types.mappings import Entries
from pathwise.solver.input_types.numbers import NUMBERS, is_moderate
from pathwise.solver.input_types.sequences import ListOf, is_list
from pathwise.solver.shapes.base import UNFIT, Node, Route, Slot, Value, cost, replace, shapes_in, slots
from pathwise.solver.shapes.linked import Linkable
from pathwise.solver.shapes.rng import Rng

_ENOUGH = 3
"""So many items make a loop turn more than once, and give it a first, a middle and a last."""
_MAX_CHANGES, _MOST_ADDED = 16, 30
_NUMBERS = (5, 3, 8, 2, 7, 4, 9, 6, 12, 11, 15, 13)
_WORDS = ("cat", "be", "down", "at", "fish", "go")


def _holds_data(value: Value) -> bool:
    """A list or a dict of the user's, and not one of the steps that set an object up."""
    if type(value) is not Node:
        return False
    return is_list(value) or (isinstance(value.shape, Entries) and not value.shape.empty_chance)


def _penalties(root: Node) -> Iterator[tuple[Slot, float]]:
    seen: set[object] = set()
    for slot in slots(root):
        value = slot.value
        if slot.route[0] not in (RECEIVER, ARGUMENTS, FOLLOW_UPS):
            continue
        is_inner = len(slot.route) > 2
        if _holds_data(value):
            parts = value.parts
            is_ordered = (
                len(parts) >= _ENOUGH
                and all(type(each) in (int, float, str) for each in parts)
                and len(set(map(type, parts))) == 1
                and len({a < b for a, b in pairwise(parts)}) == 1
            )
            yield slot, 4 * max(0, _ENOUGH - value.shape.is_row - len(parts)) + is_ordered
        elif type(value) in NUMBERS and is_moderate(value):
            yield slot, 2 if value == 0 else 1 if abs(value) == 1 or value in seen else 0
            seen.add(value)
        elif type(value) in (str, bytes):
            yield slot, max(0, _ENOUGH - 2 * is_inner - len(set(value))) + (value in seen)
            seen.add(value)


def blandness(root: Node) -> float:
    """A double counts too, and so does a list or a tree of too few nodes."""
    shapes = Counter(shapes_in(root))
    short = sum(
        max(0, _ENOUGH - count)
        for each, count in shapes.items()
        if isinstance(each, Linkable) and each.is_linked
    )
    doubles = sum(count for each, count in shapes.items() if each.is_made_up)
    return sum(penalty for _, penalty in _penalties(root)) + 4 * (short + doubles)


def _fresh(root: Node) -> list[object]:
    used = [slot.value for slot in slots(root) if type(slot.value) in (*NUMBERS, str)]
    return [
        *[each for each in _NUMBERS if each not in used][:3],
        *[each for each in _WORDS if each not in used][:1],
    ]


def _replacements(root: Node, slot: Slot, rng: Rng) -> Iterator[Value]:
    value, fresh = slot.value, _fresh(root)
    if type(value) is Node:
        parts, shape = value.parts, cast(ListOf, value.shape)
        if len(parts) >= _ENOUGH:
            yield Node(value.shape, (parts[1], parts[0], *parts[2:]))
            return
        rng.begin()
        sample = shape.new_item(rng)
        like = parts[0] if parts else sample
        alike = [
            each for each in fresh if type(like) is not Node and (type(each) is str) == (type(like) is str)
        ]
        for new in (*map(shape.item.adopt, alike[:1]), sample, *parts[:1]):
            yield from () if new is UNFIT else (Node(shape, (*parts, new)), Node(shape, (new, *parts)))
    elif type(value) is str:
        yield from (
            slot.shape.adopt(each)
            for word in fresh[-1:]
            for each in (word, f"{value}{word}"[:_ENOUGH])
            if type(word) is str
        )
    elif type(value) is bytes:
        yield value + b"cat"
    else:
        yield from (
            slot.shape.adopt(type(value)(-each if value < 0 else each)) for each in fresh if type(each) is int
        )


def enriched(root: Node, accepts: Callable[[Node], bool], rng: Rng) -> Node:
    """Makes each bland part less so, as far as `accepts` allows."""
    passed: set[Route] = set()
    # A new item may hold short lists of its own, and so on without end.
    most = cost(root) + _MOST_ADDED
    for _ in range(_MAX_CHANGES):
        slot = next(
            (slot for slot, penalty in _penalties(root) if penalty and slot.route not in passed), None
        )
        if slot is None:
            break
        changed = (
            replace(root, slot.route, each) for each in _replacements(root, slot, rng) if each is not UNFIT
        )
        better = next((each for each in changed if cost(each) <= most and accepts(each)), None)
        if better is None or not (_holds_data(slot.value) and len(slot.value.parts) < _ENOUGH):
            passed.add(slot.route)
        root = better or root
    return root


def with_plain_words(root: Node, accepts: Callable[[Node], bool]) -> None:
    """Offers the input with a word in place of each string, since a random one is hard to read."""
    for slot in [each for each in slots(root) if type(each.value) is str and len(each.value) > 1][
        :_MAX_CHANGES
    ]:
        word = slot.shape.adopt(_fresh(root)[-1])
        if (
            slot.value not in _WORDS
            and type(word) is str
            and accepts(changed := replace(root, slot.route, word))
        ):
            root = changed
