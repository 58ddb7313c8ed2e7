import { expect, test } from "vitest";
import { standAlone } from "./library";

const OLD = `from . import mixins
from .exceptions import CancelledError

class Gate(mixins._LoopBoundMixin):
    def __init__(self, *, loop=mixins._marker):
        super().__init__(loop=loop)
`;

test("a module of asyncio's stands alone, line for line", () => {
  expect(standAlone(OLD, "asyncio")).toBe(`from asyncio import mixins
from asyncio.exceptions import CancelledError

class Gate(mixins._LoopBoundMixin):
    def __init__(self, *, loop=None):
        super().__init__()
`);
});

test("a loop that other code passes on is left alone", () => {
  const own = "super().__init__(loop=loop)\n";
  expect(standAlone(own, "asyncio")).toBe(own);
});
