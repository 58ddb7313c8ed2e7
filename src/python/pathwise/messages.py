"""Helpers for what crosses to the host. `protocol.py`, which the set-up writes, has its types."""

from collections.abc import Callable

type Emit[Event] = Callable[[Event], None]


def shorten(text: str, limit: int) -> str:
    """Keeps both ends, since a traceback's cause is at the bottom."""
    if len(text) <= limit:
        return text
    return f"{text[: limit // 2]}\n... {len(text) - limit:,} characters left out ...\n{text[-limit // 2 :]}"
