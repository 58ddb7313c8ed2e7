"""What the test clients of click and Flask give. No input is one of these."""

from typing import TYPE_CHECKING, Any

from pathwise.solver.input_types.base import InputType, ShapeRequest, instances_of
from pathwise.solver.input_types.replies import reply_snapshot
from pathwise.solver.shapes.base import Shape, any_of
from pathwise.solver.shapes.objects import Constructed
from pathwise.solver.writing.snapshot import Snapshot

if TYPE_CHECKING:
    from pathwise.solver.writing.snapshot_builder import SnapshotBuilder


def _double(request: ShapeRequest) -> Shape:
    return request.factory.namespace(request.view, request.context)


def _command_snapshot(result: Any, builder: SnapshotBuilder, _: int) -> Snapshot:
    """The lines on usage are click's own, and differ between its versions."""
    parts = {".exit_code": builder.take(result.exit_code)}
    if "Usage: " not in result.output:
        parts[".output"] = builder.take(result.output)
    elif (last := result.output.splitlines()[-1]).startswith("Error: "):
        parts[".output.splitlines()[-1]"] = builder.take(last)
    return Snapshot("object", f"exit_code_{result.exit_code}", parts=parts, is_only_parts=True)


def _body_of(response: Any) -> str:
    return "" if response.direct_passthrough else str(response.get_data().decode(errors="replace"))


def _response_snapshot(response: Any, builder: SnapshotBuilder, depth: int) -> Snapshot:
    shown = reply_snapshot(response.status_code, _body_of(response), ".json", builder, depth)
    if not response.is_json and ".json" in shown.parts:
        del shown.parts[".json"]
        shown.parts[".text"] = builder.take(_body_of(response))
    if ".text" in shown.parts and not hasattr(response, "text"):
        shown.parts[".get_data(as_text=True)"] = shown.parts.pop(".text")
    if response.location:
        shown.parts[".location"] = builder.take(response.location)
    return shown


COMMAND_RESULT = InputType(
    None,
    _double,
    covers=instances_of("click.testing", "Result"),
    snapshot=_command_snapshot,
    plain=lambda result: (result.exit_code, result.output),
)
WSGI_RESPONSE = InputType(
    None,
    lambda request: Constructed(request.cls, any_of("", "a"), any_of(200, 404, 500)),
    covers=instances_of("werkzeug.wrappers", "Response"),
    snapshot=_response_snapshot,
    plain=lambda response: (response.status_code, _body_of(response), response.location),
)
FLASK_APP = InputType(
    None, lambda request: Constructed(request.cls, any_of("app")), covers=instances_of("flask", "Flask")
)
