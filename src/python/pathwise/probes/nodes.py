"""Small pieces of syntax tree. Probe names start with `@`, so no source can clash with them."""

import ast

CALL = "@call"
"""The local variable that holds the record of the current call."""


def load(name: str) -> ast.expr:
    return ast.Name(name, ast.Load())


def _expression(value: ast.expr | int | str) -> ast.expr:
    return value if isinstance(value, ast.expr) else ast.Constant(value)


def hook(name: str, *arguments: ast.expr | int | str) -> ast.expr:
    """A call of a function that the recorder has put among the builtins."""
    return ast.Call(load(name), [_expression(each) for each in arguments], [])


def record(method: str, *arguments: ast.expr | int | str) -> ast.expr:
    """A call of a method of the current call's record."""
    return ast.Call(
        ast.Attribute(load(CALL), method, ast.Load()), [_expression(each) for each in arguments], []
    )


def report(signal: int) -> ast.stmt:
    return ast.Expr(record("append", signal))


def assign(name: str, value: ast.expr | bool) -> ast.stmt:
    return ast.Assign([ast.Name(name, ast.Store())], _expression(value))


def reporting_exceptions(body: list[ast.stmt], signal: int, cleanup: list[ast.stmt]) -> ast.Try:
    handler = ast.ExceptHandler(None, None, [ast.Expr(record("fail", signal)), ast.Raise()])
    return ast.Try(body, [handler], [], cleanup)
