"""The lines of one test, with the imports and fixtures that they need."""

import builtins
import enum
import inspect
import keyword
import re
import sys
import warnings
from collections.abc import Callable, Container
from contextlib import suppress
from functools import reduce
from itertools import count
from types import ModuleType
from typing import Any

from pathwise.packages.site import library
from pathwise.project import is_stand_in
from pathwise.scripts.importing import asks_on_import
from pathwise.scripts.template import import_without_asking
from pathwise.solver.hermetic.fixture_table import FIXTURES
from pathwise.solver.input_types.registry import scalar_literal
from pathwise.solver.modules import STAND_IN_HOME
from pathwise.solver.shapes.base import Node, Value
from pathwise.solver.writing.literals import attribute, is_name, member, quoted

_USED_BY_TESTS = "pytest capsys monkeypatch tmp_path result captured raised collect self request expected generator stop".split()
_ALIASES = {"datetime": "dt", "numpy": "np", "pandas": "pd"}
"""Another test in the file may import the class `datetime`."""
_TAKEN = frozenset(("np", "pd", *dir(builtins), *keyword.kwlist, *_USED_BY_TESTS, *FIXTURES))
_IMPORT_WITHOUT_ASKING = inspect.getsource(import_without_asking).rstrip()
_MAX_INLINE_LENGTH = 50
_MAX_STAND_IN_DEPTH = 6
_MEANINGFUL_TO_PYTEST = re.compile(r"test|Test|pytest|setup|teardown|setUp|tearDown")
_PUBLIC_HOMES = {"_io": "io", "_collections_abc": "collections.abc", "posix": "os"}


class Unnameable(Exception):
    """A class or function that no import reaches, such as one defined inside a function."""


def _public_home(home: str, name: str, real: object) -> ModuleType | None:
    """The outermost of a library's packages that offers it. Its inner modules come and go between versions."""
    parts = home.replace("pydantic_core", "pydantic").split(".")
    packages = (library(".".join(parts[:end])) for end in range(1, len(parts) + 1))
    with warnings.catch_warnings(action="ignore"):
        return next((each for each in packages if each and getattr(each, name, None) is real), None)


def _as_name(module: str) -> str:
    return re.sub(r"(?a)\W|^(?=\d)", "_", module.rpartition(".")[2])


