"""What a call says about its arguments and its receiver."""

import ast
import collections
import heapq
import inspect
import json
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import annotationlib

from pathwise.packages.site import library
from pathwise.solver.infer.array_use import read_numpy_call
from pathwise.solver.infer.context import resolve
from pathwise.solver.infer.external import HTTP_METHODS
from pathwise.solver.infer.sources import UNKNOWN, is_user_class, plain_function
from pathwise.solver.infer.usage import Derivation, Usage, Weight, paired

if TYPE_CHECKING:
    from pathwise.solver.infer.reader import Reader, Signature

_KEEPS_ITEMS = (sorted, reversed, list, tuple, set, frozenset, iter, collections.deque, collections.Counter)
_KEEPS_TEXT = frozenset(
    "strip lstrip rstrip lower upper casefold title replace expandtabs removeprefix removesuffix copy".split()
)
_COMMON_ATTRIBUTES = ["__class__", "__doc__", "real", "upper", "append"]
_MOMENTS = (datetime(2024, 1, 31, 12, 30), datetime(2024, 6, 1, 12, 30))
_URLS = (
    "https://example.com/a/b?x=1&y=2#top",
    "http://ann:pw@example.org:80/",
    "/a?x=",
    "//example.com:port",
)
_TEXTS_BY_PARSER = {
    **dict.fromkeys(("urlparse", "urlsplit"), _URLS),
    **dict.fromkeys(("parse_qs", "parse_qsl"), ("x=1&y=2", "x=1", "x=1&x=")),
    **dict.fromkeys(("b64decode", "urlsafe_b64decode"), ("YTpi", "YQ==")),
}
_READS_FIELDS = (("get_type_hints", "typing"), ("fields", "dataclasses"), ("is_dataclass", "dataclasses"))
_SPLITS = frozenset("split rsplit splitlines partition rpartition".split())
_TAKES_FRAGMENT = _SPLITS | frozenset(
    "startswith endswith find rfind index count replace strip lstrip rstrip removeprefix removesuffix".split()
)
_SEARCHES = frozenset("match fullmatch search findall finditer split sub subn".split())
_TAKES_COLLECTION = frozenset("issubset issuperset isdisjoint union intersection difference".split())
_TAKES_COLUMNS = frozenset(
    "groupby sort_values set_index drop dropna drop_duplicates duplicated nlargest nsmallest pivot pivot_table merge".split()
)
_NAMES_COLUMNS = ("by", "columns", "subset", "on", "index", "values")
_TAKES_PATH = frozenset(
    "exists isfile isdir islink getsize getmtime listdir scandir walk stat remove unlink rmdir makedirs mkdir "
    "rename rmtree copy copy2 copyfile move chmod access".split()
)


def classes_in(things: Iterable[Any]) -> Iterator[type]:
    for thing in things:
        if isinstance(thing, tuple):
            yield from classes_in(thing)
        elif isinstance(getattr(thing, "__origin__", thing), type):
            yield getattr(thing, "__origin__", thing)


def _pass_on(
    reader: Reader, node: ast.Call, arguments: list[Usage], callee: Signature, skipped: int
) -> Usage:
    for argument, parameter in zip(arguments, list(callee.parameters.values())[skipped:], strict=False):
        argument.flows.append(parameter)
    for keyword in node.keywords:
        if keyword.arg is None:
            # `f(**options)` hands each of f's parameters on by its name.
            options = reader.use(keyword.value).vote(dict, weight=Weight.VERY_STRONG)
            for name, parameter in list(callee.parameters.items())[skipped + len(arguments) :]:
                options.keys[name].flows.append(parameter)
        elif keyword.arg in callee.parameters:
            reader.use(keyword.value).flows.append(callee.parameters[keyword.arg])
    return callee.returned


