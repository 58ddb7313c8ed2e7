"""What to tell a user whose code has met a limit of the sandbox."""

import sys
import traceback

import pytest

from pathwise import limits
from pathwise.deadline import Stopped
from pathwise.folders import ROOT
from pathwise.protocol import Place

_ADVICE = {
    limits.THREADS: (
        "Threads cannot run here: they need Node 24, Chrome 137, Firefox 153 or Safari 27, and a file that imports "
        "threading or concurrent.futures. Call the thread's target directly, or mock the thread."
    ),
    limits.PROCESSES: "Processes cannot start here. Replace the call with monkeypatch or a mock.",
}


def _missing_module(name: str) -> str:
    package = name.partition(".")[0]
    if package in sys.stdlib_module_names:
        return f"'{name}' is a part of the standard library that Python in WebAssembly lacks."
    if package in sys.modules:
        return f"The module '{name}' is missing from its package. Add its file."
    return (
        f"The module '{package}' is missing. If it is your own, drop it on the page or put it beside your file. "
        "If not, press Install in the page; for the command, activate its virtual environment or give --package."
    )


def limit_met(error: BaseException) -> str | None:
    """The advice, if it is the sandbox that caused the error and not the code."""
    if isinstance(error, ModuleNotFoundError) and error.name:
        return _missing_module(error.name)
    reason = limits.limit_behind(error)
    return reason and _ADVICE.get(reason, f"The code {reason}. Download the tests, and run this one at home.")


def advice_for(error: BaseException) -> str | None:
    if advice := limit_met(error):
        return advice
    if isinstance(error, ImportError) and "relative import" in str(error):
        return "The file imports from its own package. Add the whole package, with its __init__.py."
    if isinstance(error, RecursionError):
        return "The recursion went too deep. Check that it reaches its base case."
    if isinstance(error, Stopped):
        return "It ran too long and was stopped. Look for an endless loop."
    return None


def places_in(error: BaseException) -> list[Place]:
    """The lines of the user's own files in the traceback, outermost first."""
    found = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        found.append((error.filename or "", error.lineno or 1))
    prefix = f"{ROOT}/"
    return [
        {"file": file.removeprefix(prefix), "line": line or 1}
        for file, line in dict.fromkeys(found)
        if file.startswith(prefix)
    ]


def explain_import_failure(error: BaseException) -> str:
    """One paragraph: where, what, and what to do."""
    where = "".join(f"{place['file']}, line {place['line']}: " for place in places_in(error)[-1:])
    advice = advice_for(error)
    if isinstance(error, Stopped):
        return f"{where}importing the file never ends. Move its top-level code under `if __name__ == '__main__':`."
    if isinstance(error, SystemExit | pytest.exit.Exception):
        return (
            f"{where}the file calls exit() while it is being imported. "
            "Remove that call, or move it under `if __name__ == '__main__':`."
        )
    if isinstance(error, OSError) and "reading from stdin" in str(error):
        return (
            f"{where}the file asks for input while it is being imported. "
            "Move its top-level code under `if __name__ == '__main__':`."
        )
    if advice and isinstance(error, ImportError):
        return where + advice
    if isinstance(error, NameError):
        advice = "Define or import that name."
    elif advice is None and not isinstance(error, SyntaxError | ImportError):
        advice = "This happened while the file was being imported."
    cause = error.msg if isinstance(error, SyntaxError) else str(error).replace(f"{ROOT}/", "")[:500]
    return f"{where}{type(error).__name__}: {cause.rstrip('.')}. {advice or ''}".strip()
