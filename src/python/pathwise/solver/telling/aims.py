"""Changes to an input that keep it on its way to a mutant, and give that line more to work on."""

import ast
import re
import string
from collections.abc import Callable, Iterator
from itertools import chain

from pathwise.solver.input_types.mappings import Dictionary
from pathwise.solver.input_types.sequences import MAX_ITEMS, ListOf, is_list
from pathwise.solver.shapes.base import MAX_SLOTS, OMITTED, UNFIT, Node, Shape, Slot, Value, replace, slots
from pathwise.solver.shapes.rng import Rng
from pathwise.trees import Definition

_MAX_LENGTH = 400
_SAMPLES = 4
_PLAIN = (1, 2, 2, 3, 5, True, "cat")
_TRIMMED = {"strip": " ", "lstrip": " ", "rstrip": " ", "split": " ", "splitlines": "\n", "format": "{{"}
"""What a text must hold for a method to change it."""


def constants_by_line(definition: Definition) -> dict[int, list[str | int]]:
    found: dict[int, list[str | int]] = {}
    for node in ast.walk(definition):
        if isinstance(node, ast.Constant) and type(node.value) in (str, int) and node.value != "":
            found.setdefault(node.lineno, []).append(node.value)  # type: ignore[arg-type]
        elif isinstance(node, ast.Attribute) and node.attr in _TRIMMED:
            found.setdefault(node.lineno, []).append(_TRIMMED[node.attr])
    return found


def _put(root: Node, slot: Slot, real: object) -> Node:
    value = slot.shape.adopt(real)
    return root if value is UNFIT else replace(root, slot.route, value)


def _texts(root: Node) -> list[Slot]:
    return [each for each in slots(root)[:MAX_SLOTS] if type(each.value) is str]


def _redrawn(root: Node, rng: Rng) -> Node:
    """Other digits, or letters of the other case, leave a text in the form that its checks want."""
    if not (texts := [each for each in _texts(root) if each.value]):
        return root
    slot, share = rng.pick(texts), rng.pick((0.15, 0.4, 1.0))
    pattern = r"\d" if re.search(r"\d", slot.value) and rng.chance(0.8) else "[A-Za-z]"

    def other(found: re.Match[str]) -> str:
        if not rng.chance(share):
            return found[0]
        return rng.pick(string.digits) if found[0].isdigit() else found[0].swapcase()

    return _put(root, slot, re.sub(pattern, other, slot.value))


def _given(shape: Shape, rng: Rng) -> Value:
    """A guessed shape seldom samples the plain values that the code further on may insist on."""
    plain = [shape.adopt(rng.pick(_PLAIN))] if rng.chance(0.5) else []
    values = chain(plain, (shape.sample(rng) for _ in range(_SAMPLES)))
    return next((each for each in values if each is not OMITTED and each is not UNFIT and each), OMITTED)


def _filled(root: Node, rng: Rng) -> Node:
    """Gives some of what was left out, or was nothing."""
    empty = [each for each in slots(root)[:MAX_SLOTS] if each.value is OMITTED or not each.value]
    for slot in rng.at_most(rng.pick((1, 1, 2, 4)), empty):
        if (value := _given(slot.shape, rng)) is not OMITTED:
            root = replace(root, slot.route, value)
    return root


def _longer(root: Node, rng: Rng, length: int | None = None) -> Node:
    """One list or text of about that length, or else with one more item."""
    lists = [each for each in slots(root)[:MAX_SLOTS] if is_list(each.value)]
    if not (found := lists + _texts(root)):
        return root
    slot = rng.pick(found)
    if type(slot.value) is Node and isinstance(slot.value.shape, ListOf):
        size = len(slot.value.parts) + 1 if length is None else length + rng.pick((-1, 0, 1))
        return (
            replace(root, slot.route, slot.value.shape.resized(slot.value, size, rng))
            if 0 < size <= MAX_ITEMS
            else root
        )
    text: str = slot.value
    # A limit is often on one word of the text, and not on all of it.
    words = list(re.finditer(r"\w+", text))
    if length is None or not words or not 0 < length < _MAX_LENGTH:
        start = rng.below(len(text) + 1)
        return _put(root, slot, text + text[start:])
    word = rng.pick(words)
    whole = rng.pick((word[0], text, *(each for each in re.split(r"[@:/,;=\s]", text) if word[0] in each)))
    padding = word[0][-1] * (length + rng.pick((0, 1)) - len(whole))
    return _put(root, slot, text[: word.end()] + padding + text[word.end() :])


def _holding(root: Node, part: str, rng: Rng) -> Node:
    """With it as a key of a dict, or inside a text."""
    dicts = [
        each
        for each in slots(root)[:MAX_SLOTS]
        if type(each.value) is Node and isinstance(each.value.shape, Dictionary)
    ]
    knowing = [each for each in dicts if part in each.value.shape.keys]
    if not (found := knowing or dicts + _texts(root)):
        return root
    slot = rng.pick(found[: rng.pick((1, len(found)))] if knowing else found)
    if type(slot.value) is Node and isinstance(shape := slot.value.shape, Dictionary):
        if knowing:
            index = shape.keys.index(part)
            return replace(root, (*slot.route, index), _given(shape.fields[index], rng))
        return replace(root, slot.route, shape.with_key(slot.value, part, rng))
    text: str = slot.value
    at = rng.pick((0, len(text), len(text), rng.below(len(text) + 1), rng.below(len(text) + 1)))
    return _put(root, slot, text[:at] + rng.pick((part, part, f"{part}a", f"{part}a{part}b")) + text[at:])


_MOVES: tuple[Callable[[Node, Rng], Node], ...] = (_redrawn, _filled, _filled, _longer)


def aimed(root: Node, constants: list[str | int], count: int, rng: Rng) -> Iterator[Node]:
    """`constants` are those of the mutant's line."""
    for _ in range(count):
        rng.begin()
        if constants and rng.chance(0.5):
            constant = rng.pick(constants)
            changed = (
                _holding(root, constant, rng) if isinstance(constant, str) else _longer(root, rng, constant)
            )
        else:
            changed = rng.pick(_MOVES)(root, rng)
        if changed != root:
            yield changed
