"""What a test sets up around a call: files, environment variables, the clock and module state."""

import io
import itertools
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, tzinfo
from functools import partial
from pathlib import Path
from typing import Any, Literal
from unittest.mock import Mock

from pathwise.packages.site import library
from pathwise.solver import audit
from pathwise.solver.hermetic.mirror import make_folder
from pathwise.solver.infer.context import Context
from pathwise.solver.infer.external import ExternalReads, Place, client_of
from pathwise.solver.infer.factory import ShapeFactory
from pathwise.solver.infer.sources import PLAIN_TYPES
from pathwise.solver.infer.usage import Derivation, View
from pathwise.solver.input_types.dates import Moment
from pathwise.solver.input_types.files import FileSystemEntry, file_content, suffixes_in, write_text_line
from pathwise.solver.input_types.numbers import Int
from pathwise.solver.input_types.text import plain_string, text_shape
from pathwise.solver.shapes.base import (
    OMITTED,
    UNFIT,
    Exactly,
    Node,
    OneOf,
    Record,
    Shape,
    Value,
    any_of,
    build,
    optional,
)
from pathwise.solver.shapes.doubles import Stub
from pathwise.solver.shapes.objects import Constructed
from pathwise.solver.shapes.rng import Rng
from pathwise.solver.side_effects import SideEffectGuard, set_variable
from pathwise.solver.writing.literals import in_scratch
from pathwise.solver.writing.script import Script

Purpose = Literal["tests", "bugs", "comparison"]
"""What the inputs are for."""

_PLATFORMS = ("linux", "win32", "darwin")
_MAX_INITIAL_LENGTH = 200
_TEXT_FROM_OUTSIDE = ("input", "getpass", "getlogin", "getuser", "gethostname", "system", "machine")
_INITIAL_CHANCE = 0.6
_SEEDS = 100_000
_LIKE_ITS_BASE = """class {name}(type):
    def __instancecheck__(cls, value):
        return isinstance(value, cls.__bases__)"""


class FoundFiles(Record):
    """The files that the code finds at the first two paths that it looks at without being given them."""

    def __init__(self, entry: FileSystemEntry) -> None:
        super().__init__([optional(entry, 2), optional(entry, 4)])

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        pending = iter(parts)

        def supply(given: str, access: audit.Access) -> bool:
            part: Value = next(pending, OMITTED) if access != "create" else OMITTED
            name = os.path.relpath(given, guard.folder)
            if part is OMITTED or part.parts[0] == "missing" or not re.fullmatch(r"[\w.+/-]+", name):
                return False
            make_folder(guard, os.path.dirname(name) or ".")
            with suppress(OSError):
                part.shape.make(part.parts, Path(guard.folder, name), guard)
                guard.supplied.append(partial(part.shape.write_making, part.parts, f"({in_scratch(name)})"))
            return True

        guard.suppliers.append(supply)

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        """`write_isolation` writes its lines, from the files that the run was given."""
        return ""


class NamedFile(Record):
    """A file whose relative name is fixed in the code."""

    def __init__(self, name: str, content: Shape) -> None:
        super().__init__([content])
        self.name = name

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        guard.touched[os.path.abspath(self.name)] = None
        with audit.observing(None):
            Path(self.name).write_text(build(parts[0], guard), encoding="utf-8")

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        return write_text_line(
            f"({script.fixture('tmp_path')} / {script.write(self.name)})", script.write(parts[0])
        )


class EnvironmentVariable(Record):
    """An environment variable, set or unset."""

    def __init__(self, name: str, content: Shape) -> None:
        super().__init__([OneOf([(Exactly(OMITTED), 1), (content, 3)])])
        self.name = name

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        text = None if parts[0] is OMITTED else build(parts[0], guard)
        with audit.observing(None):
            guard.restore_variable(self.name)
            set_variable(self.name, text)

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        if parts[0] is OMITTED:
            return script.monkeypatch("delenv", script.write(self.name), "raising=False")
        return script.monkeypatch("setenv", script.write(self.name), script.write(parts[0]))


