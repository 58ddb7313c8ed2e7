"""Finds plain inputs of sorts that no test has yet, for faults that no mutant foresees, such as a missing case."""

import string
from collections.abc import Hashable, Iterator

from pathwise.solver.focal import ARGUMENTS
from pathwise.solver.input_types.mappings import Entries
from pathwise.solver.input_types.sequences import is_list
from pathwise.solver.search.comparisons import gap
from pathwise.solver.shapes.base import OMITTED, UNFIT, Node, Slot, Value, cost, guess_behind, replace, slots
from pathwise.solver.telling.mutants import Case
from pathwise.solver.telling.pool import Pool

_LARGE_SIZES = (5, 6, 6, 7, 8)
_LARGE_SAMPLES, _TEXT_SAMPLES = 30, 4
_LONG, _LARGE, _MANY_NODES = 6, 10, 4
_PROSE_DEPTH = 3
_MAX_COST, _MAX_RESULT = 40, 400
_TEXTS = (
    "The quick brown fox jumps over the lazy dog",
    "A DOZEN WIZARDS QUIT, just 12 of 307! Why? I am ok.",
)
_CHARACTERS = {
    "capital letters": string.ascii_uppercase,
    "small letters": string.ascii_lowercase,
    "digits": string.digits,
    "spaces": " ",
    "punctuation": string.punctuation,
}
_LETTER_WEIGHT, _SORT_WEIGHT, _RESULT_WEIGHT, _WAY_WEIGHT = 0.05, 1.0, 1.5, 0.4

Traits = dict[Hashable, float]


def _sorts_of(value: Value) -> Iterator[str]:
    if type(value) in (int, float):
        yield "zero" if value == 0 else "a negative number" if value < 0 else "a positive number"
        yield from (
            ["a larger number"] * (abs(value) >= _LARGE)
            + ["many digits"] * (abs(value) >= _LARGE**2)
            + ["a fraction"] * (value % 1 > 0)
        )
    elif type(value) is str:
        yield from (words for words, characters in _CHARACTERS.items() if set(characters) & set(value))
        yield from ["an empty string"] * (not value) + ["a longer text"] * (len(value) >= _LARGE)
    elif is_list(value):
        count = len(value.parts)
        yield from (
            ["no items"] * (count == 0) + ["a single item"] * (count == 1) + ["many items"] * (count >= _LONG)
        )
        yield from ["a repeated item"] * (len(set(value.parts)) < count)


def _is_node(value: Value) -> bool:
    return type(value) is Node and value.shape.is_node


def _neighbours(table: Node) -> dict[Value, set[Value]]:
    held = {entry.parts[0]: entry.parts[1] for entry in table.parts if type(entry.parts[1]) is Node}
    return {key: {slot.value for slot in slots(each)} & held.keys() - {key} for key, each in held.items()}


def _structures_in(arguments: Node) -> Iterator[str]:
    parts = [slot.value for slot in slots(arguments) if type(slot.value) is Node]
    if sum(map(_is_node, parts)) >= _MANY_NODES:
        yield "a longer way through linked objects"
    if any(sum(map(_is_node, each.parts)) > 1 for each in parts):
        yield "linked objects that branch"
    for graph in (_neighbours(each) for each in parts if isinstance(each.shape, Entries)):
        if any(graph[each] - near - {key} for key, near in graph.items() for each in near):
            yield "a graph with a longer way through it"


def _outline(frozen: Hashable) -> Hashable:
    """Roughly what kind of result it is."""
    if isinstance(frozen, tuple | str):
        return type(frozen), min(len(frozen) - isinstance(frozen, tuple), 3)
    return (frozen > 0) - (frozen < 0) if type(frozen) in (int, float) else frozen  # type: ignore[operator]


