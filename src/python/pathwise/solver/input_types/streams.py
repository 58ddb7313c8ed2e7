"""Open files, for which a test passes a stream in memory."""

import io
import typing
from typing import TYPE_CHECKING

from pathwise.solver.infer.context import Context
from pathwise.solver.infer.usage import DECODED, ENTERED, View, Weight
from pathwise.solver.input_types.base import InputType
from pathwise.solver.input_types.text import Bytes, Text, plain_string
from pathwise.solver.shapes.base import Shape
from pathwise.solver.shapes.objects import Constructed
from pathwise.solver.writing.snapshot import Snapshot

if TYPE_CHECKING:
    from pathwise.solver.infer.factory import ShapeFactory
    from pathwise.solver.writing.snapshot_builder import SnapshotBuilder


def file_content(factory: ShapeFactory, file: View, context: Context, read: View | None = None) -> Shape:
    """What a file should hold, going by how it is read."""
    file |= file.role(ENTERED)
    text = file.result_of("read", "readline") | file.items() | file.result_of("readlines").items()
    text |= read or View()
    if file.role(DECODED).usages:
        text |= View(usage for usage in file.usages if DECODED in usage.roles)
    return plain_string(factory, text, context.inside())


def _snapshot(value: io.IOBase, builder: SnapshotBuilder, depth: int) -> Snapshot | None:
    if not isinstance(value, io.StringIO | io.BytesIO) or type(value).__module__ != "_io" or value.closed:
        return None
    content = builder.take(value.getvalue(), depth + 1)
    return Snapshot("object", builder.name_of(type(value)), parts={".getvalue()": content})


BINARY_STREAM = InputType(
    io.BytesIO,
    lambda _: Constructed(io.BytesIO, Bytes(Text())),
    aliases=(typing.BinaryIO,),
    covers=lambda cls: issubclass(cls, io.BufferedIOBase),
    snapshot=_snapshot,
)
TEXT_STREAM = InputType(
    io.StringIO,
    lambda request: Constructed(io.StringIO, file_content(request.factory, request.view, request.context)),
    aliases=(typing.IO, typing.TextIO),
    covers=lambda cls: issubclass(cls, io.IOBase),
    is_guessed=True,
    evidence=lambda view: Weight.DECISIVE if view.votes["file"] else 0,
    snapshot=_snapshot,
)
