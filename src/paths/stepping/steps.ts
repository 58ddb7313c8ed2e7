import type { CallTrace, Recording, StepEvent } from "../../runtime/protocol";
import { at, type Graph, nodeHoldsLine } from "../graph/types";
import { nodesAlong } from "../path";
import { walk } from "../trace/walk";

export interface ShownVariable {
  name: string;
  value: string;
  /** Since the step before, in the same call. */
  isChanged: boolean;
}

/** A moment of a recording, placed on the graph. */
export interface RecordedStep {
  line: number;
  /** The whole walk of the innermost call of the focal function, and how many of its edges are behind. */
  edges: number[];
  taken: number;
  /** None in a `finally` that an exception without an edge is passing through. */
  node: number | undefined;
  function: string;
  isFocal: boolean;
  depth: number;
  variables: ShownVariable[];
  event?: StepEvent;
}

type Recorded = Recording["steps"][number];

/** Follows one call along its walk. */
interface CallCursor {
  edges: number[];
  nodes: number[];
  /** After each number of signals, the first and the last place on the walk where the call can be. */
  windows: [number, number][];
  place: number;
  last?: RecordedStep;
}

function cursorFor(graph: Graph, trace: CallTrace): CallCursor {
  const { edges } = walk(graph, trace);
  const { start, states } = graph.walker;
  let [state, window] = [start.to, [0, start.edges.length] as [number, number]];
  const windows = [window];
  for (const signal of trace.signals) {
    const move = at(states, state).moves[signal];
    if (move?.edges.length) window = [window[1] + 1, window[1] + move.edges.length];
    state = move?.to ?? state;
    windows.push(window);
  }
  return { edges, nodes: nodesAlong(graph, edges), windows, place: 0 };
}

function placeOf(graph: Graph, { nodes, windows, place }: CallCursor, step: Recorded): number {
  if (!step.isFocal || step.event?.kind === "yields") return place;
  if (step.event) return nodes.length - 1;
  const [first, last] = windows[step.signals] ?? [place, place];
  for (let next = Math.max(first, place); next <= Math.min(last, nodes.length - 1); next++)
    if (nodeHoldsLine(at(graph.nodes, at(nodes, next)), step.line)) return next;
  return place;
}

/** A `case`, a handler or an operand is no statement, so Python reports no step for it. */
function decisionsBefore(graph: Graph, { nodes, place, last }: CallCursor, next: number): RecordedStep[] {
  return nodes.slice(place + 1, next).flatMap((node, index) => {
    const { kind, statements } = at(graph.nodes, node);
    const line = statements.at(-1)?.line;
    if (!last || kind !== "decision" || line === undefined) return [];
    const variables = last.variables.map((each) => ({ ...each, isChanged: false }));
    return [{ ...last, line, node, taken: place + 1 + index, variables, event: undefined }];
  });
}

export function stepsOf(graph: Graph, { traces, steps }: Recording): RecordedStep[] {
  const cursors = traces.map((trace) => cursorFor(graph, trace));
  const frames: (Map<string, string> | undefined)[] = [];
  return steps.flatMap((recorded) => {
    const cursor = cursors[recorded.call];
    if (!cursor) return [];
    const { line, isFocal, depth, event } = recorded;
    const place = placeOf(graph, cursor, recorded);
    const passed = decisionsBefore(graph, cursor, place);
    const node = at(cursor.nodes, place);
    const isOnGraph = !isFocal || event !== null || nodeHoldsLine(at(graph.nodes, node), line);
    const before = frames[depth];
    const step: RecordedStep = {
      line,
      edges: cursor.edges,
      taken: place,
      node: isOnGraph ? node : undefined,
      function: recorded.function,
      isFocal,
      depth,
      variables: recorded.variables.map(([name, value]) => ({
        name,
        value,
        isChanged: before !== undefined && before.get(name) !== value,
      })),
      event: event ?? undefined,
    };
    frames.length = depth;
    if (!event || event.kind === "yields") frames[depth] = new Map(recorded.variables);
    cursor.place = place;
    if (isFocal) cursor.last = step;
    return [...passed, step];
  });
}
