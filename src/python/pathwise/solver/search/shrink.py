"""Makes an input as small and plain as it can be while it still does its job."""

from collections.abc import Callable
from itertools import islice

from pathwise.solver.shapes.base import UNFIT, Node, replace, slots

_MAX_TRIES = 250


def shrink(root: Node, still_works: Callable[[Node], bool]) -> Node:
    seen = {root}

    def works(candidate: Node) -> bool:
        if candidate in seen or len(seen) > _MAX_TRIES:
            return False
        seen.add(candidate)
        return still_works(candidate)

    for _ in range(3):
        before, index = root, 0
        parts = slots(root)
        while index < len(parts) and len(seen) <= _MAX_TRIES:
            slot = parts[index]
            # Scalars that are equal may have to change together.
            twins = [
                each
                for each in parts
                if type(slot.value) in (int, str)
                and type(each.value) is type(slot.value)
                and each.value == slot.value
            ]
            for simpler in islice(slot.shape.simpler(slot.value), 40):
                candidate = together = replace(root, slot.route, simpler)
                for twin in twins:
                    if twin.shape.adopt(simpler) is not UNFIT:
                        together = replace(together, twin.route, simpler)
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
