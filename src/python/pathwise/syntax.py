"""CPython's word on whether text is valid. Nothing is executed."""

import warnings

from pathwise.messages import Json


def find_problem(text: str) -> Json | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(text, "<source>", "exec", dont_inherit=True)
    except SyntaxError as error:
        return {"line": error.lineno or 1, "message": error.msg}
    except (ValueError, RecursionError, MemoryError) as error:
        return {"line": 1, "message": str(error) or "the code is nested too deeply"}
    return None


def trim_until_valid(text: str) -> str:
    """Drops lines from the end until the rest compiles."""
    lines = text.split("\n")
    while problem := find_problem("\n".join(lines)):
        del lines[min(problem["line"], len(lines) - 1) :]
    return "\n".join(lines)