class Patch(Record):
    """Replaces an attribute of a module or a class for one test."""

    def __init__(
        self, owner: object, name: str, replacement: Shape, is_call: bool, is_state: bool = False
    ) -> None:
        super().__init__([replacement])
        self.owner = owner
        self.name = name
        self.is_call = is_call
        """A call that turns out not to be made needs no patch in the test."""
        self.is_state = is_state
        """The code may change it, which is then worth an assertion."""

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        replacement = build(parts[0], guard)

        def noted(*args: Any, **kwargs: Any) -> Any:
            guard.used.add(self)
            return replacement(*args, **kwargs)

        guard.patch(guard.counterpart(self.owner), self.name, noted if self.is_call else replacement)
        if self.is_state:
            guard.variables_in_view.append(partial(getattr, self.owner, self.name))

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        replacement = script.write(parts[0])
        # What a library passes to its own method differs between its versions.
        if self.is_call and not (isinstance(self.owner, type) and library(self.owner.__module__)):
            replacement = script.watch(self.name.lower().strip("_"), replacement)
        elif self.is_state:
            script.watched[self.name] = f"{script.name_of(self.owner)}.{self.name}"
        return script.monkeypatch("setattr", script.name_of(self.owner), script.write(self.name), replacement)


def is_patch_of(shape: Shape, owners: tuple[object, ...]) -> bool:
    """Whether it replaces an attribute of one of them, always or at times."""
    if isinstance(shape, OneOf):
        return any(is_patch_of(each, owners) for each in shape.options)
    return isinstance(shape, Patch) and shape.owner in owners


class ModuleVariable(Shape):
    """A module's variable: mostly as it is after import, but it may have come to be anything."""

    def __init__(self, start: Value, shape: Shape) -> None:
        self.start = start
        self.shape = shape
        self.owns, self.mutate, self.adopt = shape.owns, shape.mutate, shape.adopt  # type: ignore[method-assign]

    def sample(self, rng: Rng) -> Value:
        return self.start if rng.chance(_INITIAL_CHANCE) else self.shape.sample(rng)

    def simpler(self, value: Value) -> Iterator[Value]:
        if value != self.start:
            yield self.start
            yield from self.shape.simpler(value)


class FakeClock(Record):
    """A clock that starts at one part, and moves on by the other at each reading."""

    is_made_up = True

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        return itertools.count(*parts).__next__

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        start, step = map(script.write, parts)
        if not parts[1]:
            return f"lambda: {start}"
        return f"{script.name_of(Mock)}(side_effect={script.name_of(itertools)}.count({start}, {step}))"


class _LikeItsBase(type):
    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, cls.__bases__)


def _naive(moment: Value) -> Any:
    return moment.replace(tzinfo=None) if isinstance(moment, datetime) else moment


class FrozenDate(Record):
    """`date` or `datetime`, with its present moment fixed in UTC. If `is_tested`, a real one must pass `isinstance` for it."""

    def __init__(self, cls: type, moment: Shape, readers: list[str], is_tested: bool) -> None:
        super().__init__([moment])
        self.cls = cls
        self.readers = readers
        self.is_tested = is_tested

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        moment = _naive(parts[0])

        def read(_: type, tz: tzinfo | None = None) -> date:
            guard.used.add(self)
            return tz.fromutc(moment.replace(tzinfo=tz)) if tz else moment

        members: dict[str, object] = dict.fromkeys(self.readers, classmethod(read))
        return (_LikeItsBase if self.is_tested else type)("Frozen", (self.cls,), members)

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        name = f"Frozen{self.cls.__name__.title()}"
        kind = f", metaclass={script.helper('LikeItsBase', _LIKE_ITS_BASE)}" if self.is_tested else ""
        script.lines.append(f"class {name}({script.name_of(self.cls)}{kind}):")
        moment = script.write(_naive(parts[0]))
        for reader in self.readers:
            lines = [f"def {reader}(cls):", f"    return {moment}"]
            if reader == "now":
                lines = [
                    "def now(cls, tz=None):",
                    f"    moment = {moment}",
                    "    return tz.fromutc(moment.replace(tzinfo=tz)) if tz else moment",
                ]
            script.lines += ["    @classmethod", *(f"    {line}" for line in lines), ""]
        return name


class Seed(Record):
    def __init__(self, module: Any) -> None:
        super().__init__([Int()])
        self.module = module

    def sample(self, rng: Rng) -> Value:
        return Node(self, (rng.below(_SEEDS),))

    def mutate(self, value: Value, rng: Rng) -> Value:
        return self.sample(rng)

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        self.module.seed(parts[0])

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        return f"{script.name_of(self.module)}.seed({parts[0]})"


