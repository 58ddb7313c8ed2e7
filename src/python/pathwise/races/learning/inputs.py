"""Chooses a few small arguments for a call. The solver says what type each parameter has."""

import inspect
import keyword
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from inspect import Parameter
from itertools import islice, product
from types import ModuleType
from typing import Any

import annotationlib

from pathwise.races.learning.interface import API, Arguments, Plain
from pathwise.solver.infer.factory import ShapeFactory
from pathwise.solver.infer.reader import UsageAnalysis
from pathwise.solver.infer.signatures import arguments_shape, views_of
from pathwise.solver.infer.sources import is_user_class, plain_function
from pathwise.solver.shapes.base import Node, Shape, TooDeep, Value, cost
from pathwise.solver.shapes.doubles import Namespace, Stub
from pathwise.solver.shapes.instances import Instance
from pathwise.solver.shapes.rng import Rng
from pathwise.solver.writing.script import Script, Unnameable

TIMEOUT_SECONDS = 5

_SAMPLES = 16
_MAX_ALTERNATIVES = 12
_SIZE = re.compile(
    r"size|capacity|limit|^max|count$|tokens|permits|slots|^value$|workers|parties|concurrency|^n$"
)
_TIMEOUT = re.compile(r"time_?out")
_CALLABLE = re.compile(r"^(fn|func|function|target|job|work)$|factory|callback|loader|^on_|^create")
_OF_THE_NET = frozenset(
    "task lease result row state which subject manager each of fresh succ pred without distinct abs all any bool "
    "enumerate int len list max min range reversed sorted str sum tuple".split()
)
_MAKER = "def make_object(*_args, **_kwargs):\n    return object()"
_ASYNC_MAKER = "async def make_later(*_args, **_kwargs):\n    await asyncio.sleep(0)\n    return object()"


@dataclass
class _Filler:
    """Either two plain values, between which the net chooses, or one expression."""

    values: tuple[Plain, ...] = ()
    source: str = ""
    prelude: list[str] = field(default_factory=list)


_NUMBERS, _INDICES, _LETTERS = _Filler((1, 2)), _Filler((0, 1)), _Filler(("a", "b"))
_FUNCTION = _Filler(source="make_object", prelude=[_MAKER])
_COROUTINE_FUNCTION = _Filler(source="make_later", prelude=["import asyncio", _ASYNC_MAKER])
_TWIN = _Filler(source=f"{API}[1 - which]")


def signature_of(member: Any, is_bound: bool) -> list[Parameter]:
    try:
        found = inspect.signature(member, annotation_format=annotationlib.Format.STRING)
    except (ValueError, TypeError):
        return []
    return list(found.parameters.values())[is_bound:]


def required_among(parameters: list[Parameter]) -> list[Parameter]:
    variadic = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
    return [each for each in parameters if each.default is each.empty and each.kind not in variadic]


def timeout_among(parameters: list[Parameter]) -> str | None:
    return next((each.name for each in parameters if _TIMEOUT.search(each.name)), None)


def net_name(name: str) -> str:
    """One that means nothing else to the net or the adapter."""
    plain = name.strip("_") or "value"
    return f"the_{plain}" if plain in _OF_THE_NET or keyword.iskeyword(plain) or plain[0].isdigit() else plain


def _cases(values: list[tuple[Plain, ...]]) -> list[tuple[Plain, ...]]:
    """All alike, and the first two crossed, as a transfer between two accounts needs."""
    picks = [(0,) * len(values), (1,) * len(values), (0, 1), (1, 0)]
    padded = ((*each, *(0,) * len(values)) for each in picks)
    return list(
        dict.fromkeys(
            tuple(own[at % len(own)] for own, at in zip(values, each, strict=False)) for each in padded
        )
    )


def _filled(parameters: list[Parameter], fillers: tuple[_Filler, ...]) -> Arguments:
    parts, names, values = [], [], []
    for parameter, filler in zip(parameters, fillers, strict=True):
        text = filler.source or (
            net_name(parameter.name) if len(filler.values) > 1 else repr(filler.values[0])
        )
        if len(filler.values) > 1:
            names.append(text)
            values.append(filler.values)
        is_named = parameter.kind is parameter.KEYWORD_ONLY or (
            parameter.default is not parameter.empty and parameter.kind is not parameter.POSITIONAL_ONLY
        )
        parts.append(f"{parameter.name}={text}" if is_named else text)
    prelude = [line for each in fillers for line in each.prelude]
    return Arguments(", ".join(parts), names, _cases(values), prelude, _TWIN in fillers)


def _keys_in(made: object) -> list[_Filler]:
    """The first two of a dictionary that the object starts with, such as the names of accounts."""
    pairs = [
        tuple(islice(each, 2)) for each in getattr(made, "__dict__", {}).values() if isinstance(each, dict)
    ]
    return [_Filler(each) for each in pairs if len(each) == 2 and {*map(type, each)} in ({str}, {int})][:1]


