import { expect, test } from "vitest";
import { analysisOf } from "../../../../test/core";
import { likelyPart } from "../../../paths/graph/types";
import { layOutCode } from "./layout";

test("a node that only unlikely edges lead to is drawn once a call has taken them", () => {
  const { graph } = analysisOf("def f(lock, n):\n    with lock:\n        assert n\n    return n\n");
  const labels = (taken: number[]) =>
    layOutCode(likelyPart(graph, new Set(taken))).shapes.map(({ label }) => label);
  expect(labels([])).not.toContain("swallowed by lock");
  expect(labels(graph.edges.map(({ id }) => id))).toContain("swallowed by lock");
});
