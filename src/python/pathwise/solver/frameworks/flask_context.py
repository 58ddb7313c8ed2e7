"""What code reads from Flask's `request`, `session`, `g` and `current_app`."""

from contextlib import ExitStack
from typing import Any

from pathwise.packages.site import library
from pathwise.solver.infer.context import Context
from pathwise.solver.infer.factory import ShapeFactory
from pathwise.solver.infer.usage import View
from pathwise.solver.shapes.base import OMITTED, Record, Shape, Value, any_of, build, optional
from pathwise.solver.side_effects import SideEffectGuard
from pathwise.solver.writing.script import Script

_TEXT_PARTS = {"query_string": ("args", "values"), "data": ("form",), "headers": ("headers",)}
"""By the keyword of a test's request, the attributes that show it."""
_NAMED_HEADERS = {
    "authorization": "Authorization",
    "referrer": "Referer",
    "content_type": "Content-Type",
    "cookies": "Cookie",
}
_CONTEXT = Context({}, depth=1)


def _view_of(factory: ShapeFactory, name: str) -> View:
    used = factory.analysis.external.proxies
    return View([used[name]] if name in used else [])


def request_parts(factory: ShapeFactory) -> dict[str, Shape]:
    """By the keywords of `test_client().get` and `test_request_context`."""
    request = _view_of(factory, "request")
    attributes, parts = request.attributes(), {}
    for name in attributes.keys() & _NAMED_HEADERS.keys():
        header = factory.analysis.external.proxies["request"].attributes["headers"].keys[_NAMED_HEADERS[name]]
        header.constants += ["Basic YTpi", "Bearer a"] if name == "authorization" else []
        header.constants += [f"{key}=a" for key in attributes[name].keys()] if name == "cookies" else []  # noqa: SIM118
    attributes = request.attributes()
    for keyword, names in _TEXT_PARTS.items():
        if view := next((attributes[name] for name in names if name in attributes), None):
            parts[keyword] = factory.shape(dict[str, str], view, _CONTEXT)
    if (data := attributes.get("json", View()) | request.result_of("get_json")).usages:
        parts["json"] = factory.guessed(data, _CONTEXT._replace(name="options", json_only=True))
    return parts


class RequestContext(Record):
    """For a function that is no route, but is written to run during a request."""

    def __init__(self, request: dict[str, Shape], stores: dict[str, Shape], is_routed: bool) -> None:
        super().__init__([optional(each) for each in (request | stores).values()])
        self.names = [*request, *stores]
        self.stores = list(stores)
        self.is_routed = is_routed
        """The code asks which route the request came by."""

    def _given(self, parts: tuple[Value, ...]) -> dict[str, Value]:
        return {name: part for name, part in zip(self.names, parts, strict=True) if part is not OMITTED}

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        flask, stack = library("flask"), ExitStack()
        values = {name: build(part, guard) for name, part in self._given(parts).items()}
        app = flask.Flask("app")
        app.config.update(values.pop("config", {}), SECRET_KEY="secret")
        if self.is_routed:
            app.add_url_rule(values.get("path", "/"), "index", methods=[values.get("method", "GET")])
        session, shared = values.pop("session", {}), values.pop("g", None)
        guard.undo.append(stack.close)
        stack.enter_context(app.test_request_context(**values))
        flask.session.update(session)
        vars(flask.g).update(vars(shared) if shared else {})

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        flask = library("flask")
        values = {name: script.write(part) for name, part in self._given(parts).items()}
        app = script.define("app", f'{script.name_of(flask.Flask)}("app")')
        if "config" in values or "session" in self.stores:
            settings = [values.pop("config")] if "config" in values else []
            script.lines.append(f"{app}.config.update({', '.join([*settings, 'SECRET_KEY="secret"'])})")
        if self.is_routed:
            methods = f", methods=[{values['method']}]" if "method" in values else ""
            script.lines.append(f'{app}.add_url_rule({values.get("path", '"/"')}, "index"{methods})')
        session, shared = values.pop("session", None), values.pop("g", None)
        options = ", ".join(f"{name}={text}" for name, text in values.items())
        script.lines.append(
            f"{script.fixture('exit_stack')}.enter_context({app}.test_request_context({options}))"
        )
        if session:
            script.lines.append(f"{script.name_of(flask)}.session.update({session})")
        if shared:
            script.lines.append(f"vars({script.name_of(flask)}.g).update(vars({shared}))")
        return ""


def context_shapes(factory: ShapeFactory) -> list[Shape]:
    if not factory.analysis.external.proxies:
        return []
    request, attributes = request_parts(factory), _view_of(factory, "request").attributes()
    if "method" in attributes:
        request["method"] = any_of("GET", "POST", *attributes["method"].constants_of(str))
    if attributes.keys() & {"path", "url", "full_path"}:
        request["path"] = any_of("/a", "/a/b", *attributes.get("path", View()).constants_of(str))
    config = _view_of(factory, "current_app").attributes().get("config", View())
    stores = {
        name: factory.shape(dict, view, _CONTEXT)
        for name, view in (("config", config), ("session", _view_of(factory, "session")))
        if view.usages
    }
    if (shared := _view_of(factory, "g")).named_attributes():
        stores["g"] = factory.namespace(shared, _CONTEXT)
    is_routed = bool(attributes.keys() & {"view_args", "endpoint", "url_rule"})
    return [optional(RequestContext(request, stores, is_routed), 0.25)]
