"""Writes assertions on as much of a value as was the same in every run."""

import ast
import math
import re
from collections.abc import Iterator

from pathwise.solver.writing.literals import attribute, quoted
from pathwise.solver.writing.snapshot import Snapshot

_MAX_LITERAL = 800
_MAX_PARTS, _MAX_ITEMS = 12, 6
_MAX_DEPTH = 8
_END_OF_LONG_TEXT = 60
_CALL = re.compile(r"(\.\w+)+\(")


def _agreed(runs: list[Snapshot], attribute: str) -> str | None:
    values = {getattr(each, attribute) for each in runs}
    return str(values.pop()) if len(values) == 1 and None not in values else None


def _part(expression: str, suffix: str) -> str:
    is_attribute = suffix.startswith(".") and not _CALL.match(suffix)
    return attribute(expression, suffix[1:]) if is_attribute else expression + suffix


def _are_close(runs: list[Snapshot]) -> bool:
    """Whether containers of floats differ only in their last digits."""
    first = runs[0].parts
    return all(
        each.parts.keys() == first.keys()
        and all(
            part.number is not None and math.isclose(part.number, first[suffix].number or 0)
            for suffix, part in each.parts.items()
        )
        for each in runs
    )


def _is_shuffled(runs: list[Snapshot]) -> bool:
    """Items that differ between runs may be the same ones in another order."""
    items = sorted(map(repr, runs[0].parts.values()))
    others = (each.parts for each in runs if each.parts != runs[0].parts)
    return len(items) > 1 and any(sorted(map(repr, parts.values())) == items for parts in others)


def _shared_parts(runs: list[Snapshot]) -> list[str]:
    return [suffix for suffix in runs[0].parts if all(suffix in each.parts for each in runs)]


def _public_first(suffixes: list[str]) -> list[str]:
    return [suffix for suffix in suffixes if not suffix.startswith("._")] or suffixes


def assertions(
    expression: str, runs: list[Snapshot], depth: int = 0, is_whole: bool = False
) -> Iterator[str]:
    """Unless they are to be whole, they keep to the first few parts, and to the public ones."""
    first = runs[0]
    if any(each.kind != first.kind for each in runs) or first.kind in ("opaque", "mock"):
        return
    subclass = _agreed(runs, "subclass") if depth == 0 else None
    if subclass:
        yield f"assert isinstance({expression}, {subclass})"
    if first.assertion:
        yield first.assertion(expression, runs)
        return
    literal = _agreed(runs, "literal") or (_agreed(runs, "sorted_literal") if first.kind == "dict" else None)
    is_flat = (
        all(each.kind == "float" and math.isfinite(each.number or 0) for each in first.parts.values())
        and first.kind != "set"
    )
    if not literal and is_flat and first.has_inexact and _are_close(runs):
        literal = first.literal
    if literal and len(literal) <= _MAX_LITERAL and (not first.has_inexact or is_flat):
        is_unique = (
            literal in ("None", "True", "False")
            or first.kind == "function"
            or literal.startswith((f"{first.type_name}.", f"{first.type_name}["))
        )
        expected = f"pytest.approx({literal})" if first.has_inexact else literal
        yield f"assert {expression} {'is' if is_unique else '=='} {expected}"
        return
    approximate = _agreed(runs, "approximate")
    if approximate and len(approximate) <= _MAX_LITERAL:
        yield f"assert {expression} == {approximate}"
        return
    in_order = _agreed(runs, "sorted_literal") if first.kind == "list" and not literal else None
    if in_order and len(in_order) <= _MAX_LITERAL and not first.has_inexact:
        yield f"assert sorted({expression}) == {in_order}"
        return
    if first.kind == "function":
        yield f"assert callable({expression})"
    elif size := _agreed(runs, "size"):
        yield f"assert len({expression}) == {size}"
    elif (name := _agreed(runs, "type_name")) and not (
        subclass or first.is_only_parts or (depth and first.parts)
    ):
        yield (
            f"assert type({expression}) is object"
            if name == "object"
            else f"assert isinstance({expression}, {name})"
        )
    if literal and first.type_name == "str" and literal[0] in "'\"" and literal[-1] == literal[0]:
        text = ast.literal_eval(literal)
        yield f"assert {expression}.startswith({quoted(text[:_END_OF_LONG_TEXT])})"
        yield f"assert {expression}.endswith({quoted(text[-_END_OF_LONG_TEXT:])})"

    if depth < _MAX_DEPTH and (first.kind != "list" or (_agreed(runs, "size") and not _is_shuffled(runs))):
        most = _MAX_ITEMS if first.kind == "list" else _MAX_PARTS
        for suffix in _shared_parts(runs) if is_whole else _public_first(_shared_parts(runs))[:most]:
            yield from assertions(
                _part(expression, suffix), [each.parts[suffix] for each in runs], depth + 1, is_whole
            )


def changes(
    expression: str, before: Snapshot, runs: list[Snapshot], depth: int = 0, is_thorough: bool = False
) -> Iterator[str]:
    """Assertions on what a call changed in a value that it was given. If thorough, all of it counts as changed."""
    first = runs[0]
    if repr(first) == repr(before):
        return
    if first.kind == "mock":
        if (arguments := _agreed(runs, "literal")) is not None and len(arguments) <= _MAX_LITERAL:
            yield f"{expression}.assert_called_once_with({arguments})"
        elif count := _agreed(runs, "size"):
            yield f"assert {expression}.call_count == {count}"
    elif first.kind == "object" and (is_thorough or before.kind == "object") and depth < _MAX_DEPTH:
        for suffix in _shared_parts(runs):
            earlier = before.parts.get(suffix, Snapshot("opaque"))
            later = [each.parts[suffix] for each in runs]
            if not (suffix.startswith("._") and f".{suffix.lstrip('._')}" in first.parts):
                yield from changes(_part(expression, suffix), earlier, later, depth + 1, is_thorough)
    else:
        yield from assertions(expression, runs, depth)
