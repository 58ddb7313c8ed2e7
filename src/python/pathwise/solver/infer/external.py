"""Notes where the user's code reads the world outside its arguments."""

import ast
import builtins
import os
import random
import sys
import time
from datetime import date, datetime
from functools import cache
from types import ModuleType
from typing import TYPE_CHECKING, Any

from pathwise.file_cache import remembered
from pathwise.packages.site import library
from pathwise.project import is_stand_in
from pathwise.solver.infer.sources import UNKNOWN, is_user_class, path_of, tree_of
from pathwise.solver.infer.usage import Derivation, Usage
from pathwise.trees import Definition, definitions_in

if TYPE_CHECKING:
    from pathwise.solver.infer.reader import Reader

Place = tuple[Any, str]
"""A module or a class, and the name of one of its attributes."""

MUTATORS = frozenset(
    "append appendleft extend insert add update setdefault pop popleft popitem remove discard clear sort reverse put".split()
)
_CLOCKS = (time.time, time.monotonic, time.perf_counter, time.time_ns)
_EXTERNAL_MODULES = (
    "subprocess",
    "requests.api",
    "socket",
    "smtplib",
    "http.client",
    "webbrowser",
    "getpass",
    "platform",
    "pwd",
    "grp",
)
_EXTERNAL_FUNCTIONS = frozenset(
    "os.chown os.system os.popen os.getlogin os.getuid os.geteuid os.getpid os.cpu_count shutil.which shutil.disk_usage "
    "socket.gethostname urllib.request.urlopen time.sleep builtins.input".split()
)
_LOOKS_FOR_FILES = frozenset(
    "exists lexists isdir isfile is_dir is_file listdir scandir iterdir glob iglob rglob walk open read_text "
    "read_bytes unlink rmtree rmdir stat getsize".split()
)
_PROXIES = ("request", "session", "g", "current_app")
_NEED_A_REQUEST = "url_for flash jsonify make_response render_template_string has_request_context".split()
HTTP_METHODS = "get post put patch delete head options request".split()
_SPECIAL_FILES = frozenset("is_socket is_fifo is_block_device is_char_device is_mount".split())


def changed_in(tree: ast.AST) -> set[str]:
    """The dotted names that code assigns into or calls a mutating method of, and its `global`s."""
    found: set[str] = set()
    for node in ast.walk(tree):
        match node:
            case ast.Global(names):
                found.update(names)
            case ast.Subscript(value, _, ast.Store() | ast.Del()):
                found.add(ast.unparse(value))
            case ast.Attribute(_, _, ast.Store() | ast.Del()):
                found.add(ast.unparse(node))
            case ast.Call(ast.Attribute(value, method)) if method in MUTATORS:
                found.add(ast.unparse(value))
    return found


@cache
def assigned_attributes(definition: Definition) -> frozenset[str]:
    return frozenset(
        name.split(".")[1].partition("[")[0] for name in changed_in(definition) if name.startswith("self.")
    )


def _import_fallbacks(tree: ast.Module) -> set[str]:
    """Names set by whether an optional package is installed, which differs from machine to machine."""
    attempts = [node for node in tree.body if isinstance(node, ast.Try)]
    imports = [
        each for each in attempts if any(isinstance(node, ast.Import | ast.ImportFrom) for node in each.body)
    ]
    handling = (node for each in imports for handler in each.handlers for node in ast.walk(handler))
    return {node.id for node in handling if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}


@cache
def changed_by_functions(module: ModuleType) -> set[str]:
    def read(_text: str) -> set[str]:
        tree = tree_of(path)
        return _import_fallbacks(tree).union(*map(changed_in, definitions_in(tree)))

    path = path_of(module) or module.__file__ or ""
    return remembered("changed", path, read)


