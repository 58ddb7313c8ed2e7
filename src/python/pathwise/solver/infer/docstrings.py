"""Types and example calls from docstrings, in the Sphinx, Google and NumPy styles."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from pathwise.solver.input_types.registry import INPUT_TYPES

_PROSE_TYPES = {word: each.cls.__name__ for each in INPUT_TYPES for word in each.words}


def said_of_type(docstring: str, name: str) -> str:
    layouts = (
        rf":type {name}:(.+)",
        rf":param ([^:\n]+) {name}:",
        rf"^\s*\**{name} \((.+?)\):",
        rf"^\s*(?:\w+, *)*\**{name}(?:, *\w+)* : (.+)",
    )
    found = next((match for layout in layouts if (match := re.search(layout, docstring, re.MULTILINE))), None)
    return found[1] if found else ""


def documented_type(docstring: str, name: str) -> str | None:
    """As the source of an annotation, which may well not evaluate."""
    if not (said := said_of_type(docstring, name)):
        return None
    text = re.sub(r":\w+:|[`~]|,\s*optional|<.*?>", "", said).strip().rstrip(".")
    text = re.sub(r"[A-Za-z]+", lambda word: _PROSE_TYPES.get(word[0].lower(), word[0]), text)
    return re.sub(r"(\w+) of (\w+?)s?\b", r"\1[\2]", text).replace(" or ", " | ")


def example_calls(docstring: str, function: str) -> Iterator[tuple[list[Any], dict[str, Any]]]:
    """The literal arguments of each call of the function after a `>>>`."""
    for example in re.findall(r">>> (.*(?:\n\s*\.\.\. .*)*)", docstring):
        try:
            tree = ast.parse(re.sub(r"\n\s*\.\.\. ", "\n", example))
            for node in ast.walk(tree):
                if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == function:
                    keywords = {each.arg: ast.literal_eval(each.value) for each in node.keywords if each.arg}
                    yield [ast.literal_eval(each) for each in node.args], keywords
        except (SyntaxError, ValueError, TypeError):
            continue
