"""Notices when the user's code has changed a module that outlives the request.

Putting the names back would not undo a reload, or what the module did meanwhile. So the host is
told, and starts a new runtime.
"""

import builtins
import importlib
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from operator import is_
from types import CodeType, ModuleType
from typing import Any, NamedTuple

_TOOL = 5
_IMMUTABLE = 1 << 8
"""The flag of a class whose attributes cannot be set."""
_RESTORED = (sys, builtins)
"""`slate.py` puts all their names back."""
_SET_IN_ORDINARY_USE = ("coverage.files.", "mimetypes.", "string.Template.pattern")


class _Namespace(NamedTuple):
    """Of a module, or of a class in it."""

    name: str
    owner: object
    now: Mapping[str, Any]
    then: dict[str, Any]


_namespaces: dict[int, _Namespace] = {}
_modules: dict[ModuleType, str] = {}
damage: list[str] = []
"""What is known to have gone wrong, besides the names that differ."""


def _note(name: str, owner: object) -> None:
    if id(owner) not in _namespaces:
        _namespaces[id(owner)] = _Namespace(name, owner, vars(owner), dict(vars(owner)))


def _note_module(module: ModuleType) -> None:
    _modules[module] = module.__name__
    if module in _RESTORED:
        return
    _note(module.__name__, module)
    for name, value in list(vars(module).items()):
        if issubclass(type(value), type) and not value.__flags__ & _IMMUTABLE:
            _note(f"{module.__name__}.{name}", value)


@cache
def watch(is_own: Callable[[str, ModuleType], bool]) -> None:
    """Notes the modules that there are, and each later one as soon as it has been imported."""

    def on_import(_code: CodeType, _offset: int, module: ModuleType) -> None:
        if type(module) is ModuleType and not is_own(str(vars(module).get("__name__")), module):
            _note_module(module)

    for module in list(sys.modules.values()):
        if type(module) is ModuleType:
            _note_module(module)
    # A monitor, since a wrapper would show in the traceback of every failed import.
    monitoring, load = sys.monitoring, vars(importlib)["_bootstrap"]._load_unlocked
    monitoring.use_tool_id(_TOOL, "pathwise.library")
    monitoring.register_callback(_TOOL, monitoring.events.PY_RETURN, on_import)
    monitoring.set_local_events(_TOOL, load.__code__, monitoring.events.PY_RETURN)


def has(name: str, module: object) -> bool:
    """Whether a real import put it there. A compiled module may add submodules that nobody imported."""
    return type(module) is ModuleType and (module in _modules or "." in name)


def restore_classes() -> None:
    """A lazy importer changes the class of a module, and any use of it would then run the user's code."""
    for module, name in _modules.items():
        if type(module) is not ModuleType:
            object.__setattr__(module, "__class__", ModuleType)
            damage.append(f"{name}.__class__")


def _matters(name: str, old: object) -> bool:
    """A module keeps its caches and counters under private names, or starts them as None."""
    return callable(old) or (old is not None and not name.startswith("_"))


def _changed_names(space: _Namespace) -> Iterator[str]:
    _, owner, now, then = space
    if len(now) == len(then) and all(map(is_, now.values(), then.values())):
        return
    for name, old in then.items():
        if (name not in now or now[name] is not old) and _matters(name, old):
            yield name
    # A new name matters only where it hides another.
    hidden = owner.__mro__[1:] if isinstance(owner, type) else (builtins,)
    for name in now.keys() - then.keys():
        is_submodule = type(now[name]) is ModuleType
        if not is_submodule and any(_matters(name, vars(each).get(name)) for each in hidden):
            yield name


def changes() -> list[str]:
    """The dotted names that no longer mean what they did."""
    found = (f"{space.name}.{name}" for space in list(_namespaces.values()) for name in _changed_names(space))
    return damage or [name for name in found if not name.startswith(_SET_IN_ORDINARY_USE)]
