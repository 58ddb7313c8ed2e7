import { GraphTooLarge, at, type Edge, type Graph, type Loop } from "../graph/types";
import { getOrInsert } from "../../base/collections";
import { nodesThatCanExit } from "../graph/reach";

/** Only a bare graph, whose loops can overlap, comes near these. */
const MAX_STAGES = 200_000;
const MAX_WORK = 3_000_000;

/** A node of the graph, at a point where some of the loops around it have had their turn. */
export interface Stage {
  node: number;
  turned: Loop[];
  steps: Step[];
  /** How many paths go on from here. A stage with no steps ends one. */
  pathCount: bigint;
}

export interface Step {
  edge: Edge;
  to: Stage;
  /** The loop that this step leaves without ever entering it. */
  skips?: Loop;
}

/**
 * The graph without its cycles: its routes from the first stage are exactly the function's paths.
 * A path turns each loop at most once. After that turn it leaves by the loop's test or, from
 * `while True`, by a second turn that breaks out. States come in topological order.
 */
export function unroll(graph: Graph): Stage[] {
  const members = new Map(graph.loops.map((loop) => [loop, new Set(loop.nodes)]));
  const loopAt = new Map(graph.loops.map((loop) => [loop.header, loop]));
  const holds = (loop: Loop, node: number): boolean => members.get(loop)?.has(node) ?? false;
  const tests = new Map(
    graph.loops.flatMap((loop) => testNodes(graph, loop).map((node) => [node, loop] as const)),
  );
  const states = new Map<string, Stage>();
  const canExit = nodesThatCanExit(graph);

  let work = 0;
  const stageAt = (node: number, turned: Loop[]): Stage => {
    const key = `${node} ${turned.map(({ header }) => header)}`;
    const stage = getOrInsert(states, key, () => ({ node, turned, steps: [], pathCount: 0n }));
    work += 1 + turned.length;
    if (states.size > MAX_STAGES || work > MAX_WORK)
      throw new GraphTooLarge("its loops overlap in too many ways");
    return stage;
  };

  const stepsFrom = ({ node, turned }: Stage): Step[] =>
    at(graph.outgoing, node).flatMap((edge): Step[] => {
      const tested = tests.get(node);
      const isLastTest = tested !== undefined && turned.includes(tested);
      if (isLastTest && (edge.enters === tested.header || edge.kind === "exception")) return [];
      const turning = edge.back ? loopAt.get(edge.to) : undefined;
      if (turning && turned.includes(turning)) return [];
      const still = turned.filter((loop) => holds(loop, edge.to));
      const leaves =
        tested && !holds(tested, edge.to) && edge.enters === undefined && edge.kind !== "exception";
      const to = stageAt(edge.to, turning ? [...still, turning] : still);
      return [{ edge, to, skips: leaves && !isLastTest ? tested : undefined }];
    });

  const finished: Stage[] = [];
  const opened = new Set<Stage>();
  const pending: [Stage, boolean][] = [[stageAt(0, []), false]];
  for (let top = pending.pop(); top; top = pending.pop()) {
    const [stage, isExplored] = top;
    if (isExplored) {
      stage.steps = stage.steps.filter(({ to }) => to.pathCount > 0n);
      const isEndless = stage.turned.at(-1)?.header === stage.node && !canExit.has(stage.node);
      const isEnd = at(graph.nodes, stage.node).exit !== undefined || isEndless;
      stage.pathCount = stage.steps.reduce((sum, { to }) => sum + to.pathCount, 0n) || (isEnd ? 1n : 0n);
      if (stage.pathCount > 0n) finished.push(stage);
    } else if (!opened.has(stage)) {
      opened.add(stage);
      stage.steps = stepsFrom(stage);
      pending.push([stage, true], ...stage.steps.map(({ to }): [Stage, boolean] => [to, false]));
    }
  }
  return finished.reverse();
}

/** The nodes of a loop's own test: its header, or several once conditions are split. */
function testNodes(graph: Graph, loop: Loop): number[] {
  if (!loop.endsAtHeader) return [];
  const inside = new Set(loop.nodes);
  const found = new Set([loop.header]);
  for (const node of found) {
    for (const edge of at(graph.outgoing, node)) {
      if (edge.enters !== loop.header && edge.kind !== "exception" && inside.has(edge.to)) found.add(edge.to);
    }
  }
  return [...found];
}
