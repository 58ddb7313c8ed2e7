"""Writes the adapter of an interface."""

import ast
import builtins
import re
import sys
from collections.abc import Iterator, Sequence
from types import ModuleType

from pathwise.races.learning.interface import API, CannotLearn, Interface, Operation

TAKEN_NAMES = frozenset(
    "set_up clean_up classify invariant api held managers is_learned is_program uses_threads".split()
)
"""The adapter's own."""


class _Qualify(ast.NodeTransformer):
    def __init__(self, module: ModuleType, tree: ast.AST) -> None:
        self.module = module
        self.imports: list[str] = []
        self.bound = {
            each.id
            for each in ast.walk(tree)
            if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
        }
        self.bound |= {each.arg for each in ast.walk(tree) if isinstance(each, ast.arg)}

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id in self.bound:
            return node
        if node.id == "self":
            return ast.Name(API)
        if node.id in vars(self.module):
            return ast.Name(f"subject.{node.id}")
        if node.id in sys.stdlib_module_names or node.id in sys.modules:
            self.imports.append(f"import {node.id}")
        elif not hasattr(builtins, node.id):
            raise NameError(node.id)
        return node


def qualified(expression: str, module: ModuleType, what: str) -> tuple[str, list[str]]:
    """The user's expression as the adapter must write it, and the imports that it needs."""
    try:
        tree = ast.parse(expression.strip(), mode="eval")
        names = _Qualify(module, tree)
        return ast.unparse(names.visit(tree)), names.imports
    except (SyntaxError, ValueError):
        raise CannotLearn(f"{what} must be one Python expression, and this is not: {expression}") from None
    except NameError as error:
        advice = f" For an attribute of the object, write self.{error}." if "invariant" in what else ""
        raise CannotLearn(f"{what} names {error}, which the file does not define.{advice}") from None


def parameters_of(interface: Interface, operation: Operation) -> list[str]:
    """Those of the net. A resource's `lease` comes besides."""
    return ["which"] * interface.is_on_either(operation) + operation.arguments.parameters


def is_statement(template: str) -> bool:
    return bool(re.match(r"del |[\w.{}\[\]]+ = ", template))


def _acquiring(operation: Operation, call: str, target: str) -> Iterator[str]:
    waiting = "await " * operation.is_async
    if operation.keeps == "manager":
        yield f"manager = {call}"
        call = f"manager.__{'a' * operation.is_async}enter__()"
    yield f"result = {waiting}{call}"
    if operation.is_exclusive:
        yield "is_shared = result is not None and any(result is each for each in self.held.values())"
        yield 'assert not is_shared, "two callers hold the same object"'
    kept = {"arguments": f"({operation.arguments.source},)"}.get(operation.keeps, "result")
    yield f"self.held[lease] = {kept}"
    if operation.keeps == "manager" or target != API:
        yield f"self.managers[lease] = {'manager' if operation.keeps == 'manager' else target}"
    if operation.keeps != "manager":
        yield "return result is not None" if operation.gives_object else "return result"


def _releasing(interface: Interface, operation: Operation) -> Iterator[str]:
    keeps = next(each.keeps for each in interface.operations if each.release == operation.name)
    owner = "self.managers.pop(lease)" if keeps == "manager" or interface.has_twin else API
    if keeps in ("manager", "nothing"):
        yield "del self.held[lease]"
    given = {"result": "self.held.pop(lease)", "arguments": "*self.held.pop(lease)"}.get(keeps, "")
    yield f"return {operation.template.format(owner, given)}"


def _body(interface: Interface, operation: Operation) -> Iterator[str]:
    target = (
        "subject" if interface.is_program else f"{API}[which]" if interface.is_on_either(operation) else API
    )
    call = operation.template.format(target, operation.arguments.source)
    if operation.is_release:
        yield from _releasing(interface, operation)
    elif operation.release:
        yield from _acquiring(operation, call, target)
    elif interface.has_twin and operation.kind != "method":
        yield f"return [{operation.template.format('each', '')} for each in {API}]"
    elif operation.is_vague:
        yield f"return type({'await ' * operation.is_async}{call}).__name__"
    else:
        yield call if is_statement(operation.template) else f"return {call}"


def _method(
    name: str, parameters: Sequence[str], body: Iterator[str] | list[str], is_async: bool = False
) -> str:
    header = f"    {'async ' * is_async}def {name}({', '.join(['self', *parameters])}):"
    return "\n        ".join([header, *body])


def adapter_text(
    interface: Interface, invariants: Sequence[str] | None = None, imports: Sequence[str] = ()
) -> str:
    """Without `invariants` it has no method for them, as while it is learned."""
    operations = interface.operations
    flags = {"is_learned": True, "is_program": interface.is_program, "uses_threads": interface.uses_threads}
    methods = ["\n".join(f"    {name} = True" for name, is_set in flags.items() if is_set)]
    if not interface.is_program:
        made = interface.make.format(None, interface.arguments.source)
        body = [f"{API} = [{made} for _ in range(2)]" if interface.has_twin else f"{API} = {made}"]
        body += ["self.held = {}"] * any(each.release for each in operations)
        body += ["self.managers = {}"] * any(
            each.keeps == "manager" or (each.release and interface.has_twin) for each in operations
        )
        methods.append(_method("set_up", interface.arguments.parameters, body))
    for each in operations:
        parameters = parameters_of(interface, each) + ["lease"] * bool(each.release or each.is_release)
        is_async = each.is_async and (bool(each.release) or each.is_vague)
        methods.append(_method(each.name, parameters, _body(interface, each), is_async))
    if invariants is not None and not interface.is_program:
        advice = (
            f'"""Add a line such as `assert {API}.size >= 0`. It must hold whenever no call is running."""'
        )
        methods.append(_method("invariant", [], [advice, *(f"assert {each}" for each in invariants)]))
    arguments = [interface.arguments, *(each.arguments for each in operations)]
    needs = [*imports, *(line for each in arguments for line in each.prelude)]
    prelude = sorted(dict.fromkeys(needs), key=lambda each: not each.startswith(("import ", "from ")))
    top = [each for each in prelude if each.startswith(("import ", "from "))]
    header = "\n".join([*top, f"import {interface.module} as subject"])
    return "\n\n\n".join([header, *prelude[len(top) :], "class Adapter:\n" + "\n\n".join(methods)]) + "\n"
