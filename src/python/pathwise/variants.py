"""Compiles one changed function without the rest of its file, whose length then costs nothing."""

import __future__

import warnings
from collections.abc import Iterator
from types import CodeType
from typing import cast


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """It and all that it holds, the outer before the inner."""
    found = [code]
    for each in found:
        yield each
        found += [constant for constant in each.co_consts if isinstance(constant, CodeType)]


def compile_lines(lines: list[str], path: str, flags: int = 0) -> CodeType | None:
    """None if they are not valid."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return cast(CodeType, compile("\n".join(lines), path, "exec", flags, dont_inherit=True))
    except (SyntaxError, ValueError, RecursionError):
        return None


def compile_alone(lines: list[str], first_line: int, body_margin: str, original: CodeType) -> CodeType | None:
    """Code that can stand in for the original's, from the lines of a function or a method, without its decorators."""
    if "__class__" in original.co_freevars:
        # It must keep that cell, even if it leaves out the call of `super()`.
        lines = [*lines, f"{body_margin}__class__"]
    owner = original.co_qualname.split(".")[-2:-1]
    heading = [f"class {owner[0]}:" if owner else "if True:"] if lines[0][:1].isspace() else []
    flags = original.co_flags & __future__.annotations.compiler_flag
    module = compile_lines(
        [""] * (first_line - 1 - len(heading)) + heading + lines, original.co_filename, flags
    )
    if not module:
        return None
    fitting = (
        each
        for each in codes_in(module)
        if (each.co_name, each.co_freevars) == (original.co_name, original.co_freevars)
    )
    return next(fitting, None)


def replaced(code: CodeType, old: CodeType, new: CodeType) -> CodeType:
    """The code, with one of the functions inside it replaced."""
    constants = [
        new
        if each is old
        else replaced(each, old, new)
        if isinstance(each, CodeType) and old.co_qualname.startswith(f"{each.co_qualname}.")
        else each
        for each in code.co_consts
    ]
    return code.replace(co_consts=tuple(constants))
