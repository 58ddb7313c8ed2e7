"""The plain data that crosses to the host. `src/runtime/protocol.ts` gives its shapes."""

from collections.abc import Callable
from typing import Any

Json = dict[str, Any]
Emit = Callable[[Json], None]


def shorten(text: str, limit: int) -> str:
    """Keeps both ends, since a traceback's cause is at the bottom."""
    if len(text) <= limit:
        return text
    return f"{text[: limit // 2]}\n... {len(text) - limit:,} characters left out ...\n{text[-limit // 2 :]}"