def _call_of_user_code(reader: Reader, node: ast.Call, callee: Any, arguments: list[Usage]) -> Usage | None:
    analysis = reader.analysis
    if isinstance(node.func, ast.Name) and node.func.id in reader.nested:
        return _pass_on(reader, node, arguments, reader.nested[node.func.id], 0)
    if isinstance(callee, type) and is_user_class(callee):
        signature = analysis.read_function(inspect.getattr_static(callee, "__init__"), callee)
        for name, member in list(vars(callee).items()):
            if not name.startswith("__"):
                analysis.read_function(member, callee)
        return _pass_on(reader, node, arguments, signature, 1) if signature else Usage()
    receiver = ast.unparse(node.func.value) if isinstance(node.func, ast.Attribute) else ""
    on_self = receiver in (reader.self_name, "super()")
    signature = analysis.read_function(callee, reader.cls if on_self else None)
    if signature is None:
        return None
    first = next(iter(signature.parameters), None)
    takes_self = inspect.ismethod(callee) or (on_self and first in ("self", "cls"))
    return _pass_on(reader, node, arguments, signature, int(takes_self))


def _pattern_of(reader: Reader, node: ast.expr) -> re.Pattern[Any] | None:
    real = reader.real(node)
    try:
        return re.compile(real) if isinstance(real, str | re.Pattern) else None
    except re.error:
        return None


def _regex_call(reader: Reader, node: ast.Call, arguments: list[Usage]) -> Usage | None:
    if not isinstance(node.func, ast.Attribute) or node.func.attr not in _SEARCHES:
        return None
    owner = reader.real(node.func.value)
    if owner is not re and not isinstance(owner, re.Pattern):
        return None
    position = (owner is re) + node.func.attr.startswith("sub")
    if position < len(arguments):
        pattern = _pattern_of(reader, node.args[0] if owner is re else node.func.value)
        arguments[position].vote(str, weight=Weight.CERTAIN).patterns += [pattern] if pattern else []
    return Usage()


def _put_in(container: Usage, item: Usage) -> None:
    item.flows.append(container.derivations[Derivation.ITEM])
    item.containers.append((container, None))


