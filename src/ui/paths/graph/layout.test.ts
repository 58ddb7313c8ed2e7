import fc from "fast-check";
import { expect, it } from "vitest";
import { analysisOf } from "../../../../test/core";
import { at } from "../../../paths/graph/types";
import { type Drawing, drawingOf } from "./drawing";
import { type Placed, place } from "./placement";
import { route } from "./routing";

type Area = Pick<Placed, "left" | "right" | "top" | "bottom">;

const indent = (lines: string[]): string[] => lines.map((line) => `    ${line}`);
const condition = fc.constantFrom(
  "a",
  "a and b",
  "a or not b",
  "a_long_name > another_long_name * a_third_long_name + 1",
);

function block(depth: number, inLoop: boolean): fc.Arbitrary<string[]> {
  const jumps = inLoop ? ["break", "continue"] : [];
  const simple = fc
    .constantFrom("a = 1", "b = a_rather_long_call(a, b, 100)", "assert a", "return a", "raise E", ...jumps)
    .map((line) => [line]);
  if (depth === 0) return simple;
  const [inner, body] = [block(depth - 1, inLoop), block(depth - 1, true)];
  const clauses = (...parts: [string, fc.Arbitrary<string[]>][]): fc.Arbitrary<string[]> =>
    fc
      .tuple(
        ...parts.map(([header, lines]) =>
          fc
            .tuple(condition, lines)
            .map(([test, rest]) => [`${header.replace("?", test)}:`, ...indent(rest)]),
        ),
      )
      .map((all) => all.flat());
  const statement = fc.oneof(
    simple,
    clauses(["if ?", inner]),
    clauses(["if ?", inner], ["elif ?", inner], ["else", inner]),
    clauses(["while ?", body]),
    clauses(["while True", body]),
    clauses(["for a in b", body], ["else", inner]),
    clauses(["try", inner], ["except E", inner], ["except F", inner]),
    clauses(["try", inner], ["finally", inner]),
    clauses(["match a", clauses(["case 1", inner], ["case b if ?", inner])]),
  );
  return fc.array(statement, { minLength: 1, maxLength: 3 }).map((all) => all.flat());
}

/** Touching an outline does not count. */
function overlap(a: Area, b: Area): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

function faultsOf(drawing: Drawing, inOneColumn = false): string[] {
  const rows = place(drawing, inOneColumn);
  const boxes = rows.flatMap((row) => row.boxes);
  const routes = route(rows, drawing.arrows);
  const faults = boxes.flatMap((a) =>
    boxes.filter((b) => a.id < b.id && overlap(a, b)).map((b) => `box ${a.id} overlaps ${b.id}`),
  );
  if (boxes.length !== drawing.boxes.length) faults.push("a box is not placed");
  for (const { id, from, to } of drawing.arrows) {
    const points = routes.get(id) ?? [];
    if (points.length < 2) faults.push(`arrow ${from}-${to} has no route`);
    for (const [index, { x, y }] of points.slice(1).entries()) {
      const before = at(points, index);
      const stretch = {
        left: Math.min(x, before.x),
        right: Math.max(x, before.x),
        top: Math.min(y, before.y),
        bottom: Math.max(y, before.y),
      };
      for (const box of boxes)
        if (overlap(stretch, box)) faults.push(`arrow ${from}-${to} crosses box ${box.id}`);
    }
  }
  return faults;
}

it("wraps a long condition without losing any of it", () => {
  const header = "if CREDIT_CARDS[kind].match(input_string) is not None";
  const { boxes } = drawingOf(analysisOf(`def f():\n    ${header}:\n        pass`).graph);
  expect(boxes[1]?.label).toBe("if CREDIT_CARDS[kind].match(\ninput_string) is not None");
});

it("overlaps no boxes and leads no arrow through one, in a whole graph or one path", { tags: "slow" }, () => {
  fc.assert(
    fc.property(block(3, false), fc.boolean(), fc.nat(), (lines, split, pick) => {
      const { graph, paths } = analysisOf(["def f(a, b):", ...indent(lines)].join("\n"), "f", { split });
      expect(faultsOf(drawingOf(graph))).toEqual([]);
      if (pick % 4 === 0) expect(faultsOf(drawingOf(graph), true)).toEqual([]);
      expect(faultsOf(drawingOf(graph, new Set(at(paths, pick % paths.length).edges)))).toEqual([]);
    }),
    { seed: 11, numRuns: 200 },
  );
});

it("breaks a long condition before an and or an or, if the parts then fit", () => {
  const source = "def f():\n    if (best > 5 and member) or fee > 9:\n        pass";
  expect(drawingOf(analysisOf(source).graph).boxes[1]?.label).toBe("if (best > 5 and member)\nor fee > 9");
});
