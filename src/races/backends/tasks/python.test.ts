import { expect, test } from "vitest";
import { standAlone } from "./python";

test("a module of asyncio's stands alone, line for line", () => {
  expect(standAlone("from . import mixins\nfrom .exceptions import CancelledError\n", "asyncio")).toBe(
    "from asyncio import mixins\nfrom asyncio.exceptions import CancelledError\n",
  );
});