class Inputs:
    def __init__(self, module: ModuleType, cls: type | None, uses_threads: bool, made: object = None) -> None:
        self._module, self._cls, self._uses_threads = module, cls, uses_threads
        self._keys = _keys_in(made)
        self._analysis = UsageAnalysis()
        classes = [each for each in vars(module).values() if isinstance(each, type) and is_user_class(each)]
        self._factory = ShapeFactory(self._analysis, classes)
        # What one method stores, another may show the type of.
        for base in cls.__mro__ if cls else ():
            for member in list(vars(base).values()) if is_user_class(base) else ():
                self._analysis.read_function(member, cls)

    def _shapes(self, member: Any, parameters: list[Parameter]) -> list[Shape]:
        function = plain_function(member)
        views = views_of(self._analysis.read_function(member, self._cls)) if function else {}
        names = function.__globals__ if function else vars(self._module)
        return arguments_shape(self._factory, parameters, views, names).fields

    def _natural(self, shape: Shape) -> tuple[_Filler, bool] | None:
        """The type that the solver draws most often, and whether it is too particular for a number to stand in."""
        rng, samples = Rng(0, self._analysis.constants), []
        for _ in range(_SAMPLES):
            rng.begin()
            with suppress(TooDeep):
                samples += [each] if (each := shape.sample(rng)) is not None else []
        kinds = [each.shape if type(each) is Node else type(each) for each in samples]
        if not kinds:
            return None
        kind = Counter(kinds).most_common(1)[0][0]
        plain: dict[object, _Filler] = {
            int: _NUMBERS,
            float: _NUMBERS,
            str: _LETTERS,
            bool: _Filler((False, True)),
        }
        if kind in plain:
            return plain[kind], kind is bool
        if isinstance(kind, Stub):
            return _COROUTINE_FUNCTION if kind.is_awaited else _FUNCTION, True
        if isinstance(kind, Instance) and kind.cls is self._cls:
            return _TWIN, True
        alike = [each for each, own in zip(samples, kinds, strict=True) if own is kind]
        written = self._written(
            min(alike, key=lambda each: (type(each) is Node and not each.parts, cost(each)))
        )
        return (written, isinstance(kind, Instance | Namespace)) if written else None

    def _written(self, value: Value) -> _Filler | None:
        script = Script(self._module.__name__)
        try:
            source = script.write(value)
        except Unnameable:
            return None
        return (
            None if script.lines or script.fixtures else _Filler(source=source, prelude=list(script.imports))
        )

    def _fillers(self, parameter: Parameter, shape: Shape) -> Iterator[_Filler]:
        """The likeliest first. Where nothing is known, every call gets the same numbers, so that their keys meet."""
        if _TIMEOUT.search(parameter.name):
            yield _Filler((TIMEOUT_SECONDS,))
        natural, is_particular = self._natural(shape) or (None, False)
        if natural and (is_particular or parameter.annotation is not parameter.empty):
            yield from (each for each in self._keys if natural is _LETTERS and type(each.values[0]) is str)
            yield natural
        functions = [_FUNCTION] if self._uses_threads else [_COROUTINE_FUNCTION, _FUNCTION]
        yield from functions if _CALLABLE.search(parameter.name) else ()
        yield _NUMBERS
        yield from self._keys
        if natural:
            yield from (
                _Filler(source=each) for each in ("{1: 2}", "[1, 2]") if each[0] == natural.source[:1]
            )
            yield natural
        yield from (_LETTERS, _INDICES)
        words = [each for each in self._analysis.constants.strings if each.isidentifier()]
        yield from [_Filler(tuple(words[:2]))] * (len(words) > 1)
        yield from functions

    def _choices(self, member: Any, parameters: list[Parameter]) -> list[list[_Filler]]:
        found = [
            list(self._fillers(*each))
            for each in zip(parameters, self._shapes(member, parameters), strict=True)
        ]
        return [[each for at, each in enumerate(own) if each not in own[:at]] for own in found]

    @staticmethod
    def _combined(choices: list[list[_Filler]]) -> Iterator[tuple[_Filler, ...]]:
        """Those that keep nearest to the first choices come first, but all may change alike."""
        places = islice(product(*(range(len(each)) for each in choices)), 5000)
        for picked in sorted(places, key=lambda each: sum(set(each)))[: _MAX_ALTERNATIVES * 2]:
            yield tuple(own[at] for own, at in zip(choices, picked, strict=True))

    def for_call(self, member: Any, parameters: list[Parameter]) -> list[Arguments]:
        required = required_among(parameters)
        return [_filled(required, each) for each in self._combined(self._choices(member, required))]

    def for_constructor(self, cls: type) -> list[Arguments]:
        """A size is 1 or 2, so that a few calls fill the object. Every other parameter gets one value."""
        parameters = signature_of(cls, is_bound=False)
        required = required_among(parameters)
        sizes = [
            each
            for each in parameters
            if _SIZE.search(each.name) and not _TIMEOUT.search(each.name)
            if each in required
            or (each.default is None and each.name != "value")
            or type(each.default) is int
        ]
        sizes.sort(key=lambda each: ("min" in each.name, each not in required))
        member = inspect.getattr_static(cls, "__init__")
        found = []
        for fillers in self._combined(self._choices(member, required)):
            single = {
                each.name: _Filler(filler.values[-1:]) if filler.values else filler
                for each, filler in zip(required, fillers, strict=True)
            }
            small = {each.name: _Filler((1,)) for each in sizes[1:]}
            for more in ({}, small) if sizes else ():
                found.append(single | more | {sizes[0].name: _NUMBERS})
            found.append(single)
        ordered = ([each for each in parameters if each.name in given] for given in found)
        filled = (
            _filled(own, tuple(given[each.name] for each in own))
            for own, given in zip(ordered, found, strict=True)
        )
        return [each for each in filled if not each.has_twin]
