"""Paths, with the files and folders that a test makes for them, and open files, for which it passes a stream."""

import io
import re
import typing
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

from pathwise.solver import audit
from pathwise.solver.infer.context import Context
from pathwise.solver.infer.usage import Derivation, View, Weight
from pathwise.solver.input_types.base import InputType, ShapeRequest
from pathwise.solver.input_types.text import Bytes, Text, plain_string
from pathwise.solver.shapes.base import LAST_RESORT, Exactly, OneOf, Record, Shape, Value, any_of, build
from pathwise.solver.shapes.objects import Constructed
from pathwise.solver.side_effects import SideEffectGuard, file_name
from pathwise.solver.writing.literals import OF_THIS_MACHINE, in_scratch, quoted
from pathwise.solver.writing.snapshot import Snapshot

if TYPE_CHECKING:
    from pathwise.solver.infer.factory import ShapeFactory
    from pathwise.solver.writing.script import Script
    from pathwise.solver.writing.snapshot_builder import SnapshotBuilder

_KIND_WEIGHTS = {"missing": 1, "file": 3, "folder": 1, "full folder": 1, "link": LAST_RESORT}
_MAX_SUFFIXES = 8


def write_text_line(file: str, text: str) -> str:
    return f"{file}.write_text({text})" if text.isascii() else f'{file}.write_text({text}, encoding="utf-8")'


class FileSystemEntry(Record):
    """A path under `tmp_path`. Its parts are its kind, its suffix, and a file's content."""

    def __init__(self, content: Shape, suffixes: list[str], as_text: bool) -> None:
        kinds = OneOf([(Exactly(kind), weight) for kind, weight in _KIND_WEIGHTS.items()])
        super().__init__([kinds, any_of("", *suffixes), content])
        self.as_text = as_text

    def make(self, parts: tuple[Value, ...], path: Path, guard: SideEffectGuard) -> None:
        kind, suffix, content = parts
        file = path / f"inside{suffix}" if kind == "full folder" else path
        if "folder" in kind:
            path.mkdir()
        if kind in ("file", "full folder"):
            file.write_text(build(content, guard), encoding="utf-8")
        if kind == "link":
            path.symlink_to(guard.folder)

    def write_making(self, parts: tuple[Value, ...], path: str, script: Script) -> None:
        kind, suffix, content = parts
        if "folder" in kind:
            script.lines.append(f"{path}.mkdir()")
        if kind in ("file", "full folder"):
            file = path if kind == "file" else f"({path.strip('()')} / {script.write(f'inside{suffix}')})"
            script.lines.append(write_text_line(file, script.write(content)))
        if kind == "link":
            script.lines.append(f"{path}.symlink_to(tmp_path)")

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        path = guard.new_path(parts[1])
        with audit.observing(None):
            self.make(parts, path, guard)
        return str(path) if self.as_text else path

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        file = file_name(next(script.file_numbers), parts[1])
        name = script.define("path", f"{script.fixture('tmp_path')} / {quoted(file)}")
        self.write_making(parts, name, script)
        return f"str({name})" if self.as_text else name


def suffixes_in(factory: ShapeFactory) -> list[str]:
    strings = factory.analysis.constants.strings
    return [each.lstrip("*") for each in strings if re.fullmatch(r"\*?\.\w{1,8}", each)][:_MAX_SUFFIXES]


def file_content(factory: ShapeFactory, file: View, context: Context, read: View | None = None) -> Shape:
    """What a file should hold, going by how it is read."""
    file |= file.derivation(Derivation.ENTERED)
    text = file.result_of("read", "readline") | file.items() | file.result_of("readlines").items()
    text |= read or View()
    if file.derivation(Derivation.DECODED).usages:
        text |= View(usage for usage in file.usages if Derivation.DECODED in usage.derivations)
    return plain_string(factory, text, context.inside())


def _path_shape(request: ShapeRequest) -> Shape:
    factory, view, as_text = request.factory, request.view, request.context.as_text
    file = view.derivation(Derivation.OPENED) | view.result_of("open")
    content = file_content(factory, file, request.context, view.result_of("read_text"))
    suffixes = suffixes_in(factory)
    entry = FileSystemEntry(content, suffixes, as_text)
    name = Text(["a.txt", "a/b.txt"], ["/", ".", *suffixes])
    if as_text:
        return OneOf([(entry, 1), (name, LAST_RESORT)])
    if view.votes["path"] or view.touches_disk():
        return entry
    return OneOf([(Constructed(Path, name), 2), (entry, 0.5)])


def _path_snapshot(path: object, builder: SnapshotBuilder, _: int) -> Snapshot | None:
    if not isinstance(path, PurePath):
        return None
    name = builder.script.name_of(Path)
    is_scratch = path.is_relative_to(builder.folder) and "tmp_path" in builder.script.fixtures
    text = str(path.relative_to(builder.folder) if is_scratch else path)
    literal = in_scratch(text) if is_scratch else f"{name}({quoted(text)})"
    return Snapshot("scalar", name, None if OF_THIS_MACHINE.search(text) else literal)


def _stream_snapshot(value: io.IOBase, builder: SnapshotBuilder, depth: int) -> Snapshot | None:
    if not isinstance(value, io.StringIO | io.BytesIO) or type(value).__module__ != "_io" or value.closed:
        return None
    content = builder.take(value.getvalue(), depth + 1)
    return Snapshot("object", builder.name_of(type(value)), parts={".getvalue()": content})


PATH = InputType(
    Path,
    _path_shape,
    covers=lambda cls: issubclass(cls, PurePath) or cls.__name__ == "PathLike",
    is_guessed=True,
    snapshot=_path_snapshot,
)
BINARY_STREAM = InputType(
    io.BytesIO,
    lambda _: Constructed(io.BytesIO, Bytes(Text())),
    aliases=(typing.BinaryIO,),
    covers=lambda cls: issubclass(cls, io.BufferedIOBase),
    snapshot=_stream_snapshot,
)
TEXT_STREAM = InputType(
    io.StringIO,
    lambda request: Constructed(io.StringIO, file_content(request.factory, request.view, request.context)),
    aliases=(typing.IO, typing.TextIO),
    covers=lambda cls: issubclass(cls, io.IOBase),
    is_guessed=True,
    evidence=lambda view: Weight.DECISIVE if view.votes["file"] else 0,
    snapshot=_stream_snapshot,
)
