import { expect, test } from "vitest";
import { analysisOf } from "../../../../test/core";
import { highlightOf, NOTHING } from "./highlight";

const SOURCE = "def f(a):\n    x = 0\n    if a:\n        x = 1\n    return x";

const lit = (criterion, selection, shown) =>
  highlightOf(analysisOf(SOURCE, "f", { criterion }), undefined, undefined, selection, shown);

test("a definition and its use light their two lines, and a route between them", () => {
  expect(lit("all-uses", { kind: "requirement", id: 3 }, Infinity)).toMatchObject({
    lines: [2, 5],
    nodes: new Set([1, 2, 4]),
  });
});

test.each([
  ["minimal", "path"],
  ["prime", "requirement"],
])("under %s, a %s lights up only once it is shown", (criterion, kind) => {
  expect([0, 1].map((shown) => lit(criterion, { kind, id: 2 }, shown))).toEqual([NOTHING, NOTHING]);
  expect(lit(criterion, { kind, id: 2 }, 2).nodes).toEqual(new Set([0, 1, 2, 4]));
});

test("a test path stays dark while any requirement is withheld", () => {
  expect(lit("prime", { kind: "path", id: 1 }, 1)).toBe(NOTHING);
});