class Script:
    def __init__(self, module: str, inline: Container[str] = (), room: float = _MAX_INLINE_LENGTH) -> None:
        self.module = module
        self.inline = inline
        """Values that `watch` need not name, since no assertion will mention them."""
        self.room = room
        """From this length on, they get a name all the same."""
        self.lines: list[str] = []
        self.imports: dict[str, None] = {}
        self.fixtures: dict[str, None] = {}
        self.watched: dict[str, str] = {}
        """For each value that a call might change: its key, and the name that it has here."""
        self.file_numbers = count(1)
        self.wanted: Container[str] = ()
        """The parameters whose arguments must each have a variable."""
        self.variables: dict[str, str] = {}
        """Those variables, by the parameter's name."""
        self.subject = ""
        """The object or the class that the call is made on."""
        self.names_objects: set[object] = set()
        """The shapes whose objects each need a variable, since some part refers to one."""
        self.objects: dict[object, list[Callable[[], str]]] = {}
        """By their shape, the objects written so far. Each gives its variable."""
        self._names: set[str] = set()
        self._helpers: dict[str, str] = {}

    def write(self, value: Value) -> str:
        if type(value) is Node:
            return value.shape.write(value.parts, self)
        text = scalar_literal(value, self.name_of)
        if text is None:
            raise Unnameable(type(value).__name__)
        return text

    def fixture(self, name: str) -> str:
        self.fixtures[name] = None
        return name

    def monkeypatch(self, method: str, *arguments: str) -> str:
        return f"{self.fixture('monkeypatch')}.{method}({', '.join(arguments)})"

    def new_name(self, hint: str) -> str:
        """A name that hides nothing which the test might import."""
        taken = (_TAKEN, vars(sys.modules[self.module]), sys.stdlib_module_names, [self.module])
        if not is_name(hint) or any(hint in names for names in taken):
            hint = f"the_{hint}" if is_name(f"the_{hint}") else "value"
        numbered = (f"{hint}{number if number > 1 else ''}" for number in count(1))
        name = next(each for each in numbered if each not in self._names)
        self._names.add(name)
        return name

    def define(self, hint: str, expression: str) -> str:
        name = self.new_name(hint)
        self.lines.append(f"{name} = {expression}")
        return name

    def named(self, hint: str, expression: str) -> str:
        return expression if expression in self._names else self.define(hint, expression)

    def helper(self, hint: str, template: str) -> str:
        """Puts a definition above the test, once, and gives its name."""
        if template not in self._helpers:
            self._helpers[template] = self.new_name(
                f"Plain{hint}" if hint in vars(sys.modules[self.module]) else hint
            )
            self.imports[template.format(name=self._helpers[template])] = None
        return self._helpers[template]

    def watch(self, hint: str, expression: str) -> str:
        """Notes a value that the call might change, and gives it a variable if assertions will need one."""
        key = f"{len(self.watched)} {hint}"
        is_named = expression in self._names
        fits_inline = key in self.inline and len(expression) < self.room
        is_function = expression.startswith("lambda")
        self.watched[key] = (
            expression if is_named or fits_inline or is_function else self.define(hint, expression)
        )
        return self.watched[key]

    def _import_module(self, name: str) -> str:
        if name in _ALIASES:
            self.imports[f"import {name} as {_ALIASES[name]}"] = None
            return _ALIASES[name]
        if name == "numpy.random":
            return f"{self._import_module('numpy')}.random"
        if asks_on_import(name):
            alias = f"{_as_name(name)}_script"
            self.imports[_IMPORT_WITHOUT_ASKING] = None
            self.imports[f"{alias} = import_without_asking({quoted(name)})"] = None
            return alias
        if all(map(is_name, name.split("."))):
            if name.partition(".")[0] not in vars(sys.modules[self.module]) or name != self.module:
                self.imports[f"import {name}"] = None
                return name
            # The module shares its name with something in it, as `triangle.triangle` does.
            if "." not in name:
                self.imports[f"import {name} as {name}_module"] = None
                return f"{name}_module"
        alias = f"{_as_name(name)}_module"
        self.imports["import importlib"] = None
        self.imports[f"{alias} = importlib.import_module({quoted(name)})"] = None
        return alias

    def attribute_of(self, owner: object, name: str) -> str:
        """Imports the name itself unless that would clash, or pytest would collect it."""
        if not isinstance(owner, ModuleType):
            is_member = isinstance(owner, enum.EnumType) and name in owner.__members__
            return (member if is_member else attribute)(self.name_of(owner), name)
        home, real = owner.__name__, getattr(owner, name, None)
        rival = vars(sys.modules[self.module]).get(name, real)
        is_test_case = isinstance(real, type) and any(base.__name__ == "TestCase" for base in real.__mro__)
        is_collected = is_test_case or _MEANINGFUL_TO_PYTEST.match(name)
        clashes = getattr(rival, "__module__", None) != getattr(real, "__module__", None) or (
            name in sys.stdlib_module_names and home != name
        )
        is_importable = all(map(is_name, [*home.split("."), name])) and not asks_on_import(home)
        if clashes or is_collected or name in _TAKEN or not is_importable:
            return attribute(self._import_module(home), name)
        self.imports[f"from {home} import {name}"] = None
        return name

    def _among_stand_ins(self, real: object) -> str | None:
        """A stand-in, or an exception class made by one, is named by the way to it from the module."""
        if not is_stand_in(real) and not (isinstance(real, type) and real.__module__ == STAND_IN_HOME):
            return None
        pending = list(vars(sys.modules[self.module]).items())
        for name, value in pending:
            if value is real:
                return f"{self._import_module(self.module)}.{name}"
            if is_stand_in(value) and name.count(".") < _MAX_STAND_IN_DEPTH:
                pending += [(f"{name}.{attribute}", each) for attribute, each in vars(value).items()]
        return None

    def name_of(self, real: Any) -> str:
        """A module, class or function, by a name that the test file will have."""
        if isinstance(real, ModuleType):
            return self._import_module(real.__name__)
        if stand_in := self._among_stand_ins(real):
            return stand_in
        home = getattr(real, "__module__", None) or ""
        first, *rest = getattr(real, "__qualname__", "<locals>").split(".")
        if home == "builtins" and hasattr(builtins, first):
            return first
        module = _public_home(home, first, real) or sys.modules.get(_PUBLIC_HOMES.get(home, home))
        with suppress(AttributeError):
            if reduce(getattr, [first, *rest], module) is real or not isinstance(real, type):
                return reduce(attribute, rest, self.attribute_of(module, first))
        # A class that a call made, as `Enum("a", ...)` does, need not go by its own name.
        for each in filter(None, (module, sys.modules.get(self.module))):
            if name := next((name for name, value in vars(each).items() if value is real), None):
                return self.attribute_of(each, name)
        raise Unnameable(first)