def _library_call(reader: Reader, node: ast.Call, callee: Any, arguments: list[Usage]) -> Usage | None:
    first, result = arguments[0] if arguments else Usage(), Usage()
    home, name = getattr(callee, "__module__", None), getattr(callee, "__name__", "")
    if callee is isinstance and len(node.args) == 2:
        is_own_class = ast.unparse(node.args[1]) in ("self.__class__", "type(self)")
        first.classes += classes_in([reader.cls if is_own_class else reader.real(node.args[1])])
        reader.analysis.external.tested_classes.update(first.classes)
        arguments[1].vote(type)
    elif callee is issubclass:
        for argument in arguments:
            argument.vote(type)
        reader.analysis.bases |= dict.fromkeys(classes_in(map(reader.real, node.args[1:])))
    elif name in ("get_origin", "get_args") and home in ("typing", "typing_extensions"):
        first.derivations[Derivation.TYPE_ARGUMENTS].flows += [result] * (name == "get_args")
    elif (name, home) in _READS_FIELDS:
        first.vote(type).derivations[Derivation.TYPE_HINTS].flows.append(result)
    elif callee is cast and len(arguments) == 2:
        return arguments[1]
    elif (callee is hasattr or callee is getattr) and len(arguments) > 1:
        if isinstance(attribute := reader.real(node.args[1]), str):
            asked = first.vote("optional attributes").attributes[attribute].vote("asked for")
            return asked if callee is getattr else result
        arguments[1].vote(str, weight=Weight.VERY_STRONG).constants += _COMMON_ATTRIBUTES
    elif callee is len:
        first.vote(list, "iterable", "measured").vote(str, weight=Weight.WEAK)
        result.vote(int, weight=Weight.GOOD)
    elif callee is callable:
        first.classes.append(collections.abc.Callable)  # type: ignore[arg-type]
    elif any(callee is each for each in (int, float, Decimal)):
        first.vote(str, "numeric").vote(int, weight=Weight.FAINT)
    elif callee is str or callee is bin:
        first.vote(int, weight=Weight.FAIR if callee is str else Weight.STRONG)
    elif callee is ord:
        first.vote(str, weight=Weight.VERY_STRONG)
    elif callee is range or callee is chr or callee is divmod:
        for argument in arguments:
            argument.vote(int, weight=Weight.STRONG)
        result.derivations[Derivation.ITEM].vote(int, weight=Weight.STRONG)
    elif callee is abs or callee is round or home == "math":
        first.vote(int, weight=Weight.FAIR).vote(float)
    elif any(callee is each for each in (sum, min, max)) and len(arguments) == 1:
        return first.vote(list, "iterable", weight=Weight.STRONG).derivations[Derivation.ITEM].vote(int)
    elif callee is min or callee is max:
        return reader.joined([argument.vote(int) for argument in arguments])
    elif any(callee is each for each in (*_KEEPS_ITEMS, any, all)):
        first.vote(list, "iterable").derivations[Derivation.COPIED].flows.append(result)
        match [each.value for each in node.keywords if each.arg == "key"]:
            case [ast.Attribute(table, "__getitem__" | "get")]:
                reader.use(table).derivations[Derivation.KEY].flows.append(
                    result.derivations[Derivation.ITEM]
                )
    elif callee is enumerate or callee is zip:
        for index, argument in enumerate(arguments[:1] if callee is enumerate else arguments):
            argument.vote(list, "iterable").derivations[paired(index + (callee is enumerate))].flows.append(
                result
            )
    elif callee is heapq.heappush and len(arguments) == 2:
        _put_in(first.vote(list), arguments[1])
    elif callee is heapq.heappop:
        return first.vote(list, weight=Weight.STRONG).derivations[Derivation.ITEM]
    elif callee is json.loads:
        return first.vote(str, weight=Weight.CERTAIN).derivations[Derivation.DECODED]
    elif callee is json.load:
        return first.vote("file", weight=Weight.CERTAIN).derivations[Derivation.DECODED]
    elif callee is open:
        return first.vote("path", weight=Weight.CERTAIN).derivations[Derivation.OPENED]
    elif callee is Path:
        first.vote(str, weight=Weight.GOOD).derivations[Derivation.AS_PATH].flows.append(result)
    elif name in _TAKES_PATH and home in ("os", "posix", "genericpath", "posixpath", "shutil"):
        first.vote("path", weight=Weight.CERTAIN)
    elif name in _TEXTS_BY_PARSER and home in ("urllib.parse", "base64"):
        match node.args:
            case [ast.Call(ast.Name("str"), [text]), *_]:
                first = reader.use(text)
        first.vote(str, weight=Weight.CERTAIN).constants += _TEXTS_BY_PARSER[name]
    elif home in ("posixpath", "textwrap", "urllib.parse") or callee is inspect.cleandoc:
        return first.vote(str, weight=Weight.STRONG)
    elif name in ("strptime", "fromisoformat"):
        layout = reader.real(node.args[-1]) if name == "strptime" and node.args else "%Y-%m-%d"
        examples = [each.strftime(layout) for each in _MOMENTS] if isinstance(layout, str) else []
        first.vote(str, weight=Weight.CERTAIN).constants += examples
    elif callee is UNKNOWN:
        return None
    return result


