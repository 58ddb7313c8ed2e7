"""Keeps the cost of a round from growing with the parts of the files that it is not about."""

import ast
import builtins
import re
import warnings
from collections import Counter
from collections.abc import Container
from functools import lru_cache
from types import CodeType

from pathwise.file_cache import remembered
from pathwise.syntax import room_for_deep_trees
from pathwise.trees import Definition
from pathwise.variants import codes_in, compile_alone, replaced

Span = tuple[str, int, int]
"""A function's name, with its first line and its last."""


@lru_cache(maxsize=256)
def compiled(path: str, text: str) -> CodeType:
    with warnings.catch_warnings(action="ignore"):
        return compile(text, path, "exec", dont_inherit=True)


@room_for_deep_trees()
def _statements(text: str) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError):
        return []


def _self_contained_tests(text: str) -> list[Span]:
    """The test functions that nothing else names, and that run none of the user's code as they are defined."""
    statements = _statements(text)
    mentions = Counter(re.findall(r"\w+", text))
    found = []
    for node in statements:
        if isinstance(node, Definition) and node.name.startswith("test") and mentions[node.name] == 1:
            names = {
                each.id
                for part in (*node.decorator_list, node.args)
                for each in ast.walk(part)
                if isinstance(each, ast.Name)
            }
            is_fixture = any("fixture" in ast.unparse(each) for each in node.decorator_list)
            if not is_fixture and all(name == "pytest" or hasattr(builtins, name) for name in names):
                found.append(
                    (
                        node.name,
                        min(each.lineno for each in (node, *node.decorator_list)),
                        node.end_lineno or node.lineno,
                    )
                )
    return found


def with_only(path: str, text: str, names: Container[str]) -> str:
    """The test file, with blank lines in place of the tests that are not to run. pytest would collect them all."""
    lines = text.split("\n")
    for name, first, last in remembered("tests", path, _self_contained_tests):
        if name not in names:
            lines[first - 1 : last] = [""] * (last - first + 1)
    return "\n".join(lines)


def _bodies(text: str) -> list[tuple[str, int, int, int, int, int]]:
    """For each function and method: its name, the lines of its first decorator, its `def`, its body and its end, and the body's column."""
    statements = _statements(text)
    statements += [each for node in statements if isinstance(node, ast.ClassDef) for each in node.body]
    return [
        (
            node.name,
            min(each.lineno for each in (node, *node.decorator_list)),
            node.lineno,
            node.body[0].lineno,
            node.end_lineno or 0,
            node.body[0].col_offset,
        )
        for node in statements
        if isinstance(node, Definition) and not node.type_params and node.body[0].lineno != node.lineno
    ]


class Source:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self._lines = text.split("\n")
        self._bodies = remembered("bodies", path, _bodies)

    def _spliced(self, lines: list[str]) -> CodeType | None:
        """If the variant differs only inside one function's body, and is one function still."""
        ours = self._lines
        line = next((number for number, (a, b) in enumerate(zip(ours, lines, strict=False), 1) if a != b), 0)
        for name, decorated, start, body, end, column in self._bodies:
            new_end = end + len(lines) - len(ours)
            if body <= line <= end and new_end >= body and ours[end:] == lines[new_end:]:
                margin, own = ours[body - 1][:column], lines[start - 1 : new_end]
                if margin.strip() or not all(
                    each.startswith(margin) or not each.strip() for each in lines[line - 1 : new_end]
                ):
                    return None
                module = compiled(self.path, self.text)
                old = next(
                    (
                        each
                        for each in codes_in(module)
                        if (each.co_name, each.co_firstlineno) == (name, decorated)
                    ),
                    None,
                )
                new = old and compile_alone(own, start, margin, old)
                return old and new and replaced(module, old, new)
        return None

    def code_of(self, variant: str) -> CodeType:
        return (variant != self.text and self._spliced(variant.split("\n"))) or compiled(self.path, variant)
