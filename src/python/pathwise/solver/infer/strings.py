"""The shapes of strings, and of the files that strings and paths name."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

from pathwise.solver.infer.context import Context
from pathwise.solver.infer.usage import AS_PATH, DECODED, ENTERED, OPENED, PIECES, View
from pathwise.solver.shapes.base import OneOf, Shape
from pathwise.solver.shapes.environment import FileSystemEntry
from pathwise.solver.shapes.objects import Constructed
from pathwise.solver.shapes.text import JsonText, Text

if TYPE_CHECKING:
    from pathwise.solver.infer.factory import ShapeFactory


_TOUCHES_DISK = re.compile(
    r"exists|is_(?!absolute|relative)\w+|read_\w+|write_\w+|open|stat|iterdir|r?glob|mkdir|unlink|touch|rmdir"
)


def _unpacked_as(view: View, length: int) -> re.Pattern[str]:
    """A string that is unpacked into names has a character for each, going by what that is compared with."""
    compared = (
        [each for each in view.at(index).gather(lambda usage: usage.constants) if type(each) is str]
        for index in range(length)
    )
    return re.compile(
        "".join(f"[{re.escape(''.join(known))}]" if any(known) else "[a-c]" for known in compared)
    )


def text_shape(view: View, context: Context) -> Text:
    pieces = view.role(PIECES).items()
    parts = view | pieces | pieces.role(PIECES).items() | view.items()
    strings = [each for each in parts.gather(lambda usage: usage.constants) if type(each) is str]
    favourites = [each for each in view.gather(lambda usage: usage.constants) if type(each) is str]
    fragments = parts.gather(lambda usage: usage.fragments) + [
        each for each in strings if each and each not in favourites
    ]
    patterns = parts.gather(lambda usage: usage.patterns)
    patterns += [_unpacked_as(view, length) for length in view.gather(lambda usage: usage.lengths)]
    return Text(favourites, fragments, patterns, bool(parts.votes["numeric"]), context.in_sequence)


def plain_string(factory: ShapeFactory, view: View, context: Context) -> Shape:
    text, decoded = text_shape(view, context), view.role(DECODED)
    if not decoded.usages:
        return text
    return OneOf(
        [(text, 1), (JsonText([factory.guessed(decoded, context.inside()._replace(json_only=True))]), 3)]
    )


def string_shape(factory: ShapeFactory, view: View, context: Context) -> Shape:
    as_path = view.role(AS_PATH)
    if not context.json_only and (
        view.votes["path"] or any(map(_TOUCHES_DISK.fullmatch, as_path.attributes()))
    ):
        return path_shape(factory, view | as_path, context, as_text=True)
    return plain_string(factory, view, context)


def file_content(factory: ShapeFactory, file: View, context: Context, read: View | None = None) -> Shape:
    """What a file should hold, going by how it is read."""
    file |= file.role(ENTERED)
    text = (
        file.result_of("read", "readline")
        | file.items()
        | file.result_of("readlines").items()
        | (read or View())
    )
    if file.role(DECODED).usages:
        text |= View(usage for usage in file.usages if DECODED in usage.roles)
    return plain_string(factory, text, context.inside())


def suffixes_in(factory: ShapeFactory) -> list[str]:
    strings = factory.analysis.constants.strings
    return [each.lstrip("*") for each in strings if re.fullmatch(r"\*?\.\w{1,8}", each)][:8]


def path_shape(factory: ShapeFactory, view: View, context: Context, as_text: bool) -> Shape:
    content = file_content(
        factory, view.role(OPENED) | view.result_of("open"), context, view.result_of("read_text")
    )
    suffixes = suffixes_in(factory)
    entry = FileSystemEntry(content, suffixes, as_text)
    name = Text(["a.txt", "a/b.txt"], ["/", ".", *suffixes])
    if as_text or view.votes["path"] or any(map(_TOUCHES_DISK.fullmatch, view.attributes())):
        return OneOf([(entry, 1), (name, 0)]) if as_text else entry
    return OneOf([(Constructed(Path, name), 2), (entry, 0.5)])