def _state_shape(factory: ShapeFactory, owner: Any, name: str, view: View) -> Shape | None:
    context = Context({}, name, 1)
    if owner is sys:
        if name == "stdin" and "buffer" in view.attributes():
            return Constructed(
                io.TextIOWrapper, factory.shape(io.BytesIO, view.attributes()["buffer"], context)
            )
        if name == "stdin":
            return Constructed(io.StringIO, file_content(factory, view, context))
        return factory.shape(list[str], view, context) if name == "argv" else any_of(*_PLATFORMS)
    initial = getattr(owner, name)
    if initial is not None and type(initial) not in PLAIN_TYPES:
        return None
    shape = factory.shape(Any if initial is None else type(initial), view, context)
    start = shape.adopt(initial)
    fits = start is not UNFIT and len(repr(initial)) <= _MAX_INITIAL_LENGTH
    return ModuleVariable(start, shape) if fits else None


def _session_patches(factory: ShapeFactory, context: Context) -> Iterator[Shape]:
    """Every request of a session goes through one method, however the code came by that session."""
    calls = View(
        usage
        for subject, usage in factory.analysis.external.requests
        if re.search(r"(?i)sess|client|http|^s$", subject)
        or View([usage]).derivation(Derivation.RETURNED).attributes().keys()
        & {"status_code", "raise_for_status", "json"}
    )
    for module, name in (("requests", "Session"), ("httpx", "Client"), ("httpx", "AsyncClient")):
        if calls.usages and (home := library(module)):
            stub = factory.stub(calls, context, home.Response)
            stub.is_awaited = name == "AsyncClient"
            yield Patch(getattr(home, name), "request", stub, is_call=True)


def environment_shapes(factory: ShapeFactory, own_state: set[Place], purpose: Purpose) -> list[Shape]:
    """Each is either left out or, once built, in force until the run ends.

    `own_state` is what the focal function itself reads. A counter that only a constructor bumps is left alone.
    """
    external, context = factory.analysis.external, Context({}, depth=1)
    found: list[Shape] = []
    for name, usage in external.variables.items():
        found.append(EnvironmentVariable(name, text_shape(View([usage]), context)))
    for name, usage in external.files.items():
        content = file_content(factory, View([usage]).derivation(Derivation.OPENED), context)
        found.append(optional(NamedFile(name, content)))
    if external.looks_for_files:
        content = OneOf([(Exactly(""), 1), (plain_string(factory, View(), context), 1), (Exactly("{}"), 1)])
        found.append(FoundFiles(FileSystemEntry(content, suffixes_in(factory), as_text=False)))
    for (owner, name), usage in list(external.calls.items()):
        gives_text = name in _TEXT_FROM_OUTSIDE and (owner, name) != (os, "system")
        client = client_of(getattr(owner, name, None))
        stub = factory.stub(View([usage]), context, client.Response if client else str if gives_text else Any)
        found.append(Patch(owner, name, stub, is_call=True))
    found += _session_patches(factory, context)
    for (owner, name), usage in list(external.stand_ins.items()):
        view = View([usage])
        double = factory.double(view, context._replace(name=name))
        result = view.derivation(Derivation.RETURNED)
        patch = Patch(owner, name, double, is_call=bool(result.usages))
        # A bare stand-in serves for a logger, but what the code looks into deserves a real value.
        found.append(patch if result.attributes() else optional(patch, 0.5))
    for (owner, name), usage in list(external.state.items()):
        is_idle_counter = (owner, name) not in own_state and type(getattr(owner, name)) is int
        if purpose != "tests" and owner is not sys:
            # The module's own functions may never bring it into a made-up state.
            continue
        if not is_idle_counter and (shape := _state_shape(factory, owner, name, View([usage]))):
            found.append(Patch(owner, name, shape, is_call=False, is_state=owner is not sys))
    # Pyodide cannot make a socket or a device, so the question is answered instead.
    for name in external.special_files:
        found.append(optional(Patch(Path, name, Stub(Exactly(True), is_plain=True), is_call=True), 8))
    # Two versions may ask for the time or for chance in different ways, and so get different fixed answers.
    return found if purpose == "comparison" else [*found, *_fixed_moments(external)]


def _fixed_moments(external: ExternalReads) -> list[Shape]:
    found: list[Shape] = []
    for owner, name in external.clocks:
        found.append(Patch(owner, name, FakeClock([Int([1000]), Int()]), is_call=True))
    for (owner, name), readers in external.calendars.items():
        cls = getattr(owner, name)
        moment = Moment(datetime if issubclass(cls, datetime) else cls)
        frozen = FrozenDate(cls, moment, readers, cls in external.tested_classes)
        found.append(Patch(owner, name, frozen, is_call=False))
    return [*found, *map(Seed, external.generators)]
