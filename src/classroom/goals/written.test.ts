import fc from "fast-check";
import { expect, test } from "vitest";
import { exerciseWith } from "../../../test/classroom";
import { parse, sandbox } from "../../../test/core";
import type { Criterion } from "../../paths/criteria/names";
import { rankOf } from "../marking/independence";
import { markTask } from "../marking/mark-task";
import { pointsFor } from "../marking/marks";
import { currentTask } from "../schema";
import { taskCodeOf } from "../task-code";
import type { Goal } from "./kinds";

const TWO_DIAMONDS = "1 2\n1 3\n2 4\n3 4\n4 5\n4 6\n5 7\n6 7\n";
const LOOP = "1 2\n2 3\n3 2\n2 4\n";

async function markOn(edges: string, goal: Goal, answer: string) {
  const files = [{ path: "g.edges", text: edges }];
  const task = currentTask(exerciseWith({ source: "g.edges", files, goals: [goal] }));
  const work = { tests: "", answers: { [goal.id]: answer } };
  return (await markTask({ sandbox, task, code: taskCodeOf(parse, task) }, work)).marks[0];
}

function mark(edges: string, kind: "list" | "tour", criterion: Criterion, answer: string) {
  return markOn(edges, { id: "g", points: 1, kind, criterion }, answer);
}

test.each([
  "1 2 3\n1 2 4\n2 3 2\n3 2 3\n3 2 4",
  "[1, 2, 3], [1,2,4], [2,3,2]; (3,2,3) [3 2 4].",
  "1. 1 -> 2 -> 3\r\n2) 1→2→4\r\n\r\np3: 2-3-2\r\n- 323\r\nPath 5 = n3, n2, n4\r\n1 2 3",
  "{[1,2,3], [1,2,4],\n[2,3,2], [3,2,3], [3,2,4]}",
  "Prime paths:\n1) 1 2 3  2) 1 2 4  3) 2 3 2\np4 = [3,2,3], p5 = [3,2,4]",
  "[123] [124] [232]\n(323) (324)",
  "(1)->(2)->(3)\n(1) (2) (4)\n2.3.2\n3 - 2 - 3\n<3, 2, 4>",
  "1 2 3 (into the loop)\n1 2 4 - past it\n2 3 2: a turn\n3 2 3 # again\n[3, 2, 4] and out",
])("paths are read as people write them: %j", async (answer) => {
  expect(await mark(LOOP, "list", "prime", answer)).toMatchObject({ share: 1, shortfalls: [] });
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
] as const)("under %s, %j gets its reason", async (criterion, answer, hint) => {
  expect(await mark(LOOP, "list", criterion, answer)).toMatchObject({ share: 0, hint });
});

const PRIMES = [
  [1, 2, 3],
  [1, 2, 4],
  [2, 3, 2],
  [3, 2, 3],
  [3, 2, 4],
];
const NUMBERINGS = [
  ...[
    "(N) ",
    "(N)",
    "N)",
    "N) ",
    "[N] ",
    "[N]: ",
    "N. ",
    "N.) ",
    "N: ",
    "N - ",
    "N – ",
    "N\t",
    "N ",
    "#N ",
    "| N | ",
  ],
  ...["Path N - ", "Path N ", "path N. ", "Path #N: ", "Path N) ", "(Path N) ", "Test path N – ", "Pfad N: "],
  ...[
    "PN ",
    "PN - ",
    "pN = ",
    "N. pN = ",
    "**N.** ",
    "- (N) ",
    "* Path N - ",
    "A) ",
    "(A) ",
    "A. ",
    "R. ",
    "(R) ",
  ],
];
const SPELLINGS: ((nodes: number[]) => string)[] = [
  ...[" ", ",", ", ", "-", " - ", " -> ", "-->", "→", ""].map((gap) => (nodes: number[]) => nodes.join(gap)),
  (nodes) => `[${nodes.join(", ")}]`,
  (nodes) => `(${nodes.join(" ")})`,
];

test.each(NUMBERINGS)(
  "paths numbered %j are right, and a wrong one among them stays wrong",
  async (label) => {
    const numbered = (paths: string[]) =>
      paths.map(
        (path, index) =>
          label
            .replaceAll("N", `${index + 1}`)
            .replace("A", "abcdef"[index])
            .replace("R", ["i", "ii", "iii", "iv", "v", "vi"][index]) + path,
      );
    for (const spell of SPELLINGS) {
      const [right, withWrong] = [PRIMES, [...PRIMES, [1, 3, 4]]].map((paths) =>
        numbered(paths.map(spell)).join("\n"),
      );
      expect(await mark(LOOP, "list", "prime", right), right).toMatchObject({ share: 1 });
      expect(await mark(LOOP, "list", "prime", withWrong), withWrong).toMatchObject({ share: 4 / 5 });
    }
  },
);

test("a node's name is not taken for a label", async () => {
  expect((await mark("p1 p2\np2 p3\np2 end", "list", "all", "p1 p2 p3\n2) p1, p2, end")).share).toBe(1);
  expect((await mark("a b\na c", "list", "all", "a) a b\n(b) a-c")).share).toBe(1);
  expect(
    (await mark("start 1\n1 yes\n1 no", "list", "all", "start 1 yes\nPath 2 - start - 1 - no")).share,
  ).toBe(1);
  expect((await mark(LOOP, "list", "prime", "1 2 3\n2 3 2\n3 2 4")).share).toBe(3 / 5);
});

function markComplexity(edges: string, answer: string) {
  return markOn(edges, { id: "g", points: 1, kind: "complexity" }, answer);
}

test.each(["3", "3.", "V(G) = 3", "8 - 7 + 2 = 3"])("the complexity may be written %j", async (answer) => {
  expect((await markComplexity(TWO_DIAMONDS, answer)).share).toBe(1);
});

test("a hint on the complexity is true of the graph", async () => {
  expect((await markComplexity(TWO_DIAMONDS, "9")).hint).toBe(
    "Count the nodes with two ways out, and add one.",
  );
  expect((await markComplexity("1 2\n1 3\n1 4", "1")).hint).toMatch(/a node with three adds two/);
  expect((await markComplexity(TWO_DIAMONDS, "4")).hint).toMatch(/number of paths/);
  expect((await markComplexity(`${LOOP}4 5\n4 6`, "4")).hint).not.toMatch(/number of paths/);
});

test("a wrong path cancels a right one", async () => {
  expect((await mark(LOOP, "list", "prime", "123\n124\n232\n12")).share).toBe(2 / 5);
});

test("any three of the four paths are a basis, and the fourth adds nothing", async () => {
  const paths = ["12457", "12467", "13457", "13467"];
  for (const left of paths)
    expect(
      (await mark(TWO_DIAMONDS, "list", "basis", paths.filter((each) => each !== left).join("\n"))).share,
    ).toBe(1);
  expect((await mark(TWO_DIAMONDS, "list", "basis", paths.join("\n"))).hint).toMatch(
    /1, 3, 4, 6, 7.*combination/,
  );
  expect((await mark(TWO_DIAMONDS, "list", "basis", "12457\n13467")).share).toBe(2 / 3);
});

test("test paths must be whole, and tour each requirement", async () => {
  expect((await mark(LOOP, "tour", "prime", "1 2 4\n1 2 3 2 3 2 4")).share).toBe(1);
  expect((await mark(LOOP, "tour", "prime", "1 2 4\n1 2 3 2 4")).hint).toBe(
    "No path of yours tours [3, 2, 3].",
  );
  expect((await mark(LOOP, "tour", "edge", "1 2 3 2")).share).toBe(0);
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
