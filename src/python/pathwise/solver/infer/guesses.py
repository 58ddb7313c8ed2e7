"""Which types an unannotated value may have, and how likely each is."""

import re
from collections import defaultdict
from types import NoneType
from typing import Any

from pathwise.solver.infer.usage import View, Weight
from pathwise.solver.input_types.registry import INPUT_TYPES
from pathwise.solver.shapes.base import LAST_RESORT

_GUESSED = [each.cls for each in INPUT_TYPES if each.is_guessed]
_ANYTHING: dict[Any, float] = {int: 3, str: 2, list: 1, NoneType: 0.5, bool: 0.5, float: 0, dict: 0}
_ANY_ITEM: dict[Any, float] = {int: 3, str: 2, list: 0, NoneType: 0, bool: 0, float: 0, dict: 0}
_ONLY_TESTED: dict[Any, float] = {bool: 3, int: 1, str: 1}
_VOTES_BY_FIT = (6, 1)
"""For the first and the second type that has all the attributes that are read."""
_TOP_WEIGHT = 4
_PLURAL = re.compile(r"\w*[^su]s")


def _types_with(attributes: list[str]) -> list[type]:
    """A bool has an int's attributes, but code that reads them means an int."""
    return [kind for kind in _GUESSED if kind is not bool and all(hasattr(kind, name) for name in attributes)]


def _type_named(name: str) -> Any:
    named = (each.cls for each in INPUT_TYPES if each.names and re.fullmatch(each.names, name))
    return next(named, list if _PLURAL.fullmatch(name) else None)


def _has_letters(view: View) -> bool:
    items = view.items()
    is_classified = any(each.startswith("is") and hasattr(str, each) for each in items.attributes())
    return (
        is_classified
        or bool(items.votes["numeric"])
        or any(isinstance(each, str) and len(each) == 1 for each in items.constants)
    )


def _votes(view: View, name: str) -> dict[Any, float]:
    votes: dict[Any, float] = defaultdict(float)
    votes |= {kind: min(view.votes[kind], Weight.MAX) for kind in _GUESSED if view.votes[kind]}
    if not votes.keys() - {NoneType} or max(votes.values()) < Weight.GOOD:
        peers = View(view.gather(lambda usage: usage.peers))
        for kind in _GUESSED:
            if peers.votes[kind] and kind is not NoneType:
                votes[kind] += min(peers.votes[kind], Weight.GOOD)
    if not votes and view.gather(lambda usage: usage.lengths):
        votes[list] = Weight.GOOD
    if view.votes["iterable"] and list in votes and _has_letters(view):
        votes[str] += votes[list] + 1
    for each in INPUT_TYPES:
        if each.evidence and (evidence := each.evidence(view)):
            votes[each.cls] += evidence
    if named := _type_named(name.lower().strip("_")):
        votes[named] += Weight.FAIR
    return votes


def guess_types(view: View, name: str, is_item: bool = False) -> dict[Any, float]:
    """Weights by type, the likeliest first. `object` stands for something with attributes."""
    attributes = [each for each in view.attributes() if not each.startswith("__")]
    votes = _votes(view, name)
    of_libraries = {
        each.cls: count for each in INPUT_TYPES if each.recognises and (count := each.recognises(view))
    }
    if attributes and not view.votes["optional attributes"]:
        fitting = _types_with(attributes)
        if not view.gather(lambda usage: usage.classes):
            # Where no type has them all, they come of several callers' uses of a result, and the keys still count.
            keyed = [dict] if view.keys() and votes.get(dict, 0) >= Weight.VERY_STRONG and not fitting else []
            for kind in votes.keys() - {*fitting, *keyed, NoneType}:
                del votes[kind]
            votes |= dict.fromkeys(keyed, Weight.MAX)
        for kind, count in zip(fitting, _VOTES_BY_FIT, strict=False):
            votes[kind] += count
        if not fitting and not of_libraries:
            votes[object] = Weight.DECISIVE
    elif attributes:
        votes[object] = Weight.VERY_STRONG
        for kind in (kind for name in attributes for kind in _types_with([name])[:1]):
            votes[kind] += Weight.STRONG
    elif not votes.keys() - {NoneType} and not of_libraries:
        votes = (_ONLY_TESTED if view.votes["tested"] else _ANY_ITEM if is_item else _ANYTHING) | dict(votes)
    if is_item and view.votes["measured"] == view.votes["iterable"] > 0 and not view.items().usages:
        # A list of things that are only measured is more often of words than of lists.
        votes[str] = votes.get(str, 0) + votes.get(list, 0)

    votes |= of_libraries
    best = max(count for kind, count in votes.items() if kind is not NoneType)
    ranked = sorted(votes, key=lambda kind: (kind is NoneType, -votes[kind]))
    weights = {kind: _TOP_WEIGHT * (votes[kind] / best) ** 2 for kind in ranked}
    if NoneType in weights or view.votes["tested"]:
        weights[NoneType] = 1 if NoneType in votes else 0.5 if attributes else LAST_RESORT
    if attributes:
        # A double comes last, and sooner if the code catches what its methods raise.
        catches = any(each.gather(lambda usage: usage.failures) for each in view.attributes().values())
        weights.setdefault(object, 1 if catches else LAST_RESORT)
    return weights
