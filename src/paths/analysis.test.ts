import { readFileSync } from "node:fs";
import { strFromU8, unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { analysisOf, fixture, parse } from "../../test/core";
import { randomModule } from "../../test/programs";
import { ALL_PATHS_LIMIT, type Analysis, analyse } from "./analysis";
import { CRITERIA, picksPaths } from "./criteria/names";
import { edgesIn, likelyPart } from "./graph/types";
import { describePath, findDescribed, toPath } from "./path";

function ifsInARow(count: number): string {
  return `def f(x):\n${Array.from({ length: count }, (_, index) => `    if x[${index}]:\n        y = 1\n`).join("")}`;
}

/** The rank of the paths' vectors of edge counts, modulo a prime. */
function rankOf({ graph, paths }: Analysis): number {
  const PRIME = 65_521;
  const pivots = new Map<number, number[]>();
  for (const path of paths) {
    let row = graph.edges.map(({ id }) => path.edges.filter((edge) => edge === id).length);
    for (const [at, pivot] of pivots)
      row = row.map((value, index) => (value * pivot[at] - pivot[index] * row[at]) % PRIME);
    if (row.some(Boolean)) pivots.set(row.findIndex(Boolean), row);
  }
  return pivots.size;
}

test("three ifs have eight paths, of which four are kept", () => {
  const { complexity, pathCount, paths } = analysisOf(fixture("constructs.py"), "three_ifs");
  expect([complexity, pathCount, paths.length]).toEqual([4, 8n, 4]);
});

// With 400, any step that enumerated paths would never end.
test.each([40, 400])("%i ifs in a row give one path more, and the true count", (count) => {
  const minimal = analysisOf(ifsInARow(count));
  expect(minimal.paths).toHaveLength(count + 1);
  expect(minimal.pathCount).toBe(2n ** BigInt(count));
  expect(analysisOf(ifsInARow(count), "f", { criterion: "all" }).paths).toHaveLength(ALL_PATHS_LIMIT);
});

test("a loop with no exit ends its paths at the back edge", () => {
  for (const criterion of CRITERIA.filter(picksPaths)) {
    const { graph, paths } = analysisOf(fixture("awkward_results.py"), "naturals", { criterion });
    expect(paths.map(({ edges, result }) => [graph.edges[edges.at(-1)].back, result])).toEqual([
      [true, undefined],
      [true, undefined],
    ]);
  }
});

describe.each([false, true])("on random programs, with split %s", (split) => {
  const module = parse(randomModule(3, 150));
  const [minimal, basis, everyPath] = CRITERIA.filter(picksPaths).map((criterion) =>
    module.functions.map((focal) => analyse(module, focal, { criterion, split })),
  );

  test("minimal paths take every likely edge, and are no more than the complexity", () => {
    for (const { focal, graph, paths, complexity } of minimal) {
      expect(new Set(paths.flatMap(({ edges }) => edges)).size, focal.node.text).toBe(
        edgesIn(likelyPart(graph)).length,
      );
      expect(new Set(paths.flatMap(({ nodes }) => nodes)).size, focal.node.text).toBe(
        graph.nodes.filter(({ unreachable, unlikely }) => !unreachable && !unlikely).length,
      );
      expect(paths.length, focal.node.text).toBeLessThanOrEqual(complexity);
    }
  });

  test("basis paths are independent, and as many as the complexity", () => {
    for (const analysis of basis) {
      expect([analysis.paths.length, rankOf(analysis)], analysis.focal.node.text).toEqual([
        analysis.complexity,
        analysis.complexity,
      ]);
    }
  });

  test("all paths are distinct, as many as counted, and include the other criteria's", () => {
    const others = [minimal, basis];
    for (const [index, { focal, paths, pathCount }] of everyPath.entries()) {
      const listed = new Set(paths.map(({ edges }) => `${edges}`));
      expect(listed.size).toBe(Math.min(Number(pathCount), ALL_PATHS_LIMIT));
      if (pathCount > ALL_PATHS_LIMIT) continue;
      const picked = others.flatMap((analyses) => analyses[index].paths);
      expect(
        picked.filter(({ edges }) => !listed.has(`${edges}`)),
        focal.node.text,
      ).toEqual([]);
    }
  });

  test("a path can be found again from its description", () => {
    for (const { graph, unrolled, paths } of everyPath) {
      const description = describePath(paths.at(-1));
      expect(describePath(toPath(graph, findDescribed(graph, unrolled, description), 0))).toBe(description);
    }
  });
});

test("every function of Python's standard library is analysed", { tags: "slow", timeout: 400_000 }, () => {
  const archive = unzipSync(readFileSync("node_modules/pyodide/python_stdlib.zip"));
  let functions = 0;
  for (const [name, bytes] of Object.entries(archive).filter(([name]) => name.endsWith(".py"))) {
    const module = parse(strFromU8(bytes));
    expect(module.problem, name).toBeUndefined();
    for (const focal of module.functions) {
      const { graph, paths } = analyse(module, focal, { criterion: "minimal" });
      const covered = new Set(paths.flatMap(({ edges }) => edges));
      if (covered.size !== edgesIn(likelyPart(graph)).length)
        expect.fail(`${name}: the paths of ${focal.name} miss an edge`);
      functions++;
    }
    module.root.tree.delete();
  }
  expect(functions).toBeGreaterThan(10_000);
});
