"""The shapes of all that a test must set up around a call."""

import io
import os
import sys
from datetime import datetime
from pathlib import Path
from typing import Any

from pathwise.solver.infer import collaborators
from pathwise.solver.infer.context import Context
from pathwise.solver.infer.external import Place
from pathwise.solver.infer.factory import ShapeFactory
from pathwise.solver.infer.sources import PLAIN_TYPES
from pathwise.solver.infer.usage import OPENED, RETURNED, View
from pathwise.solver.input_types.dates import Moment
from pathwise.solver.input_types.numbers import Int
from pathwise.solver.input_types.paths import FileSystemEntry, suffixes_in
from pathwise.solver.input_types.streams import file_content
from pathwise.solver.input_types.text import plain_string, text_shape
from pathwise.solver.shapes.base import UNFIT, Exactly, OneOf, Shape, any_of, optional
from pathwise.solver.shapes.doubles import Stub
from pathwise.solver.shapes.environment import (
    EnvironmentVariable,
    FakeClock,
    FoundFiles,
    FrozenDate,
    ModuleVariable,
    NamedFile,
    Patch,
    Seed,
)
from pathwise.solver.shapes.objects import Constructed

_PLATFORMS = ("linux", "win32", "darwin")
_MAX_INITIAL_LENGTH = 200
_TEXT_FROM_OUTSIDE = ("input", "getpass", "getlogin", "getuser", "gethostname", "system", "machine")


def _state_shape(factory: ShapeFactory, owner: Any, name: str, view: View) -> Shape | None:
    context = Context({}, name, 1)
    if owner is sys:
        if name == "stdin":
            return Constructed(io.StringIO, file_content(factory, view, context))
        return factory.shape(list[str], view, context) if name == "argv" else any_of(*_PLATFORMS)
    initial = getattr(owner, name)
    if initial is not None and type(initial) not in PLAIN_TYPES:
        return None
    shape = factory.shape(Any if initial is None else type(initial), view, context)
    start = shape.adopt(initial)
    return (
        None if start is UNFIT or len(repr(initial)) > _MAX_INITIAL_LENGTH else ModuleVariable(start, shape)
    )


def environment_shapes(factory: ShapeFactory, own_state: set[Place]) -> list[Shape]:
    """Each is either left out or, once built, in force until the run ends.

    `own_state` is what the focal function itself reads. A counter that only a constructor bumps is left alone.
    """
    external, context = factory.analysis.external, Context({}, depth=1)
    found: list[Shape] = [
        EnvironmentVariable(name, text_shape(View([usage]), context))
        for name, usage in external.variables.items()
    ]
    found += [
        optional(NamedFile(name, file_content(factory, View([usage]).role(OPENED), context)))
        for name, usage in external.files.items()
    ]
    if external.looks_for_files:
        content = OneOf([(Exactly(""), 1), (plain_string(factory, View(), context), 1), (Exactly("{}"), 1)])
        found.append(FoundFiles(FileSystemEntry(content, suffixes_in(factory), as_text=False)))
    for (owner, name), usage in list(external.calls.items()):
        gives_text = name in _TEXT_FROM_OUTSIDE and (owner, name) != (os, "system")
        stub = collaborators.stub(factory, View([usage]), context, str if gives_text else Any)
        found.append(Patch(owner, name, stub, is_call=True))
    for (owner, name), usage in list(external.stand_ins.items()):
        view = View([usage])
        double = collaborators.double(factory, view, context._replace(name=name))
        result = view.role(RETURNED)
        patch = Patch(owner, name, double, is_call=bool(result.usages))
        # A bare stand-in serves for a logger, but what the code looks into deserves a real value.
        found.append(patch if result.attributes() else optional(patch, 0.5))
    for (owner, name), usage in list(external.state.items()):
        is_idle_counter = (owner, name) not in own_state and type(getattr(owner, name)) is int
        if not is_idle_counter and (shape := _state_shape(factory, owner, name, View([usage]))):
            found.append(Patch(owner, name, shape, is_call=False, is_state=owner is not sys))
    for owner, name in external.clocks:
        found.append(Patch(owner, name, FakeClock([Int([1000]), Int()]), is_call=True))
    for (owner, name), readers in external.calendars.items():
        cls = getattr(owner, name)
        frozen = FrozenDate(cls, Moment(datetime if issubclass(cls, datetime) else cls), readers)
        found.append(Patch(owner, name, frozen, is_call=False))
    # Pyodide cannot make a socket or a device, so the question is answered instead.
    found += [
        optional(Patch(Path, name, Stub(Exactly(True), is_plain=True), is_call=True), 8)
        for name in external.special_files
    ]
    return [*found, Seed([Int()])] if external.uses_random else found
