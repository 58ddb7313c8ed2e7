import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { analysisOf, fixture } from "../../../test/core";
import { analyseEdges, type GraphAnalysis, tryBareAnalysis } from "../analysis";
import type { Criterion } from "../criteria/names";
import { nodeName } from "../graph/types";
import { SAMPLE_SIZE } from "./budget";
import { patternOf, sideTripPatternOf, spell } from "./patterns";

const SEED = { seed: 5, numRuns: 150 };

type Walk = string[];

const named = ({ graph }: GraphAnalysis, nodes: number[]): Walk => nodes.map((id) => nodeName(graph, id));
const listed = (analysis: GraphAnalysis) =>
  analysis.requirements.map(({ nodes }) => named(analysis, nodes).join(" "));
const holds = (outer: Walk, inner: Walk) => ` ${outer.join(" ")} `.includes(` ${inner.join(" ")} `);
const sorted = (items: string[]) => [...new Set(items)].sort();

describe.each(JSON.parse(fixture("graphs.json")))("the published graph $name", (published) => {
  test.each(["prime", "edge-pair"] as const)("has its %s requirements", (criterion) => {
    expect(listed(analyseEdges(published.edges.join("\n"), criterion))).toEqual(published[criterion]);
  });
});

test("the published graphs' 30 prime paths take 13 test paths, one more than the fewest", () => {
  const counts = JSON.parse(fixture("graphs.json")).map(
    ({ edges }) => analyseEdges(edges.join("\n"), "prime").paths.length,
  );
  expect(counts).toEqual([6, 5, 2]);
});

const name = fc.constantFrom(..."abcdefg");
const edgeLists = fc
  .uniqueArray(fc.tuple(name, name), { minLength: 1, maxLength: 12, size: "max", selector: String })
  .map((edges) => edges as [string, string][]);
const textOf = (edges: Walk[]) => edges.map((edge) => edge.join(" ")).join("\n");

/** Every walk of up to so many edges among the nodes that the start reaches. */
function walksOf(edges: Walk[], longest: number, keeps = (_: Walk) => true): Walk[] {
  const reachable = new Set([edges[0][0]]);
  for (const node of reachable) for (const [from, to] of edges) if (from === node) reachable.add(to);
  const walks = [...reachable].map((node) => [node]);
  for (const walk of walks) {
    if (walk.length > longest) continue;
    walks.push(
      ...edges
        .filter(([from]) => from === walk.at(-1))
        .map(([, to]) => [...walk, to])
        .filter(keeps),
    );
  }
  return walks;
}

const isSimple = (walk: Walk) =>
  [walk.slice(1), walk.slice(0, -1)].every((part) => new Set(part).size === part.length);
const maximal = (walks: Walk[]) =>
  walks.filter((a) => !walks.some((b) => b.length > a.length && holds(b, a)));

const BRUTE_FORCE: Partial<Record<Criterion, (edges: Walk[]) => Walk[]>> = {
  node: (edges) => walksOf(edges, 0),
  edge: (edges) => maximal(walksOf(edges, 1)),
  "edge-pair": (edges) => maximal(walksOf(edges, 2)),
  prime: (edges) => maximal(walksOf(edges, 99, isSimple)),
};

function expectWalksFromTheStart(analysis: GraphAnalysis, edges: Walk[]) {
  const canAllEnd = !analysis.warnings?.some((warning) => warning.includes("can end"));
  for (const walk of analysis.paths.map(({ nodes }) => named(analysis, nodes))) {
    expect(walk[0]).toBe(edges[0][0]);
    expect(
      walk.slice(1).filter((to, index) => !edges.some((edge) => `${edge}` === `${walk[index]},${to}`)),
    ).toEqual([]);
    if (canAllEnd) expect(edges.filter(([from]) => from === walk.at(-1))).toEqual([]);
  }
}

test.each(Object.keys(BRUTE_FORCE) as Criterion[])(
  "%s agrees with brute force, and its test paths tour it all",
  (criterion) => {
    fc.assert(
      fc.property(edgeLists, (edges) => {
        const analysis = analyseEdges(textOf(edges), criterion);
        const expected = BRUTE_FORCE[criterion](edges);
        expect(listed(analysis).toSorted()).toEqual(sorted(expected.map((walk) => walk.join(" "))));
        expectWalksFromTheStart(analysis, edges);

        const paths = analysis.paths.map(({ nodes }) => named(analysis, nodes));
        const tourers = expected.map((walk) => paths.filter((path) => holds(path, walk)));
        expect(tourers.filter((each) => each.length === 0)).toEqual([]);
        expect(
          paths.filter((path) => !tourers.some((each) => each.length === 1 && each[0] === path)),
        ).toEqual([]);
        for (const [index, { tours }] of analysis.paths.entries()) {
          const toured = analysis.requirements.filter(({ nodes }) =>
            holds(paths[index], named(analysis, nodes)),
          );
          expect(tours).toEqual(toured.map(({ id }) => id));
        }
      }),
      SEED,
    );
  },
);

