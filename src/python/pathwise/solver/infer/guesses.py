"""Which types an unannotated value may have, and how likely each is."""

import collections
import io
import re
from collections.abc import Callable
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

from pathwise.solver.infer.usage import RETURNED, View

NoneType = type(None)

_WITH_METHODS = (
    str,
    list,
    dict,
    set,
    Path,
    date,
    datetime,
    timedelta,
    collections.deque,
    io.StringIO,
    Decimal,
    bytes,
    int,
    float,
)
_VOTABLE = (int, str, list, dict, float, bool, set, bytes, NoneType, Decimal, date, datetime, timedelta)
_ANYTHING: dict[Any, float] = {int: 3, str: 2, list: 1, NoneType: 0.5, bool: 0.5, float: 0, dict: 0}
_BY_NAME: list[tuple[str, Any]] = [
    (r"(is|has|should|use|allow|can|with|enable)_\w+|flag|verbose|strict|debug|enabled", bool),
    (r"(\w+_)?(fn|func|function|callback|predicate|mapper|handler|reducer)", Callable),
    (
        r"(\w+_)?(n|k|count|size|index|idx|num|number|amount|age|year|limit|length|width|total|score|id|returncode|status_code)",
        int,
    ),
    (
        r"(\w+_)?(s|text|name|string|str|word|line|message|url|email|prefix|suffix|sep|label|key|title|path|folder|password|owner|author|currency|description|country|city|stdout|stderr|output)",
        str,
    ),
    (r"(\w+_)?(config|options|mapping|headers|params|settings|dict|map)", dict),
    (r"(\w+_)?(arr|array|list|lst|seq|grid|matrix)|\w*[^su]s", list),
]


def types_with(attributes: list[str]) -> list[type]:
    return [kind for kind in _WITH_METHODS if all(hasattr(kind, name) for name in attributes)]


def guess_types(view: View, name: str) -> dict[Any, float]:
    """Weights by type, the likeliest first. `object` stands for something with attributes."""
    attributes = [each for each in view.attributes() if not each.startswith("__")]
    scores: dict[Any, float] = {kind: min(view.votes[kind], 8) for kind in _VOTABLE if view.votes[kind]}
    if not scores.keys() - {NoneType} or max(scores.values()) < 2:
        peers = View(view.gather(lambda usage: usage.peers))
        scores |= {
            kind: scores.get(kind, 0) + min(peers.votes[kind], 2)
            for kind in _VOTABLE
            if peers.votes[kind] and kind is not NoneType
        }
    if view.votes["iterable"] and list in scores:
        elements = view.items()
        letters = [
            each
            for each in elements.gather(lambda usage: usage.constants)
            if isinstance(each, str) and len(each) == 1
        ]
        if letters or any(each.startswith("is") and hasattr(str, each) for each in elements.attributes()):
            scores[str] = scores.get(str, 0) + scores[list] + 1
    if view.gather(lambda usage: usage.patterns):
        scores[str] = scores.get(str, 0) + 5
    if view.votes["file"]:
        scores[io.StringIO] = 10
    if view.role(RETURNED).usages:
        scores[Callable] = 10
    named = next((kind for pattern, kind in _BY_NAME if re.fullmatch(pattern, name.lower().strip("_"))), None)
    if named:
        scores[named] = scores.get(named, 0) + 1.5

    if attributes and not view.votes["optional attributes"]:
        fitting = types_with(attributes)
        is_tested = bool(view.gather(lambda usage: usage.classes))
        scores = {
            kind: score for kind, score in scores.items() if is_tested or kind in fitting or kind is NoneType
        }
        for rank, kind in enumerate(fitting[:2]):
            scores[kind] = scores.get(kind, 0) + (6 if rank == 0 else 1)
        if not fitting:
            scores[object] = 10
    elif attributes:
        scores[object] = 4
        for kind in (kind for name in attributes for kind in types_with([name])[:1]):
            scores[kind] = scores.get(kind, 0) + 3
    elif not scores.keys() - {NoneType}:
        scores = {bool: 3, int: 1, str: 1, **scores} if view.votes["tested"] else _ANYTHING | scores

    best = max(score for kind, score in scores.items() if kind is not NoneType)
    weights = {
        kind: 4 * (score / best) ** 2
        for kind, score in sorted(scores.items(), key=lambda entry: (entry[0] is NoneType, -entry[1]))
    }
    if NoneType in weights or view.votes["tested"]:
        weights[NoneType] = 1 if NoneType in scores else 0.5 if attributes else 0
    if attributes:
        # A double comes last, and sooner if the code catches what its methods raise.
        catches = any(each.gather(lambda usage: usage.failures) for each in view.attributes().values())
        weights.setdefault(object, 1 if catches else 0)
    return weights
