import fc from "fast-check";
import { expect, test } from "vitest";
import { exerciseWith } from "../../test/classroom";
import { parse } from "../../test/core";
import type { Criterion } from "../paths/analysis";
import { currentTask } from "./exercise";
import { pointsFor } from "./goals";
import { rankOf } from "./independence";
import { subjectOf } from "./subject";
import { markWritten } from "./written";

const TWO_DIAMONDS = "1 2\n1 3\n2 4\n3 4\n4 5\n4 6\n5 7\n6 7\n";
const LOOP = "1 2\n2 3\n3 2\n2 4\n";

function mark(edges: string, kind: "list" | "tour", criterion: Criterion, answer: string) {
  const task = currentTask(exerciseWith({ source: "g.edges", files: [{ path: "g.edges", text: edges }] }));
  return markWritten({ id: "g", points: 1, kind, criterion }, subjectOf(parse, task), answer);
}

test.each([
  "1 2 3\n1 2 4\n2 3 2\n3 2 3\n3 2 4",
  "[1, 2, 3], [1,2,4], [2,3,2]; (3,2,3) [3 2 4].",
  "1. 1 -> 2 -> 3\r\n2) 1→2→4\r\n\r\np3: 2-3-2\r\n- 323\r\nPath 5 = n3, n2, n4\r\n1 2 3",
])("paths are read as people write them: %j", (answer) => {
  expect(mark(LOOP, "list", "prime", answer)).toMatchObject({ share: 1, shortfalls: [] });
});

test.each([
  ["prime", "1 2", "[1, 2] is part of a longer simple path, so it is not prime."],
  ["prime", "1 2 3 2", "[1, 2, 3, 2] is not simple: only its first and last node may be the same."],
  ["prime", "1 3", "In [1, 3], no edge leads from 1 to 3."],
  ["prime", "1 9", 'The graph has no node "9".'],
  ["all", "2 4", "[2, 4] does not start at the entry, node 1."],
  ["all", "1 2 3", "[1, 2, 3] stops before an exit."],
  ["all", "1 2 3 2 3 2 4", "[1, 2, 3, 2, 3, 2, 4] turns a loop more than once."],
  ["edge-pair", "1 2", "[1, 2] is not a pair of edges, which has three nodes."],
] as const)("under %s, %j gets its reason", (criterion, answer, hint) => {
  expect(mark(LOOP, "list", criterion, answer)).toMatchObject({ share: 0, hint });
});

test("a wrong path cancels a right one", () => {
  expect(mark(LOOP, "list", "prime", "123\n124\n232\n12").share).toBe(2 / 5);
});

test("any three of the four paths are a basis, and the fourth adds nothing", () => {
  const paths = ["12457", "12467", "13457", "13467"];
  for (const left of paths)
    expect(mark(TWO_DIAMONDS, "list", "basis", paths.filter((each) => each !== left).join("\n")).share).toBe(
      1,
    );
  expect(mark(TWO_DIAMONDS, "list", "basis", paths.join("\n")).hint).toMatch(/1, 3, 4, 6, 7.*combination/);
  expect(mark(TWO_DIAMONDS, "list", "basis", "12457\n13467").share).toBe(2 / 3);
});

test("test paths must be whole, and tour each requirement", () => {
  expect(mark(LOOP, "tour", "prime", "1 2 4\n1 2 3 2 3 2 4").share).toBe(1);
  expect(mark(LOOP, "tour", "prime", "1 2 4\n1 2 3 2 4").hint).toBe("No path of yours tours [3, 2, 3].");
  expect(mark(LOOP, "tour", "edge", "1 2 3 2").share).toBe(0);
});

test("the walks through one loop have rank two, however often they turn", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(300), { minLength: 1 }), (turns) => {
      const walks = turns.map((count) => [0, 1, ...Array(count).fill([2, 1]).flat(), 3]);
      expect(rankOf(walks)).toBe(Math.min(2, new Set(turns).size));
    }),
    { seed: 3 },
  );
});

test("nearly all is never rounded up to full marks", () => {
  expect(pointsFor({ id: "g", kind: "complexity", points: 1 }, 0.999)).toBe(0.99);
  expect(pointsFor({ id: "g", kind: "complexity", points: 2 }, 1 / 3)).toBe(0.67);
});
