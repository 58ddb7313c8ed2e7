import type { Node } from "web-tree-sitter";
import { componentsOf, nodesBefore } from "../../graph/reach";
import { at, type Edge, edgesWithin, type Graph } from "../../graph/types";
import { Allowance } from "../../requirements/allowance";
import { duPaths } from "../../requirements/data-flow";
import { routesOfEvaluation } from "../../requirements/mcdc";
import { nodesOf, type Route, type Target } from "../../requirements/types";

const MAX_COURSES = 16;
const MAX_APPROACHES = 12;

/** A family of walks that the prover can run on symbols. */
export interface Course extends Route {
  /** For a position on the route, the other edges that a walk may take there, as often as it likes. */
  wanders: Map<number, Edge[]>;
  /** An operand that is evaluated after the last edge, and its truth. */
  ending?: { operand: Node; value: boolean };
}

export interface Courses {
  courses: Course[];
  /** Whether every walk in question is on one of them. If not, they prove nothing. */
  isAll: boolean;
}

/** Any def-clear walk is a du-path with def-clear cycles at its nodes. */
function coursesOfFlow(graph: Graph, { variable, definition, uses }: Target & { kind: "flow" }): Courses {
  const isClear = ({ id }: Edge): boolean => !variable.kills.has(id);
  const components = componentsOf(graph, isClear);
  const cycling = graph.edges.filter(
    (edge) => isClear(edge) && components[edge.from] === components[edge.to],
  );
  const allowance = new Allowance(MAX_COURSES);
  const courses: Course[] = [];
  for (const { use, route } of duPaths(graph, { ...variable, uses }, definition, allowance)) {
    if (!allowance.item(0)) break;
    const arrival = route.edges.length - Number(use.edge !== undefined);
    const wanders = nodesOf(graph, route).flatMap((node, position): [number, Edge[]][] => {
      const within = cycling.filter(({ from }) => components[from] === components[node]);
      const isFree = position > 0 && position <= arrival - Number(use.once ?? false);
      return isFree && within.length > 0 ? [[position, within]] : [];
    });
    courses.push({ ...route, wanders: new Map(wanders) });
  }
  return { courses, isAll: !allowance.isSpent };
}

/** The ways in which a call can meet the target. Each starts where the target does, and not at the entry. */
export function coursesOf(graph: Graph, target: Target): Courses {
  if (target.kind === "tour") return { courses: [{ ...target.route, wanders: new Map() }], isAll: true };
  if (target.kind === "flow") return coursesOfFlow(graph, target);
  const { routes, isAll } = routesOfEvaluation(graph, target);
  const [operand, value] = [target.decision.clauses.at(-1)?.untested, target.values.at(-1)];
  const ending = operand && value !== undefined ? { operand, value } : undefined;
  return { courses: routes.map((route) => ({ ...route, wanders: new Map(), ending })), isAll };
}

/** The course after anything at all that can come before it. */
export function fromAnywhere(graph: Graph, course: Course): Course {
  const before = nodesBefore(graph, [course.start]);
  const within = graph.edges.filter(({ to }) => before.has(to));
  return { ...course, wanders: new Map([...course.wanders, [0, within]]) };
}

/** The course after each route from the entry, with any number of turns at each loop's header. */
export function fromEntry(graph: Graph, course: Course): Courses {
  const leading = nodesBefore(graph, [course.start], ({ back }) => !back);
  const turnsAt = (node: number): Edge[] | undefined => {
    const loop = graph.loops.find(({ header }) => header === node);
    return loop && edgesWithin(graph, loop);
  };
  const courses: Course[] = [];
  const pending = [{ node: 0, edges: [] as number[] }];
  for (let top = pending.pop(); top; top = pending.pop()) {
    if (courses.length === MAX_APPROACHES) return { courses, isAll: false };
    const { node, edges } = top;
    if (node !== course.start) {
      const onward = at(graph.outgoing, node).filter(({ back, to }) => !back && leading.has(to));
      pending.push(...onward.map(({ id, to }) => ({ node: to, edges: [...edges, id] })).reverse());
      continue;
    }
    const wanders = new Map(
      [...course.wanders].map(([position, within]) => [edges.length + position, within]),
    );
    for (const [position, each] of nodesOf(graph, { start: 0, edges }).entries()) {
      const turns = turnsAt(each);
      if (turns) wanders.set(position, turns);
    }
    courses.push({ ...course, start: 0, edges: [...edges, ...course.edges], wanders });
  }
  return { courses, isAll: true };
}
