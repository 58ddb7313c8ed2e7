import type { z } from "zod/mini";
import type { GraphAnalysis } from "../../paths/analysis";
import { likelyPart } from "../../paths/graph/types";
import { met, wrongAnswer } from "../marking/marks";
import { schemaOf } from "./fields";
import type { GoalKind } from "./kind";

const schema = schemaOf("complexity", {});

function hintOn({ graph, complexity, pathCount }: GraphAnalysis, given: number): string {
  if (!Number.isInteger(given)) return "Give a whole number.";
  // A graph with a loop has endlessly many paths, whatever `pathCount` says.
  if (BigInt(given) === pathCount && graph.loops.length === 0)
    return "That is the number of paths. The complexity counts only those that are independent.";
  if (given === complexity - 1) return "Code with no decision still has one path.";
  return likelyPart(graph).outgoing.some(({ length }) => length > 2)
    ? "Start from one. A node with two ways out adds one, a node with three adds two, and so on."
    : "Count the nodes with two ways out, and add one.";
}

export const complexity: GoalKind<z.infer<typeof schema>> = {
  schema,
  name: "State the complexity",
  needs: "graph",
  metBy: "answer",
  hidesAnswers: true,
  defaults: () => ({}),
  describe: () => "State the cyclomatic complexity",
  form: (_, code) => [{ type: "note", label: `The answer is ${code.tryGraph()?.complexity ?? "unknown"}.` }],
  answerBox: () => ({ type: "number" }),

  mark(_, { code, answer }) {
    const analysis = code.graph();
    // The working may stand before the result, as in `V(G) = 10 - 8 + 2 = 4`.
    const given = Number(answer.split(/[=:]/).at(-1)?.trim() || Number.NaN);
    if (given === analysis.complexity) return met("Right.");
    return wrongAnswer(`${analysis.complexity}`, `"${answer.slice(0, 30)}"`, hintOn(analysis, given));
  },
};
