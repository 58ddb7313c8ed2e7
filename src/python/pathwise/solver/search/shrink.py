"""Makes an input as small and plain as it can be while it still does its job."""

from collections.abc import Callable
from itertools import count, islice

from pathwise.solver.focal import ARGUMENTS, RECEIVER
from pathwise.solver.shapes.base import OMITTED, UNFIT, Node, replace, slots

USUAL_TRIES = 250

_MAX_PASSES = 3
_MAX_CANDIDATES_PER_SLOT = 40
_MAX_SPREAD = 6


def shrink(root: Node, still_works: Callable[[Node], bool], tries: int = USUAL_TRIES) -> Node:
    seen = {root}

    def works(candidate: Node) -> bool:
        if candidate in seen or len(seen) > tries:
            return False
        seen.add(candidate)
        return still_works(candidate)

    for _ in range(_MAX_PASSES):
        before, index = root, 0
        parts = slots(root)
        while index < len(parts) and len(seen) <= tries:
            slot = parts[index]
            # Scalars that are equal may have to change together.
            kind = type(slot.value) if type(slot.value) in (int, str) else None
            equal = [each for each in parts if type(each.value) is kind and each.value == slot.value]
            candidates = () if slot.value is OMITTED else slot.shape.simpler(slot.value)
            for simpler in islice(candidates, _MAX_CANDIDATES_PER_SLOT):
                candidate = together = replace(root, slot.route, simpler)
                for other in equal:
                    if other.shape.adopt(simpler) is not UNFIT:
                        together = replace(together, other.route, simpler)
                accepted = candidate if works(candidate) else together if works(together) else None
                if accepted:
                    root = accepted
                    parts = slots(root)
                    break
            else:
                index += 1
        if root == before:
            break
    return root


def spread(root: Node, still_works: Callable[[Node], bool]) -> Node:
    """`f(1, 2)` would notice swapped arguments, where `f(1, 1)` would not."""
    integers = [slot for slot in slots(root) if type(slot.value) is int]
    numbers = [slot for slot in integers if slot.route[:-1] == (ARGUMENTS,)]
    used = {slot.value for slot in integers if slot.route[0] == RECEIVER}
    given = {slot.value for slot in numbers}
    for slot in numbers[:_MAX_SPREAD]:
        value = slot.value
        if value in used and 0 <= value < 10:
            other = next(each for each in count(2) if each not in used and each not in given)
            candidate = replace(root, slot.route, other)
            if slot.shape.adopt(other) is not UNFIT and still_works(candidate):
                root, value = candidate, other
        used.add(value)
    return root
