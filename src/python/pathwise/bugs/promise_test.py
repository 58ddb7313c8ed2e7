"""Writes the test that a call keeps a postcondition."""

import ast
import copy
import importlib
import sys
from collections.abc import Callable

from pathwise.protocol import WrittenTest
from pathwise.solver.contract import OLD, Condition, free_names
from pathwise.solver.focal import ARGUMENTS
from pathwise.solver.search.execution import Executor, Outcome
from pathwise.solver.shapes.base import Node
from pathwise.solver.writing.call import write_call
from pathwise.solver.writing.script import Script
from pathwise.solver.writing.writer import assemble
from pathwise.trees import Definition


class _Rename(ast.NodeTransformer):
    def __init__(
        self, free: list[str], source_of: Callable[[str], str], old_source_of: Callable[[str], str]
    ) -> None:
        self.free, self.source_of, self.old_source_of = free, source_of, old_source_of

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        is_old = isinstance(node.value, ast.Name) and node.value.id == OLD
        return ast.Name(self.old_source_of(node.attr)) if is_old else self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Name(self.source_of(node.id), node.ctx) if node.id in self.free else node


def _defaults(definition: Definition) -> dict[str, ast.expr]:
    spec = definition.args
    pairs = [
        *zip(reversed([*spec.posonlyargs, *spec.args]), reversed(spec.defaults), strict=False),
        *zip(spec.kwonlyargs, spec.kw_defaults, strict=True),
    ]
    return {each.arg: default for each, default in pairs if default}


def promise_test(executor: Executor, value: Node, outcome: Outcome, promise: Condition) -> WrittenTest | None:
    script, focal, arguments = Script(executor.project.module), executor.focal, value.parts[ARGUMENTS]
    module, defaults = sys.modules[script.module], _defaults(focal.definition)
    starred = {
        each.name: part
        for each, part in zip(arguments.shape.parameters, arguments.parts, strict=True)
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    }
    mentioned = {
        *promise.variables,
        *(
            node.attr
            for node in ast.walk(promise.tree)
            if isinstance(node, ast.Attribute) and ast.unparse(node.value) == OLD
        ),
    }
    script.wanted = mentioned - starred.keys()
    call = write_call(focal, value, outcome, script)

    def written(tree: ast.expr, source_of: Callable[[str], str]) -> str:
        return ast.unparse(
            _Rename(free_names(ast.unparse(tree)), source_of, old_source_of).visit(copy.deepcopy(tree))
        )

    def global_source(name: str) -> str:
        if name in vars(module):
            return script.attribute_of(module, name)
        return script.name_of(importlib.import_module(name)) if name in sys.stdlib_module_names else name

    def source_of(name: str) -> str:
        if name in executor.terms.result_names or (name == "self" and focal.access == "constructor"):
            return "result"
        if name not in script.variables and name in mentioned:
            text = script.write(starred[name]) if name in starred else written(defaults[name], global_source)
            script.variables[name] = script.define(name, text)
        return script.variables.get(name) or global_source(name)

    def old_source_of(name: str) -> str:
        if f"old {name}" not in script.variables:
            script.variables[f"old {name}"] = script.define(
                f"old_{name}", f"{script.name_of(copy)}.deepcopy({source_of(name)})"
            )
        return script.variables[f"old {name}"]

    condition = written(promise.tree, source_of)
    uses_result = "result" in free_names(condition)
    return assemble(
        script, [*call.lines(keeps_result=uses_result), f"assert {condition}"], "keeps_its_postcondition"
    )
