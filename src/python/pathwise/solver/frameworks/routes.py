"""A route of Flask's or FastAPI's, which a test asks for through that framework's client."""

import ast
import importlib
import inspect
import re
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any, NamedTuple, get_args
from urllib.parse import quote

from pathwise.packages.site import library
from pathwise.solver.frameworks.entry import Entry
from pathwise.solver.frameworks.flask_context import request_parts
from pathwise.solver.infer.context import Context, resolve
from pathwise.solver.infer.factory import ShapeFactory
from pathwise.solver.infer.sources import look_up, plain_function
from pathwise.solver.infer.usage import View
from pathwise.solver.shapes.base import Shape, Value, any_of
from pathwise.solver.side_effects import SideEffectGuard
from pathwise.solver.writing.literals import bracketed, quoted
from pathwise.solver.writing.script import Script
from pathwise.trees import Definition

_METHOD = "http_method"
_VERBS = ("get", "post", "put", "patch", "delete")
_PLACEHOLDER = re.compile(r"<(?:(\w+)(?:\(.*?\))?:)?(\w+)>|\{()(\w+)(?::\w+)?\}")
_CONVERTERS = {"int": int, "float": float}


class Rule(NamedTuple):
    holder: str
    """The module's name for the app, the blueprint or the router."""
    path: str
    methods: tuple[str, ...]


def _rules(definition: Definition, names: dict[str, Any]) -> Iterator[Rule]:
    for decorator in definition.decorator_list:
        match decorator:
            case ast.Call(ast.Attribute(ast.Name(holder), verb), [first, *_], keywords) if holder in names:
                listed = (
                    look_up(each.value, names, lambda _: False) for each in keywords if each.arg == "methods"
                )
                methods = (
                    (verb,) if verb in _VERBS else next(listed, ("get",)) if verb.endswith("route") else ()
                )
                path = look_up(first, names, lambda _: False)
                if type(path) is str and type(methods) is tuple and methods:
                    yield Rule(holder, path, tuple(str(each).lower() for each in methods))


class Route(Entry):
    """The parameters that the path names fill it in."""

    def __init__(
        self, module: ModuleType, rule: Rule, required: dict[str, Shape], others: dict[str, Shape]
    ) -> None:
        self.module, self.rule = module, rule
        several = {_METHOD: any_of(*rule.methods)} if len(rule.methods) > 1 else {}
        super().__init__(several | required, others)

    def request_line(self, values: dict[str, Any]) -> tuple[str, str]:
        """The method and the address. Their values are taken out."""
        path = _PLACEHOLDER.sub(lambda found: quote(str(values.pop(found[2] or found[4]))), self.rule.path)
        return values.pop(_METHOD, self.rule.methods[0]), path


class FlaskRoute(Route):
    def call(self, values: dict[str, Any], guard: SideEffectGuard) -> Any:
        flask, app = library("flask"), getattr(guard.subject, self.rule.holder)
        if not isinstance(app, flask.Flask):
            blueprint, app = app, flask.Flask(self.module.__name__)
            app.register_blueprint(blueprint)
        guard.patch(app, "config", type(app.config)(app.root_path, {**app.config, "TESTING": True}))
        method, path = self.request_line(values)
        return getattr(app.test_client(), method)(path, **values)

    def write_call(self, parts: tuple[Value, ...], script: Script) -> str:
        flask, app = library("flask"), script.attribute_of(self.module, self.rule.holder)
        if not isinstance(getattr(self.module, self.rule.holder), flask.Flask):
            blueprint, app = (
                app,
                script.define("app", f"{script.name_of(flask.Flask)}({quoted(self.module.__name__)})"),
            )
            script.lines.append(f"{app}.register_blueprint({blueprint})")
        script.lines.append(script.monkeypatch("setitem", f"{app}.config", '"TESTING"', "True"))
        values = self.given(parts)
        method, path = self.request_line(values)
        options = "".join(f", {name}={script.write(part)}" for name, part in values.items())
        return f"{app}.test_client().{method}({quoted(path)}{options})"


def _flask_route(factory: ShapeFactory, module: ModuleType, rule: Rule, views: dict[str, View]) -> Entry:
    prefix = getattr(getattr(module, rule.holder), "url_prefix", None)
    rule = rule._replace(
        path=f"{prefix.rstrip('/')}/{rule.path.lstrip('/')}" if prefix and rule.path else prefix or rule.path
    )
    required = {
        name: factory.shape(_CONVERTERS.get(kind, str), views.get(name, View()), Context({}, name))
        for kind, name, *_ in _PLACEHOLDER.findall(rule.path)
    }
    return FlaskRoute(module, rule, required, request_parts(factory))


class Field(NamedTuple):
    place: str
    """The client's keyword that it goes under, or `dependency`."""
    key: Any
    """Its name there. A model that is the whole body has none, and a dependency has its function."""


def _giving(value: object) -> Callable[[], object]:
    """FastAPI reads the parameters of an override, so it must have none."""
    return lambda: value