test.each(["minimal", "basis", "all"] as const)(
  "%s gives a bare graph whole paths that take every edge",
  (criterion) => {
    fc.assert(
      fc.property(edgeLists, (edges) => {
        const analysis = analyseEdges(textOf(edges), criterion);
        expectWalksFromTheStart(analysis, edges);
        expect(new Set(analysis.paths.flatMap((path) => path.edges)).size).toBe(analysis.graph.edges.length);
        if (criterion === "basis") expect(analysis.paths).toHaveLength(analysis.complexity);
      }),
      { ...SEED, numRuns: 1000 },
    );
  },
);

const annotated = edgeLists.chain((edges) => {
  const nodes = [...new Set(edges.flat())];
  return fc.record({
    edges: fc.constant(edges),
    defs: fc.subarray(nodes, { minLength: 1, maxLength: Math.min(3, nodes.length) }),
    uses: fc.subarray([...nodes.map((node) => [node]), ...edges], { minLength: 1 }),
  });
});
type Annotated = { edges: Walk[]; defs: string[]; uses: Walk[] };

const annotatedText = ({ edges, defs, uses }: Annotated) =>
  [textOf(edges), ...defs.map((node) => `def(${node}) = x`), ...uses.map((use) => `use(${use}) = x`)].join(
    "\n",
  );

function duPathsOf({ edges, defs, uses }: Annotated) {
  return walksOf(edges, 99, isSimple)
    .filter(
      (walk) =>
        walk.length > 1 && defs.includes(walk[0]) && !walk.slice(1, -1).some((node) => defs.includes(node)),
    )
    .flatMap((walk) =>
      uses.filter(([node]) => node === walk.at(-1)).map((use) => ({ use, walk: [...walk, ...use.slice(1)] })),
    );
}

function placesOf(analysis: GraphAnalysis) {
  return analysis.requirements.map(({ detail: { definition, use } }) => {
    const place =
      use && (use.edge === undefined ? [use.node] : [use.node, analysis.graph.edges[use.edge].to]);
    return { from: nodeName(analysis.graph, definition.node), to: place && named(analysis, place) };
  });
}

test("the data-flow criteria agree with brute force", () => {
  fc.assert(
    fc.property(annotated, (sample) => {
      const expected = duPathsOf(sample);
      const [defs, uses, paths] = (["all-defs", "all-uses", "all-du-paths"] as const).map((criterion) =>
        analyseEdges(annotatedText(sample), criterion),
      );
      expect(
        placesOf(defs)
          .map(({ from }) => from)
          .sort(),
      ).toEqual(sorted(expected.map(({ walk }) => walk[0])));
      expect(
        placesOf(uses)
          .map(({ from, to }) => `${from} ${to}`)
          .sort(),
      ).toEqual(sorted(expected.map(({ walk, use }) => `${walk[0]} ${use}`)));
      const duPaths = sorted(expected.map(({ walk }) => walk.join(" ")));
      expect(listed(paths).sort()).toEqual(duPaths);
      for (const analysis of [defs, uses, paths]) {
        expectWalksFromTheStart(analysis, sample.edges);
        for (const { nodes } of analysis.requirements) {
          expect(duPaths).toContain(named(analysis, nodes).join(" "));
          expect(
            analysis.paths.some((path) => holds(named(analysis, path.nodes), named(analysis, nodes))),
          ).toBe(true);
        }
      }
    }),
    SEED,
  );
});

/** Whether the walk has the route's edges in order, with no step out of a banned node between them. */
function toursLoosely(walk: Walk, route: Walk, banned: string[], isBegun = false): boolean {
  if (route.length < 2 || walk.length < 2) return route.length < 2;
  const fits = walk[0] === route[0] && walk[1] === route[1];
  return (
    (fits && toursLoosely(walk.slice(1), route.slice(1), banned, true)) ||
    (!(isBegun && banned.includes(walk[0])) && toursLoosely(walk.slice(1), route, banned, isBegun))
  );
}

function carries(walk: Walk, from: string, use: Walk, defs: string[]): boolean {
  return walk.some((node, start) => {
    const kill = walk.findIndex((each, index) => index > start && defs.includes(each));
    const isUse = (_, index) =>
      index > start && (kill < 0 || index <= kill) && `${walk.slice(index, index + use.length)}` === `${use}`;
    return node === from && walk.some(isUse);
  });
}

