"""Replies of `requests` and `httpx`, and the sessions that give them."""

import io
import json
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from pathwise.packages.site import library
from pathwise.solver.infer.usage import Derivation, View, Weight
from pathwise.solver.input_types.base import InputType, ShapeRequest, instances_of
from pathwise.solver.input_types.mappings import Dictionary
from pathwise.solver.shapes.base import (
    OMITTED,
    UNFIT,
    Exactly,
    Record,
    Scalar,
    Shape,
    Value,
    any_of,
    build,
    optional,
)
from pathwise.solver.shapes.objects import Constructed
from pathwise.solver.shapes.rng import Rng
from pathwise.solver.side_effects import SideEffectGuard
from pathwise.solver.writing.snapshot import Snapshot

if TYPE_CHECKING:
    from pathwise.solver.writing.script import Script
    from pathwise.solver.writing.snapshot_builder import SnapshotBuilder

_ADDRESS = "https://example.com/"
_STATUSES = (200, 200, 200, 200, 200, 201, 204, 302, 400, 401, 403, 404, 429, 500, 503)
_CONTENT_TYPES = ("application/json", "text/html; charset=utf-8", "text/plain; charset=ascii", "image/png")
_OWN_ATTRIBUTES = frozenset("status_code raise_for_status json ok iter_content iter_lines is_success".split())
_REPLY_CLASS = f'''class {{name}}(requests.Response):
    def __init__(self, status_code, json=None, text="", headers=()):
        super().__init__()
        self.status_code, self.url, self.encoding = status_code, "{_ADDRESS}", "utf-8"
        self.headers.update(headers)
        self.raw = BytesIO((text if json is None else dumps(json)).encode())'''


class HttpReply:
    """Stands for the `Response` of whichever library the code uses."""


class Status(Scalar):
    kind = int

    def sample(self, rng: Rng) -> Value:
        return rng.pick(_STATUSES)

    def simpler(self, value: Value) -> Iterator[Value]:
        return iter([each for each in (200, 404, 500) if each < value or each == 200 != value])

    def adopt(self, real: object) -> Value:
        return int(real) if isinstance(real, int) and 100 <= real < 600 else UNFIT


@cache
def _reply_class() -> Any:
    names = {"requests": library("requests"), "BytesIO": io.BytesIO, "dumps": json.dumps}
    exec(_REPLY_CLASS.format(name="Reply"), names)
    return names["Reply"]


class Reply(Record):
    """A status, and then a body as JSON or as text, and headers."""

    def __init__(self, home: str, fields: list[Shape]) -> None:
        super().__init__(fields)
        self.home = home

    def _options(self, parts: tuple[Value, ...]) -> dict[str, Value]:
        given = dict(zip(("json", "text", "headers"), parts[1:], strict=True))
        if given["json"] not in (OMITTED, None):
            del given["text"]
        return {name: part for name, part in given.items() if part is not OMITTED and part is not None}

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        options, home = (
            {name: build(part, guard) for name, part in self._options(parts).items()},
            library(self.home),
        )
        if self.home == "requests":
            return _reply_class()(parts[0], **options)
        return home.Response(parts[0], **options, request=home.Request("GET", _ADDRESS))

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        given = [
            str(parts[0]),
            *(f"{name}={script.write(part)}" for name, part in self._options(parts).items()),
        ]
        home = script.name_of(library(self.home))
        if self.home != "requests":
            return f'{home}.Response({", ".join(given)}, request={home}.Request("GET", "{_ADDRESS}"))'
        script.imports |= dict.fromkeys(["from io import BytesIO", "from json import dumps"])
        return f"{script.helper('Reply', _REPLY_CLASS)}({', '.join(given)})"


def _reply_shape(request: ShapeRequest) -> Shape:
    factory, cls, _, view, context = request
    home = cls.__module__.partition(".")[0]
    if not library(home) or cls is HttpReply:
        home = "requests" if library("requests") else "httpx"
    attributes, inner = view.attributes(), context.inside()
    body = attributes.get("text", View()) | attributes.get("content", View())
    data = view.result_of("json") | body.derivation(Derivation.DECODED)
    json_shape = factory.guessed(data, inner._replace(json_only=True))
    headers = factory.shape(dict[str, str], attributes.get("headers", View()), inner)
    if "headers" in attributes and not attributes["headers"].keys():
        # Some function of a library reads them, most likely for the type of the content.
        headers = Dictionary({"Content-Type": any_of(*_CONTENT_TYPES)}, any_of("Server"), any_of("a"), dict)
    return Reply(
        home,
        [
            Status(),
            optional(json_shape, 0.25 if data.usages else 4),
            optional(factory.shape(str, body, inner), 0.5 if body.usages else 8),
            optional(headers, 0.5) if "headers" in attributes else Exactly(OMITTED),
        ],
    )


def _evidence(view: View) -> float:
    attributes = {name for name in view.attributes() if not name.startswith("__")}
    home = library("requests") or library("httpx")
    if not (home and (attributes & _OWN_ATTRIBUTES or attributes >= {"headers", "content"})):
        return 0
    known = {*dir(home.Response), *vars(home.Response(*([] if home is library("requests") else [200])))}
    return Weight.DECISIVE if attributes <= known else 0


def reply_snapshot(status: int, text: str, reading: str, builder: SnapshotBuilder, depth: int) -> Snapshot:
    """Its status, and its body: through `reading` if that is JSON. A page about an error is the library's own."""
    parts = {".status_code": builder.take(status)}
    try:
        parts[reading] = builder.take(json.loads(text), depth + 1)
    except ValueError:
        parts |= {} if status >= 300 and "<!doctype" in text.lower() else {".text": builder.take(text)}
    return Snapshot("object", "reply", parts=parts, is_only_parts=True)


def _text_of(reply: Any) -> str:
    try:
        return str(reply.text)
    except Exception:
        return ""


_is_reply = (
    instances_of("requests", "Response"),
    instances_of("httpx", "Response"),
    instances_of("httpx2", "Response"),
)
_is_session = instances_of("requests", "Session"), instances_of("httpx", "Client", "AsyncClient")

REPLY = InputType(
    HttpReply,
    _reply_shape,
    covers=lambda cls: any(each(cls) for each in _is_reply),
    recognises=_evidence,
    snapshot=lambda value, builder, depth: reply_snapshot(
        value.status_code, _text_of(value), ".json()", builder, depth
    ),
    plain=lambda value: (value.status_code, _text_of(value)),
)
SESSION = InputType(
    None, lambda request: Constructed(request.cls), covers=lambda cls: any(each(cls) for each in _is_session)
)