class ExternalReads:
    """What the code reads besides its arguments, with the usage of each."""

    def __init__(self) -> None:
        self.variables: dict[str, Usage] = {}
        self.files: dict[str, Usage] = {}
        self.calls: dict[Place, Usage] = {}
        self.state: dict[Place, Usage] = {}
        self.stand_ins: dict[Place, Usage] = {}
        self.clocks: dict[Place, None] = {}
        self.tested_classes: set[type] = set()
        self.calendars: dict[Place, list[str]] = {}
        self.proxies: dict[str, Usage] = {}
        """Flask's `request` and its like, by name."""
        self.requests: list[tuple[str, Usage]] = []
        """Calls of methods that are named as a session's are, each with the text of what it is called on."""
        self.questions: dict[ast.Call, Usage] = {}
        """Each call of `input`, with the usage of its own answer."""
        self.parsed_arguments = Usage()
        """Of what argparse gives."""
        self.special_files: dict[str, None] = {}
        self.generators: dict[ModuleType, None] = {}
        """The modules whose shared random numbers it draws."""
        self.looks_for_files = False

    def usage_of(self, node: ast.expr, reader: Reader) -> Usage | None:
        """The usage of the outside thing that an expression reads, if it reads one."""
        module = sys.modules.get(reader.names.get("__name__", ""))
        if module is None:
            return None
        if (flask := library("flask")) and isinstance(node, ast.Name | ast.Attribute):
            real = reader.real(node)
            if name := next((each for each in _PROXIES if real is getattr(flask, each)), ""):
                return self.proxies.setdefault(name, Usage())
            if any(real is getattr(flask, each) for each in _NEED_A_REQUEST):
                self.proxies.setdefault("session" if real is flask.flash else "request", Usage())
        match node:
            case ast.Name(name) if (real := reader.real(node)) is not UNKNOWN:
                if is_stand_in(real):
                    return self.stand_ins.setdefault((module, name), Usage())
                if name in reader.names and name in changed_by_functions(module):
                    return self.state.setdefault((module, name), Usage())
            case ast.Attribute(value, name):
                return self._attribute(reader, module, value, name)
            case ast.Subscript(value, key) | ast.Compare(key, [ast.In() | ast.NotIn()], [value]) if (
                reader.real(value) is os.environ
            ):
                return self._variable(reader.real(key))
            case ast.Call():
                return self._call(reader, module, node)
        return None

    def _attribute(self, reader: Reader, module: ModuleType, value: ast.expr, name: str) -> Usage | None:
        owner, text = reader.real(value), ast.unparse(value)
        if is_stand_in(owner) and is_stand_in(getattr(owner, name, None)):
            return self.stand_ins.setdefault((owner, name), Usage())
        if owner is sys and name in ("argv", "stdin", "platform"):
            return self.state.setdefault((sys, name), Usage())
        if text == "cls" and reader.cls:
            owner = reader.cls
        if not isinstance(owner, type) or not is_user_class(owner) or name not in vars(owner):
            return None
        is_changed = {f"{owner.__name__}.{name}", f"cls.{name}"} & changed_by_functions(module)
        return self.state.setdefault((owner, name), Usage()) if is_changed else None

    def _variable(self, name: object) -> Usage | None:
        is_known = isinstance(name, str) and name.isidentifier()
        return self.variables.setdefault(str(name), Usage()) if is_known else None

    def _call(self, reader: Reader, module: ModuleType, node: ast.Call) -> Usage | None:
        callee = reader.real(node.func)
        first = reader.real(node.args[0]) if node.args else UNKNOWN
        if isinstance(node.func, ast.Attribute):
            owner, name = reader.real(node.func.value), node.func.attr
        elif isinstance(node.func, ast.Name):
            owner, name = module if node.func.id in reader.names else builtins, node.func.id
        else:
            return None

        self.looks_for_files |= name in _LOOKS_FOR_FILES
        if name in _SPECIAL_FILES:
            self.special_files[name] = None
        if callee is os.getenv or (owner is os.environ and name == "get"):
            return self._variable(first)
        if callee is open and isinstance(first, str) and first and "/" not in first:
            return self.files.setdefault(first, Usage()).derivations[Derivation.OPENED]
        if name == "parse_args" and not node.args:
            return self.parsed_arguments
        if callee is input:
            answer = self.questions.setdefault(node, Usage())
            self._called(reader, node, self.calls, (owner, name)).flows.append(answer)
            return answer
        if callee is UNKNOWN:
            return None
        if is_stand_in(callee):
            return self._called(reader, node, self.stand_ins, (owner, name))
        if any(callee is clock for clock in _CLOCKS):
            self.clocks[owner, name] = None
        elif (owner is date or owner is datetime) and name in ("now", "today", "utcnow"):
            match node.func:
                case ast.Attribute(ast.Attribute(home, class_name)):
                    place = reader.real(home), class_name
                case _:
                    place = module, ast.unparse(node.func).rpartition(".")[0]
            self.calendars[place] = sorted({name, *self.calendars.get(place, [])})
        elif isinstance(getattr(callee, "__self__", None), random.Random):
            self.generators[random] = None
        elif (
            owner is library("numpy.random") and owner and name not in ("seed", "default_rng", "RandomState")
        ):
            self.generators[owner] = None
        elif isinstance(owner, ModuleType) and _is_external(owner, name, callee):
            return self._called(reader, node, self.calls, (owner, name))
        return None

    def _called(self, reader: Reader, node: ast.Call, places: dict[Place, Usage], place: Place) -> Usage:
        for argument in [*node.args, *(keyword.value for keyword in node.keywords)]:
            reader.use(argument)
        return reader.call(places.setdefault(place, Usage()))


def client_of(callee: object) -> Any:
    """The library, if this is one of its functions that make a request, such as `requests.get`."""
    homes = filter(None, map(library, ("requests", "httpx")))
    return next((home for home in homes if any(callee is getattr(home, each) for each in HTTP_METHODS)), None)


def _is_external(owner: ModuleType, name: str, callee: Any) -> bool:
    if isinstance(callee, type) and issubclass(callee, BaseException):
        return False
    home = getattr(callee, "__module__", None) or ""
    if client_of(callee) or callee is time.sleep or home == "pathwise.interpreter":
        return True
    names = {f"{owner.__name__}.{name}", f"{home.replace('posix', 'os')}.{getattr(callee, '__name__', '')}"}
    return bool(names & _EXTERNAL_FUNCTIONS) or any(
        home == each or home.startswith(f"{each}.") for each in _EXTERNAL_MODULES
    )
