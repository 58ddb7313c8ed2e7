import { expect, it } from "vitest";
import { wrapCode } from "./wrap";

const LONG = `"${"a, (b".repeat(11)}"`;

it.each(["assert f(1, 2) == 3", `x = "${"a, (b) ".repeat(20)}"`])(
  "leaves a line that is short or has no brackets",
  (line) => {
    expect(wrapCode(line)).toEqual([line]);
  },
);

it("puts long items a line each, and breaks no string or lambda", () => {
  expect(wrapCode(`    assert f(${LONG}, lambda a, b: a, ${LONG}) == 1`)).toEqual([
    "    assert f(",
    `        ${LONG},`,
    "        lambda a, b: a,",
    `        ${LONG},`,
    "    ) == 1",
  ]);
});

it("adds no comma that would make a tuple of one value", () => {
  expect(wrapCode(`x = (${LONG} + ${LONG})`)).toEqual(["x = (", `    ${LONG} + ${LONG}`, ")"]);
});

it("keeps the comma of a tuple of one", () => {
  expect(wrapCode(`x = (${LONG} + ${LONG},)`)[1]).toMatch(/,$/);
});

it("fills lines with short items", () => {
  const numbers = Array.from({ length: 60 }, (_, index) => index).join(", ");
  const lines = wrapCode(`x = [${numbers}]`);
  expect(lines).toHaveLength(5);
  expect(lines.join("").replace(/\s/g, "")).toBe(`x=[${numbers.replaceAll(" ", "")},]`);
});