def traits_of(case: Case) -> Traits:
    """What sets it apart, each with its weight. A pair of a number and words is a sort of value in that argument."""
    arguments, traits = case.entry.value.parts[ARGUMENTS], Traits()
    for slot in slots(arguments):
        traits |= {(slot.route[0], words): _SORT_WEIGHT for words in _sorts_of(slot.value)}
        traits |= dict.fromkeys(slot.value if type(slot.value) is str else (), _LETTER_WEIGHT)
        if type(slot.value) is int:
            traits["parity", slot.route[0], slot.value % 2] = _WAY_WEIGHT
    # Each once with a result that is true, and once with one that is not.
    for words in _structures_in(arguments) if case.entry.outcome.steps >= _MANY_NODES else ():
        traits[-1 - bool(case.behaviour.result), words] = _RESULT_WEIGHT
    for code, left, right in case.entry.outcome.comparisons:
        traits["comparison", code, gap(left, right) == 0] = _WAY_WEIGHT
    traits["result", case.behaviour.error, _outline(case.behaviour.result)] = _RESULT_WEIGHT
    return traits


def new_sorts(traits: Traits, known: Traits) -> list[str]:
    new = (each for each in traits if each not in known and isinstance(each, tuple) and type(each[0]) is int)
    return list(dict.fromkeys(words for _, words in new))


def _with_broad_text(case: Case, pool: Pool) -> Iterator[Node]:
    rng, root = pool.explorer.rng, case.entry.value
    texts = [slot for slot in slots(root) if type(slot.value) is str and slot.route[0] == ARGUMENTS]
    # A key, or what is held further in, is more often a name than prose.
    texts = [slot for slot in texts if len(slot.route) <= _PROSE_DEPTH]
    for slot in rng.at_most(2, texts):
        known = rng.constants.strings
        mixed = (
            [rng.pick(("", " ")).join(rng.pick(known) for _ in range(_LONG)) for _ in range(2)]
            if known
            else []
        )
        for text in (*_TEXTS, *mixed, *(f"{each} {rng.pick(_TEXTS)[:15]}" for each in mixed)):
            if (adopted := slot.shape.adopt(text)) is not UNFIT:
                yield replace(root, slot.route, adopted)


def _with_more_digits(case: Case, pool: Pool) -> Iterator[Node]:
    rng, root = pool.explorer.rng, case.entry.value
    numbers = [slot for slot in slots(root) if type(slot.value) is int and slot.route[0] == ARGUMENTS]
    for digits in (2, 3, 4) if numbers else ():
        changed, sign = root, rng.pick((1, 1, -1))
        for slot in rng.at_most(3, numbers):
            if (
                number := slot.shape.adopt(sign * rng.between(10 ** (digits - 1), 10**digits - 1))
            ) is not UNFIT:
                changed = replace(changed, slot.route, number)
        yield changed


def _is_odd(value: Value) -> bool:
    """An object that is no node, or a list of values of several types."""
    if type(value) is not Node:
        return False
    is_mixed = (
        is_list(value) and len({int if type(each) is float else type(each) for each in value.parts}) > 1
    )
    return is_mixed or value.shape.is_made_up or (value.shape.is_object and not value.shape.is_node)


def _is_odd_flag(slot: Slot) -> bool:
    """Of a value that is only tested, any other type tells no more than a bool."""
    guess = guess_behind(slot.shape, slot.value)
    return bool(guess and guess.options[0].owns(True) and type(slot.value) is not bool)


def _is_short(frozen: Hashable) -> bool:
    if isinstance(frozen, tuple):
        return len(frozen) <= _MAX_COST / 2 and all(map(_is_short, frozen))
    return abs(frozen) < 10**18 if isinstance(frozen, int) else len(str(frozen)) <= _MAX_RESULT


def is_plain(case: Case) -> bool:
    """Whether it is short, and the arguments are all there is to it."""
    environment, _, arguments, *_ = case.entry.value.parts
    return (
        case.entry.outcome.ending == "returned"
        and all(part is OMITTED for part in environment.parts)
        and cost(case.entry.value) < _MAX_COST
        and _is_short(case.behaviour.result)
        and not any(_is_odd(slot.value) or _is_odd_flag(slot) for slot in slots(arguments))
    )


def add_larger_cases(pool: Pool) -> None:
    if not any(map(is_plain, pool.cases)):
        return
    pool.offer_all(pool.rich_samples(_LARGE_SAMPLES, _LARGE_SIZES), is_wanted=True)
    for case in pool.explorer.rng.at_most(_TEXT_SAMPLES, [each for each in pool.cases if is_plain(each)]):
        pool.offer_all(_with_broad_text(case, pool), is_wanted=True)
        pool.offer_all(_with_more_digits(case, pool), is_wanted=True)
