"""Makes one function of an original and its mutant, so that both take the very same objects."""

import ast

from pathwise.probes.nodes import hook, load
from pathwise.trees import Definition, blocks_of, body_start, insert_before, position_of

IS_MUTANT = "@is_mutant"
REACHED = "@reached"


def definition_at(tree: ast.Module, line: int) -> Definition:
    return next(node for node in ast.walk(tree) if isinstance(node, Definition) and node.lineno == line)


def changed_statement(original: ast.stmt, mutant: ast.stmt) -> ast.stmt:
    for ours, theirs in zip(blocks_of(original), blocks_of(mutant), strict=False):
        for one, other in zip(ours, theirs, strict=False):
            if ast.dump(one) != ast.dump(other):
                return changed_statement(one, other)
    return original


def _drop_declarations(node: ast.AST) -> None:
    """A name may not be declared `global` after its use, and the mutant's half has declared it."""
    for block in blocks_of(node):
        for index, statement in enumerate(block):
            if isinstance(statement, ast.Global | ast.Nonlocal):
                block[index] = ast.copy_location(ast.Pass(), statement)
            elif not isinstance(statement, Definition | ast.ClassDef):
                _drop_declarations(statement)


def splice(original: Definition, mutant: Definition, changed: ast.stmt) -> None:
    insert_before(original, {position_of(changed): ast.Expr(hook(REACHED))})
    _drop_declarations(original)
    start = body_start(original)
    original.body[start:] = [ast.If(load(IS_MUTANT), mutant.body[start:], original.body[start:])]
