"""Standard streams for code that runs outside pytest. Like the real ones, each has a `buffer`."""

import io
from collections.abc import Buffer

_MAX_KEPT_OUTPUT = 100_000


class _Bytes(io.RawIOBase):
    def __init__(self, output: "Output") -> None:
        self.output = output

    def writable(self) -> bool:
        return True

    def write(self, data: Buffer) -> int:
        self.output.write(str(data, "utf-8", "replace"))
        return memoryview(data).nbytes


class Output(io.TextIOBase):
    """Stands in for standard output. Of a flood it keeps the start and the length."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.length = 0
        self.buffer = _Bytes(self)

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        if self.length < _MAX_KEPT_OUTPUT:
            self.pieces.append(str.__getitem__(text, slice(_MAX_KEPT_OUTPUT - self.length)))
        self.length += len(text)
        return len(text)

    def clear(self) -> None:
        self.pieces, self.length = [], 0

    @property
    def is_flooded(self) -> bool:
        return self.length > _MAX_KEPT_OUTPUT

    def text(self) -> str:
        return "".join(self.pieces) + (f"... ({self.length:,} characters)" if self.is_flooded else "")


def no_input() -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO())
