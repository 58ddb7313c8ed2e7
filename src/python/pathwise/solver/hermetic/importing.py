"""What importing the user's files does, and which of their names it gives a value of this machine's."""

import ast
import inspect
import os
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from pathwise.file_cache import remembered
from pathwise.folders import ROOT
from pathwise.solver import audit
from pathwise.solver.infer.sources import tree_of
from pathwise.solver.side_effects import is_within
from pathwise.syntax import room_for_deep_trees

_OF_THE_PLATFORM = frozenset("platform os.name uname cpu_count process_cpu_count".split())
_OF_THE_MOMENT = frozenset(
    "argv getuid geteuid getuser gethostname isatty time.timezone tzname altzone localtime mktime astimezone "
    "fromtimestamp now today utcnow time.time".split()
)
_MODULES = sys.stdlib_module_names - _OF_THE_PLATFORM
"""`os.putenv(...)` does not make all that mentions `os` depend on the machine."""
_REMOVERS = frozenset(("rmtree", "unlink", "rmdir", "removedirs", "os.remove"))
_CHANGES_ROWS = re.compile(r"(?i)\s*(drop|delete|update|insert|replace|alter)\b")


class Statement(NamedTuple):
    """A statement at the top level of a module or a class."""

    lines: range
    assigned: frozenset[str]
    mentioned: frozenset[str]


class Outline(NamedTuple):
    statements: list[Statement]
    in_functions: frozenset[str]
    """The names and attributes that its functions mention."""


def _mentioned(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Name(name, ast.Load()) | ast.alias(name):
                yield name
            case ast.Attribute(value, name, ast.Load()):
                yield name
                if isinstance(value, ast.Name):
                    yield f"{value.id}.{name}"


def _assigned(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda() | ast.comprehension():
            return
        case ast.Name(name, ast.Store()) | ast.Attribute(_, name, ast.Store()):
            yield name
        case ast.Subscript(ast.Name(name), _, ast.Store()):
            yield name
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
            # As in `CONFIG.update(...)`.
            yield name
        case ast.alias(name, alias):
            yield alias or name
    for child in ast.iter_child_nodes(node):
        yield from _assigned(child)


def _statements(body: list[ast.stmt]) -> Iterator[Statement]:
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from _statements(node.body)
        elif isinstance(node, ast.ImportFrom):
            # Each name stands apart from its neighbours.
            for each in node.names:
                yield Statement(range(0), frozenset(_assigned(each)), frozenset([each.name]))
        elif not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
            yield Statement(lines, frozenset(_assigned(node)), frozenset(_mentioned(node)))


@room_for_deep_trees()
def _read_outline(tree: ast.Module) -> tuple[list[tuple[Any, ...]], frozenset[str]]:
    names: set[str] = set()
    pending: list[ast.AST] = [tree]
    for node in pending:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            names.update(_mentioned(node))
        else:
            pending += ast.iter_child_nodes(node)
    return [(each.lines.start, each.lines.stop, *each[1:]) for each in _statements(tree.body)], frozenset(
        names
    )


@cache
def outline_of(path: str) -> Outline:
    rows, names = remembered("outline", path, lambda _: _read_outline(tree_of(path)))
    return Outline([Statement(range(start, stop), *rest) for start, stop, *rest in rows], names)


class ImportLog(audit.Observer):
    """Records what importing does. Every test imports the files, before any fixture can protect the machine."""

    def __init__(self, project_files: Iterable[str]) -> None:
        self.project_files = frozenset(project_files)
        self.harm: str | None = None
        """What importing would destroy on a real machine, in words that follow "importing it"."""
        self._dependent: set[Statement] = set()
        self._temporary: list[str] = []
        self.is_exiting = False

    def _running(self) -> Iterator[Statement]:
        """The statement of the innermost module that is being imported."""
        for frame in audit.callers():
            if audit.is_user_frame(frame) and not frame.f_code.co_flags & inspect.CO_NEWLOCALS:
                statements = outline_of(frame.f_code.co_filename).statements
                yield from (each for each in statements if frame.f_lineno in each.lines)
                return

    def _may_remove(self) -> bool:
        """Whether the running code mentions a way to delete. Its file is seldom here, so no removal is seen."""
        mentioned = [statement.mentioned for statement in self._running()]
        for frame in audit.callers():
            if audit.is_user_frame(frame) and frame.f_code.co_flags & inspect.CO_NEWLOCALS:
                names = frozenset(frame.f_code.co_names)
                mentioned.append(names | {"os.remove"} if {"os", "remove"} <= names else names)
        return any(names & _REMOVERS for names in mentioned)

    def _do_harm(self, deed: str) -> None:
        if self.is_exiting:
            self.harm = self.harm or f"{deed} when Python exits"
        frame = next(filter(audit.is_user_frame, audit.callers()), None)
        if frame and not self.harm:
            self.harm = f"{deed} ({os.path.relpath(frame.f_code.co_filename, ROOT)}, line {frame.f_lineno})"

    def on_path(self, name: str, access: audit.Access) -> None:
        place = os.path.abspath(name)
        if audit.is_bookkeeping() or any(is_within(place, each) for each in self._temporary):
            return
        shown = os.path.basename(place)
        if access == "destroy":
            self._do_harm(f"overwrites or removes {shown}")
        elif access != "create" and not self._is_ours(place, access):
            self._depend()
            if self._may_remove():
                self._do_harm(f"may remove {shown}")

    def _is_ours(self, place: str, access: audit.Access) -> bool:
        """Whether the answer is the same on any machine that has the project."""
        return access != "list" and any(is_within(each, place) for each in self.project_files)

    def on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event.startswith("tempfile."):
            self._temporary.append(os.fsdecode(arguments[0]))

    def _depend(self, name: str | None = None) -> None:
        self._dependent.update(self._running())

    on_variable = on_missing_module = on_command_line = _depend

    def on_statement(self, database: str, opener: audit.Observer, sql: str) -> None:
        if _CHANGES_ROWS.match(sql):
            self._do_harm(f"changes the database {os.path.basename(database)}")

    def dependent_names(self, outlines: list[Outline]) -> set[str]:
        return _derived(outlines, _OF_THE_PLATFORM | _OF_THE_MOMENT, self._dependent)


def platform_names(outlines: list[Outline]) -> set[str]:
    return _derived(outlines, _OF_THE_PLATFORM, set())


def _derived(outlines: list[Outline], sources: frozenset[str], dependent: set[Statement]) -> set[str]:
    """Names are taken as one across the modules, which at worst makes a test override one too many."""
    statements = [statement for outline in outlines for statement in outline.statements]
    found: set[str] = set()
    while more := {
        name
        for each in statements
        if each in dependent or each.mentioned & sources or (each.mentioned & found) - _MODULES
        for name in each.assigned - found
    }:
        found |= more
    return found
