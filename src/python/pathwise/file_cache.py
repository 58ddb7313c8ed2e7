"""Keeps what was worked out from a whole file, so that each of its functions does not pay for all the others.

It is kept on disk, since nothing in memory outlasts a request.
"""

import marshal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import cast

from pathwise.folders import COMPILED
from pathwise.solver import audit


def remembered[T](kind: str, path: str, make: Callable[[str], T], *options: object) -> T:
    """What `make` gives for the file's text, which `marshal` must be able to write. Only the latest is kept."""
    kept = Path(COMPILED, kind, path.lstrip("/"))
    with audit.observing(None):
        text = Path(path).read_text(encoding="utf-8")
        with suppress(OSError, ValueError, EOFError):
            key, value = marshal.loads(kept.read_bytes())
            if key == (text, *options):
                return cast(T, value)
        made = make(text)
        with suppress(OSError, ValueError):
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_bytes(marshal.dumps(((text, *options), made)))  # type: ignore[arg-type]
        return made