class FastApiRoute(Route):
    fields_by_name: dict[str, Field]

    def _grouped(self, values: dict[str, Any]) -> dict[str, dict[Any, Any]]:
        groups: dict[str, dict[Any, Any]] = {}
        for name, value in values.items():
            place, key = self.fields_by_name[name]
            if value is not None or place == "dependency":
                groups.setdefault(place, {})[key] = value
        return groups

    def call(self, values: dict[str, Any], guard: SideEffectGuard) -> Any:
        fastapi, app = library("fastapi"), getattr(guard.subject, self.rule.holder)
        if not isinstance(app, fastapi.FastAPI):
            router, app = app, fastapi.FastAPI()
            app.include_router(router)
        method, path = self.request_line(values)
        groups = self._grouped(values)
        given = groups.pop("dependency", {})
        overrides = {guard.counterpart(each): _giving(value) for each, value in given.items()}
        guard.patch(app, "dependency_overrides", app.dependency_overrides | overrides)
        encode = importlib.import_module("fastapi.encoders").jsonable_encoder
        options = {place: encode(group.get(None, group)) for place, group in groups.items()}
        return importlib.import_module("fastapi.testclient").TestClient(app).request(method, path, **options)

    def write_call(self, parts: tuple[Value, ...], script: Script) -> str:
        fastapi, app = library("fastapi"), script.attribute_of(self.module, self.rule.holder)
        if not isinstance(getattr(self.module, self.rule.holder), fastapi.FastAPI):
            router, app = app, script.define("app", f"{script.name_of(fastapi.FastAPI)}()")
            script.lines.append(f"{app}.include_router({router})")
        values = self.given(parts)
        method, path = self.request_line(values)
        groups, given = self._grouped(values), [quoted(path)]
        for function, part in groups.pop("dependency", {}).items():
            value = script.watch(function.__name__.removeprefix("get_"), script.write(part))
            script.lines.append(
                script.monkeypatch(
                    "setitem", f"{app}.dependency_overrides", script.name_of(function), f"lambda: {value}"
                )
            )
        for place, group in groups.items():
            entries = {key: script.write(part) for key, part in group.items()}
            text = entries.get(None) or bracketed(
                dict, [f"{quoted(key)}: {each}" for key, each in entries.items()]
            )
            if any(isinstance(node, ast.Name | ast.Set | ast.Tuple) for node in ast.walk(ast.parse(text))):
                text = f"{script.attribute_of(importlib.import_module('fastapi.encoders'), 'jsonable_encoder')}({text})"
            given.append(f"{place}={text}")
        client = f"{script.attribute_of(importlib.import_module('fastapi.testclient'), 'TestClient')}({app})"
        if method in ("get", "delete") and groups.keys() & {"json", "data"}:
            return f"{client}.request({quoted(method.upper())}, {', '.join(given)})"
        return f"{client}.{method}({', '.join(given)})"


def _field_of(parameter: inspect.Parameter, kind: Any, marker: Any) -> Field | None:
    """Where FastAPI looks for it. It has no place if the framework supplies it."""
    name, key = type(marker).__name__, getattr(marker, "alias", None) or parameter.name
    if name in ("Depends", "Security"):
        return Field("dependency", marker.dependency) if inspect.isfunction(marker.dependency) else None
    if name == "Header":
        return Field("headers", key.replace("_", "-"))
    classes = [getattr(each, "__origin__", each) for each in (kind, *get_args(kind))]
    if name in ("Cookie", "File") or any(
        str(getattr(each, "__module__", "")).startswith(("starlette", "fastapi")) for each in classes
    ):
        return None
    is_body = any(each in (dict, list) or hasattr(each, "__pydantic_fields__") for each in classes)
    return Field(
        "data" if name == "Form" else "json" if name == "Body" or (is_body and name != "Query") else "params",
        key,
    )


def _fastapi_route(
    factory: ShapeFactory, module: ModuleType, name: str, rule: Rule, views: dict[str, View]
) -> Entry:
    rule = rule._replace(path=getattr(getattr(module, rule.holder), "prefix", "") + rule.path)
    in_path = [found[3] for found in _PLACEHOLDER.findall(rule.path)]
    required: dict[str, Shape] = {each: any_of("a", "1") for each in in_path}
    others: dict[str, Shape] = {}
    fields: dict[str, Field] = {}
    function: Any = plain_function(getattr(module, name))
    for parameter in inspect.signature(function, eval_str=True).parameters.values():
        markers = [*getattr(parameter.annotation, "__metadata__", ()), parameter.default]
        marker = next((each for each in markers if type(each).__module__ == "fastapi.params"), None)
        kind = resolve(parameter.annotation, vars(module))
        field = _field_of(parameter, kind, marker)
        if not field:
            continue
        is_text = field.place == "headers" or (kind is Any and field.place != "dependency")
        view = views.get(parameter.name, View())
        shape = factory.shape(str if is_text else kind, view, Context(vars(module), parameter.name))
        has_default = parameter.default is not parameter.empty and not (
            marker is parameter.default and getattr(marker, "is_required", bool)()
        )
        is_optional = parameter.name not in in_path and (has_default or field.place == "dependency")
        (others if is_optional else required)[parameter.name] = shape
        fields[parameter.name] = (
            field._replace(key=None)
            if field.place == "json" and not getattr(marker, "embed", None)
            else field
        )
    bodies = [each for each, field in fields.items() if field.place == "json"]
    fields |= {each: Field("json", each) for each in bodies if len(bodies) > 1}
    route = FastApiRoute(module, rule, required, others)
    route.fields_by_name = fields
    return route


def route_entry(factory: ShapeFactory, module: ModuleType, name: str, definition: Definition) -> Entry | None:
    flask, fastapi = library("flask"), library("fastapi")
    views = {
        each: View([usage]) for each, usage in factory.analysis.signatures[definition].parameters.items()
    }
    for rule in _rules(definition, vars(module)):
        holder = getattr(module, rule.holder)
        if flask and isinstance(holder, flask.Flask | flask.Blueprint):
            return _flask_route(factory, module, rule, views)
        if fastapi and isinstance(holder, fastapi.FastAPI | fastapi.APIRouter):
            return _fastapi_route(factory, module, name, rule, views)
    return None
