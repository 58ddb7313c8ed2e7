"""Makes chosen calls go wrong without raising. A test has checked such a call only if it then fails."""

import copy
import inspect
import io
import json
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import reduce, wraps
from typing import Any, Literal

Names = dict[str, Any]
Choice = bool | Literal["state"]
"""Whether to spoil a call. One that must change the state keeps a result of None, which shows nothing."""
Chooser = Callable[[Callable[..., Any], tuple[Any, ...], Names], Choice]

_DEEPEST_OBJECT = 3


def holds(
    condition: str,
    names: Names,
    function: Callable[..., Any],
    args: tuple[Any, ...],
    kwargs: Names,
    **more: Any,
) -> bool:
    """A condition that raises is false, as `len(items) > 1` is of None."""
    try:
        bound = inspect.signature(function).bind(*args, **kwargs)
        bound.apply_defaults()
        return bool(eval(f"(\n{condition}\n)", names | bound.arguments | more))
    except Exception:
        return False


def _is_record(value: Any) -> bool:
    return hasattr(value, "__dict__") and not callable(value) and copy.copy(value) is not value


def _other_than(value: Any, depth: int = 0) -> Any:
    """Of the same type where it can be, so that only a check notices."""
    kind = type(value)
    if kind is bool:
        return not value
    if kind in (int, float):
        return value + 1 + abs(value) // 2 if value - value == 0 else 0
    if kind in (str, bytes):
        return ("?" if kind is str else b"?") * (len(value) + 1)
    if kind in (list, tuple):
        return kind(_other_than(each, depth) for each in value) if value else kind([0])
    if kind is dict:
        return {key: _other_than(each, depth) for key, each in value.items()} or {"?": 0}
    if kind in (set, frozenset):
        return kind() if value else kind([0])
    if not _is_record(value):
        return "?"
    other = copy.copy(value)
    vars(other).update(
        {
            name: _other_than(each, depth + 1)
            for name, each in vars(value).items()
            if type(each) in (bool, int, float, str)
            or (depth < _DEEPEST_OBJECT and (type(each) in (list, tuple, dict, set) or _is_record(each)))
        }
    )
    return other


def _spoiled(real: Callable[..., Any], args: tuple[Any, ...], kwargs: Names, choice: Choice) -> Any:
    """It runs on copies, so that its arguments stay as they were, and prints nothing."""
    try:
        args, kwargs = copy.deepcopy((args, kwargs))
        with redirect_stdout(io.StringIO()):
            result = real(*args, **kwargs)
        return None if result is None and choice == "state" else _other_than(result)
    except Exception:
        return None


class _Wrapping:
    """Only calls from outside count, and not those that the functions make themselves."""

    def __init__(self, names: Names, chooses: Chooser) -> None:
        self._names, self._chooses, self._depth = names, chooses, 0

    def wrap(self, qualified: str) -> None:
        first, *rest = qualified.split(".")
        owner = reduce(getattr, rest[:-1], self._names[first])
        member = inspect.getattr_static(owner, rest[-1]) if rest else owner
        is_bound = isinstance(member, staticmethod | classmethod)
        wrapper = self._wrapper(member.__func__ if is_bound else member)
        if rest:
            setattr(owner, rest[-1], type(member)(wrapper) if is_bound else wrapper)
        else:
            self._names[first] = wrapper

    def _wrapper(self, real: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(real)
        def call(*args: Any, **kwargs: Any) -> Any:
            self._depth += 1
            try:
                choice = self._depth == 1 and self._chooses(real, args, kwargs)
                return _spoiled(real, args, kwargs, choice) if choice else real(*args, **kwargs)
            finally:
                self._depth -= 1

        return call


def _by_state(moves: list[tuple[int, str, int, bool]]) -> Chooser:
    table = {(state, method): (following, is_chosen) for state, method, following, is_chosen in moves}
    states: dict[int, tuple[object, int]] = {}

    def chooses(real: Callable[..., Any], args: tuple[Any, ...], _kwargs: Names) -> Choice:
        _, state = states.get(id(args[0]), (None, 0))
        following, is_chosen = table.get((state, real.__name__), (state, False))
        states[id(args[0])] = args[0], following
        return "state" if is_chosen and following != state else is_chosen

    return chooses


def spoil(names: Names, text: str) -> None:
    """The last line of the source calls this, with its globals and a plan that `spoiling.ts` wrote."""
    plan = json.loads(text)
    wrapping = _Wrapping(
        names,
        _by_state(plan["moves"]) if "moves" in plan else lambda *call: holds(plan["condition"], names, *call),
    )
    for each in plan["functions"]:
        wrapping.wrap(each)


def refuse_wildcards(names: Names, name: str) -> None:
    """A result that is equal to everything would pass any test."""
    real = names.get(name)
    if not inspect.isfunction(real) or inspect.iscoroutinefunction(real) or inspect.isgeneratorfunction(real):
        return

    @wraps(real)
    def call(*args: Any, **kwargs: Any) -> Any:
        result = real(*args, **kwargs)
        assert (result == object()) is not True, "the result is equal to everything"
        return result

    names[name] = call