def _method_call(reader: Reader, node: ast.Call, method: ast.Attribute, arguments: list[Usage]) -> Usage:
    receiver, name = reader.use(method.value), method.attr
    result = reader.call(receiver.attributes[name])
    first = reader.real(node.args[0]) if node.args else UNKNOWN
    known = reader.real(method.value)
    given = map(
        reader.real, [*node.args, *(each.value for each in node.keywords if each.arg in _NAMES_COLUMNS)]
    )
    if name in _TAKES_COLUMNS:
        receiver.labels += [
            each for one in given for each in (one if type(one) is tuple else [one]) if type(each) is str
        ]
    if name in HTTP_METHODS:
        reader.analysis.external.requests.append((ast.unparse(method.value), receiver.attributes[name]))
    if name == "join" and isinstance(known, str) and arguments:
        arguments[0].vote(list, weight=Weight.STRONG).derivations[Derivation.ITEM].vote(
            str, weight=Weight.STRONG
        )
    if name == "get" and isinstance(known, dict) and arguments:
        reader.offer(arguments[0], known)
    if name in _TAKES_FRAGMENT:
        fragments = first if isinstance(first, tuple) else (first,)
        receiver.fragments += [each for each in fragments if isinstance(each, str) and each]
        if name in ("startswith", "endswith") and arguments:
            arguments[0].vote(str, weight=Weight.STRONG)
    for argument in arguments if name in _TAKES_COLLECTION else ():
        argument.vote(list, "iterable")
    if name in _KEEPS_TEXT:
        receiver.flows.append(result)
    elif name in _SPLITS:
        receiver.fragments += {"splitlines": ["\n"], "split": [] if node.args else [" "]}.get(name, [])
        receiver.derivations[Derivation.PIECES].flows.append(result)
    elif name in ("get", "pop", "setdefault") and isinstance(first, str):
        receiver.keys[first].flows.append(result)
        if len(node.args) > 1 and (default := reader.real(node.args[1])) is not None:
            reader.relate(result, default)
    elif name in ("get", "pop", "popleft"):
        receiver.derivations[Derivation.ITEM].flows.append(result)
        receiver.derivations[Derivation.KEY].flows += arguments[:1]
    elif name in ("append", "appendleft", "add") and arguments:
        _put_in(receiver, arguments[0])
    elif name == "update" and arguments:
        for part in (Derivation.KEY, Derivation.ITEM):
            arguments[0].derivations[part].flows.append(receiver.derivations[part])
    elif name == "extend" and arguments:
        reader.extend(receiver, arguments[0].vote(list, "iterable"))
    return result


def _read_library_signature(callee: Any, arguments: list[Usage], is_given_self: bool) -> None:
    """A package's annotations say which of its own objects it takes, as `click.Context(command)` does."""
    home = str(getattr(callee, "__module__", "")).partition(".")[0]
    if not library(home):
        return
    code = inspect.getattr_static(callee, "__init__") if isinstance(callee, type) else callee
    if not (function := plain_function(code)):
        return
    annotations = annotationlib.get_annotations(function, format=annotationlib.Format.STRING)
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    is_bound = names[:1] in (("self",), ("cls",)) and not is_given_self
    for argument, name in zip(arguments, names[is_bound:], strict=False):
        declared = resolve(annotations.get(name, Any), function.__globals__)
        if isinstance(declared, type) and declared.__module__.startswith(home):
            argument.annotations.append((declared, function.__globals__))


def read_call(reader: Reader, node: ast.Call) -> Usage:
    arguments = [reader.use(argument) for argument in node.args]
    for keyword in node.keywords:
        reader.use(keyword.value)
    # A class's `None` stands in for what an object is given later.
    callee = UNKNOWN if (real := reader.real(node.func)) is None or type(real) is str else real
    is_given_self = any(isinstance(each, ast.Name) and each.id == reader.self_name for each in node.args[:1])
    _read_library_signature(callee, arguments, is_given_self and not isinstance(callee, type))
    result = (
        _call_of_user_code(reader, node, callee, arguments)
        or _regex_call(reader, node, arguments)
        or read_numpy_call(callee, arguments)
        or _library_call(reader, node, callee, arguments)
    )
    if result:
        return result
    if isinstance(node.func, ast.Attribute):
        return _method_call(reader, node, node.func, arguments)
    return reader.call(reader.use(node.func))
