"""Finds what a file lacks, and writes the lines that supply it."""

import ast
import builtins
import inspect
import json
import symtable
import sys
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pathwise import deadline, project
from pathwise.advice import explain_import_failure
from pathwise.messages import Emit
from pathwise.protocol import ProjectFile, StandInsEvent, StandInsReply, StandInsRequest
from pathwise.scripts.importing import import_module
from pathwise.stand_ins.template import load_with_stand_ins
from pathwise.streams import Output

_MAX_MODULES = 100
_SET_BY_IMPORT = ("__file__", "__name__", "__doc__", "__path__", "__package__", "__spec__", "__class__")


def _scopes(table: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    yield table
    for child in table.get_children():
        yield from _scopes(child)


def undefined_names(text: str) -> list[str]:
    symbols = [
        each
        for scope in _scopes(symtable.symtable(text, "<source>", "exec"))
        for each in scope.get_symbols()
        if each.is_global()
    ]
    defined = {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}
    used = {each.get_name() for each in symbols if each.is_referenced()}
    return sorted(
        name
        for name in used - defined - {*dir(builtins), *_SET_BY_IMPORT}
        if not name.startswith((".", "__"))
    )


def _exception_names(tree: ast.Module) -> set[str]:
    """The unqualified names of the foreign classes that the file raises, catches or derives an error from."""
    named: list[ast.expr | None] = []
    for node in ast.walk(tree):
        match node:
            case ast.ExceptHandler(ast.Tuple(parts)):
                named += parts
            case ast.ExceptHandler(one) | ast.Raise(ast.Call(one)) | ast.Raise(one):
                named.append(one)
            case ast.ClassDef(name, bases) if name.endswith(("Error", "Exception")):
                named += bases
    words = {ast.unparse(each).rpartition(".")[2] for each in named if each}
    own = {node.name for node in ast.walk(tree) if isinstance(node, ast.ClassDef)}
    return {word for word in words - own - set(dir(builtins)) if word.isidentifier() and word[0].isupper()}


def _imports(tree: ast.AST, package: str) -> Iterator[str]:
    """The modules that code imports outside `try`, where it copes with their absence by itself."""
    for node in ast.iter_child_nodes(tree):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            parents = package.split(".")
            base = parents[: len(parents) + 1 - node.level] if node.level else []
            yield ".".join([*base, node.module] if node.module else base)
        elif not isinstance(node, ast.Try) or not any(
            each.type is None or "Import" in ast.unparse(each.type) or "ModuleNot" in ast.unparse(each.type)
            for each in node.handlers
        ):
            yield from _imports(node, package)


def _is_absent(name: str) -> bool:
    top = name.partition(".")[0]
    return top not in sys.modules and find_spec(top) is None


def _with_parents(name: str) -> list[str]:
    parts = name.split(".")
    return [".".join(parts[: end + 1]) for end in range(len(parts))]


def _try_loading(module: str, settings: dict[str, Any]) -> BaseException | None:
    project.forget_modules()
    try:
        with deadline.limit(10), redirect_stdout(Output()), redirect_stderr(Output()):
            load_with_stand_ins(module, **settings)  # type: ignore[no-untyped-call]
            import_module(module)
    except BaseException as error:
        return error
    return None


def _write(module: str, settings: dict[str, Any]) -> str:
    arguments = [
        json.dumps(module),
        *(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in settings.items() if value),
    ]
    call = "".join(f"    {each},\n" for each in arguments)
    return f"{inspect.getsource(load_with_stand_ins)}\n\nconfine_stand_ins = load_with_stand_ins(\n{call})"


def write_stand_ins(request: StandInsRequest, _emit: Emit[StandInsEvent]) -> StandInsReply:
    """Imports the file again and again, since each missing module can hide the next."""
    with project.opened(request["project"]) as opened:
        tree = ast.parse(opened.text)
        package = (
            opened.module if opened.source.endswith("/__init__.py") else opened.module.rpartition(".")[0]
        )
        levels = max((node.level for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)), default=0)
        made_up = ".".join(["its_package"] * levels) if not package else ""
        absent = [name for name in _imports(tree, package or made_up) if name and _is_absent(name)] + (
            [made_up] if made_up else []
        )
        modules = sorted({each for name in absent for each in _with_parents(name)})
        has_star = any(isinstance(node, ast.alias) and node.name == "*" for node in ast.walk(tree))
        settings: dict[str, Any] = {
            "modules": modules,
            "names": undefined_names(opened.text),
            "errors": sorted(_exception_names(tree)),
            "package": made_up,
        }

        error = _try_loading(opened.module, settings)
        while (
            isinstance(error, ModuleNotFoundError)
            and error.name
            and error.name not in modules
            and len(modules) < _MAX_MODULES
        ):
            modules.append(error.name)
            error = _try_loading(opened.module, settings)
        if has_star and not error:
            # A star import may have brought some of the names after all.
            found = vars(sys.modules[opened.module])
            settings["names"] = [
                name
                for name in settings["names"]
                if project.is_stand_in(found[name]) or name in settings["errors"]
            ]
        # A neighbour that another test file has imported would bring the real library with it.
        neighbours = {name.partition(".")[0] for name in project.own_modules()}
        settings["own"] = sorted(neighbours - {*modules, opened.module.partition(".")[0]})
        missing = [
            name for name in modules if "." not in name or name.partition(".")[0] not in modules
        ] + settings["names"]
        return {
            "problem": explain_import_failure(error) if error else None,
            "missing": [name.replace("its_package", "its package") for name in missing],
            "code": _write(opened.module, settings) if missing else "",
        }


def stand_in_code(files: list[ProjectFile], module: str) -> str:
    """The stand-in lines that a test file has for the module, as they now stand in it."""
    for file in files:
        if Path(file["path"]).suffix != ".py" or "load_with_stand_ins(" not in file["text"]:
            continue
        try:
            statements = ast.parse(file["text"]).body
        except SyntaxError:
            continue
        ours = [
            node
            for node in statements
            if ast.unparse(node)
            .removeprefix("confine_stand_ins = ")
            .startswith(("def load_with_stand_ins(", f"load_with_stand_ins({module!r}"))
        ]
        if len(ours) > 1:
            return "\n".join(map(ast.unparse, ours))
    return ""