test("a walk meets a requirement, directly or with side trips, just when brute force says so", () => {
  const criteria = fc.constantFrom(
    "node",
    "edge",
    "edge-pair",
    "prime",
    "all-defs",
    "all-uses",
    "all-du-paths",
  );
  const seen = { met: 0, missed: 0, sideTrips: 0 };
  fc.assert(
    fc.property(
      annotated,
      criteria,
      fc.array(fc.nat(), { maxLength: 14, size: "max" }),
      (sample, criterion, choices) => {
        const analysis = analyseEdges(annotatedText(sample), criterion);
        const { graph } = analysis;
        const taken = [];
        for (const choice of choices) {
          const ways = graph.outgoing[taken.at(-1)?.to ?? 0];
          if (ways.length > 0) taken.push(ways[choice % ways.length]);
        }
        const walk = named(analysis, [0, ...taken.map(({ to }) => to)]);
        const matches = (pattern: string) => new RegExp(pattern).test(spell(taken.map(({ id }) => id)));
        for (const [index, { nodes, ways }] of analysis.requirements.entries()) {
          const [[target]] = ways;
          const route = named(analysis, nodes);
          const isMet = matches(patternOf(graph, target, new Map()));
          seen[isMet ? "met" : "missed"]++;
          if (target.kind === "flow") {
            const { from, to } = placesOf(analysis)[index];
            expect(isMet).toBe(
              (to ? [to] : sample.uses).some((use) => carries(walk, from, use, sample.defs)),
            );
            continue;
          }
          expect(isMet).toBe(holds(walk, route));
          if (route.length === 1) continue;
          const loosely = sideTripPatternOf(graph, target);
          const isToured = loosely === undefined ? isMet : matches(loosely);
          expect(isToured).toBe(toursLoosely(walk, route, criterion === "all-du-paths" ? sample.defs : []));
          seen.sideTrips += Number(isToured && !isMet);
        }
      },
    ),
    { ...SEED, numRuns: 1500 },
  );
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(30);
});

describe("an edge list", () => {
  test("may be written as exercise sheets write it", () => {
    const text = "\uFEFF# A loop\r\n(1, 2)\r\n2->3  # the body\r\n\r\n3 → 2\r\n2\tend;\r\n1 2\r\n";
    expect(listed(analyseEdges(text, "edge"))).toEqual(["1 2", "2 3", "2 end", "3 2"]);
  });

  test.each([
    ["", "There is no edge"],
    ["1 2\n2 3 4", "Line 2: An edge is two node names, such as “1 2”, but “2 3 4” has 3."],
    ["1 2\n3", "Line 2: An edge is two node names"],
    ["1 2\ndef(3) = x", "Line 2: No edge has a node named “3”."],
    ["1 2\nuse(2, 1) = x", "Line 2: There is no edge from “2” to “1”."],
    ["1 2\ndef(1, 2) = x", "Line 2: def takes a node"],
  ])("is refused with its cause: %j", (text, message) => {
    expect(tryBareAnalysis(text, "prime")).toContain(message);
  });

  test("warns of nodes that cannot be reached, and of those that cannot end", () => {
    expect(analyseEdges("1 2\n2 1\n3 2", "node")).toMatchObject({
      requirements: [{ nodes: [0] }, { nodes: [1] }],
      warnings: [
        expect.stringContaining("does not lead to 3"),
        expect.stringContaining("No path from 1, 2 can end"),
      ],
    });
  });
});

describe("where requirements explode", () => {
  const diamonds = (count: number) =>
    Array.from({ length: count }, (_, n) => `${n} a${n}\n${n} b${n}\na${n} ${n + 1}\nb${n} ${n + 1}`).join(
      "\n",
    );

  test("a list that just fits is whole", () => {
    const { requirements, caveat } = analyseEdges(diamonds(12), "prime");
    expect([requirements.length, caveat]).toEqual([4096, undefined]);
  });

  test.each([
    ["prime", diamonds(60), "Edge pair"],
    ["prime", `${diamonds(60)}\n60 0\n60 end`, "Edge pair"],
    ["all-du-paths", `${diamonds(60)}\ndef(0) = x\nuse(60) = x`, "All uses"],
  ] as const)("%s stops, says so, and names a weaker criterion", (criterion, text, weaker) => {
    const { requirements, caveat } = analyseEdges(text, criterion);
    expect(requirements).toHaveLength(SAMPLE_SIZE);
    expect(caveat).toMatch(new RegExp(`too many requirements.*${weaker}`));
  });
});

test("a path that could leave its loop does not end inside another", () => {
  const source = "def f(a, b):\n    while True:\n        if a(): break\n        while b(): pass";
  expect(analysisOf(source, "f", { criterion: "all" }).paths.map(({ result }) => result?.text)).toEqual([
    "None",
    "None",
    "None",
  ]);
});
