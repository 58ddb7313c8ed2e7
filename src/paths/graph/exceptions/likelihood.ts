import type { Node } from "web-tree-sitter";
import { BUILTIN_EXCEPTIONS } from "../../syntax/builtins";
import { bindingsOf } from "../../syntax/scopes";
import { depthFirstOrder, incomingOf, nodesBefore, nodesThatCanExit } from "../reach";
import { at, type Edge, type Graph } from "../types";
import { descendsFrom, type Hierarchy, hierarchyOf, isFullyKnown, type Thrown } from "./classes";
import { ANY, ANY_FOREIGN, type Hazard } from "./hazards";

/** For each hazard that earlier code has passed without raising: its offset, and the end of the block that it dominates. */
export type PassedHazards = Map<string, { start: number; end: number }>;

const CLASS_NAME = /(^|\.)_*[A-Z]\w*[a-z]\w*$/;
const OTHER_NAMES: Record<string, string> = { IOError: "OSError", EnvironmentError: "OSError" };
const LIBRARY_BASES: Record<string, string> = { JSONDecodeError: "ValueError" };

function isReboundBetween(cause: Node, start: number, end: number): boolean {
  const bindings = [cause, ...cause.descendantsOfType("identifier")].flatMap(bindingsOf);
  const scope = cause.tree.rootNode.descendantForIndex(start, end) ?? cause;
  const updates = scope
    .descendantsOfType("augmented_assignment")
    .filter((update) => cause.text.split(/\W/).includes(update.firstChild?.text ?? ""));
  return [...bindings.map(({ node }) => node), ...updates].some(
    ({ startIndex }) => start <= startIndex && startIndex < end,
  );
}

/** Drops the hazards that earlier code in the same block would have met first, and notes the others. */
export function notYetPassed(passed: PassedHazards, code: Node, hazards: Hazard[]): Hazard[] {
  let holder = code;
  while (holder.parent && !/^(block|elif_clause|case_clause)$/.test(holder.type)) holder = holder.parent;
  const keyOf = ({ name, cause }: Hazard): string => `${name} ${cause?.text}`;
  const start = code.startIndex;
  const fresh = hazards.filter((hazard) => {
    const earlier = passed.get(keyOf(hazard));
    const isAfter = earlier && earlier.start < start && start < earlier.end;
    return !hazard.cause || !isAfter || isReboundBetween(hazard.cause, earlier.start, start);
  });
  for (const hazard of fresh) passed.set(keyOf(hazard), { start, end: holder.endIndex });
  return fresh;
}

function isCaughtBy(hierarchy: Hierarchy, { name }: Hazard, handled: string): boolean {
  if (name === ANY || name === ANY_FOREIGN) return /^(Base)?Exception$/.test(handled);
  const base = OTHER_NAMES[handled] ?? handled;
  return (
    handled.endsWith(`.${name}`) ||
    name === base ||
    descendsFrom(hierarchy, LIBRARY_BASES[name] ?? name, base)
  );
}

/** Those that no handler on the way has caught. */
export function hazardsLeft(hierarchy: Hierarchy, { hazards = [{ name: ANY }], ruledOut }: Thrown): Hazard[] {
  return hazards.filter((hazard) => !ruledOut.some((handled) => isCaughtBy(hierarchy, hazard, handled)));
}

/** Why the way from an exception to a handler of these classes is unlikely, if it is. */
export function whyUnlikely(root: Node, thrown: Thrown, classes: string[]): Edge["unlikely"] {
  const hierarchy = hierarchyOf(root);
  if (thrown.explicit) {
    const { name = "", exact } = thrown;
    const mayCatch = (each: string): boolean =>
      !CLASS_NAME.test(each) || descendsFrom(hierarchy, name, OTHER_NAMES[each] ?? each);
    return exact && isFullyKnown(hierarchy, name) && !classes.some(mayCatch) ? "remote" : undefined;
  }
  const isOwn = (name: string): boolean => hierarchy.has(name) && !BUILTIN_EXCEPTIONS.has(name);
  const mayCatch = (hazard: Hazard): boolean =>
    hazard.name === ANY ||
    classes.some((each) =>
      hazard.name === ANY_FOREIGN
        ? !isOwn(each)
        : !CLASS_NAME.test(each) || isCaughtBy(hierarchy, hazard, each),
    );
  const caught = hazardsLeft(hierarchy, thrown).filter(mayCatch);
  if (caught.some(({ name, isSeldom }) => !isSeldom || classes.includes(name))) return undefined;
  return caught.length > 0 ? "seldom" : "remote";
}

/** Makes likely each edge that is only `seldom`. If there is none, it takes the one whose code makes the most calls and lookups. */
function makeLikely({ nodes }: Graph, edges: Edge[]): void {
  const size = ({ from }: Edge): number =>
    at(nodes, from).statements.at(-1)?.text.match(/[.([]/g)?.length ?? 0;
  const seldom = edges.filter(({ unlikely }) => unlikely === "seldom");
  const admitted = seldom.length > 0 ? seldom : edges.toSorted((a, b) => size(b) - size(a)).slice(0, 1);
  for (const edge of admitted) edge.unlikely = undefined;
}

/** Marks the nodes that only an unlikely swallowing leads to, unless some code is reached in no other way. */
function markUnlikelyNodes(graph: Graph): void {
  const isUsual = ({ unlikely, label }: Edge): boolean => !unlikely || label !== "swallowed";
  if (graph.edges.every(isUsual)) return;
  const usual = new Set(depthFirstOrder(graph, [0], isUsual));
  // A `finally` stands in several nodes.
  const codeOf = (node: number): string[] =>
    at(graph.nodes, node).statements.map(({ line, text }) => `${line} ${text}`);
  const usualCode = new Set([...usual].flatMap(codeOf));
  const others = graph.nodes.filter(({ id, unreachable }) => !unreachable && !usual.has(id));
  const needed = others.map(({ id }) => id).filter((id) => codeOf(id).some((code) => !usualCode.has(code)));
  const before = nodesBefore(graph, needed, ({ from }) => !usual.has(from));
  const kept = new Set(depthFirstOrder(graph, [...before], isUsual));
  for (const node of others.filter(({ id }) => !kept.has(id))) {
    node.unlikely = true;
    for (const edge of at(graph.outgoing, node.id)) edge.unlikely = "remote";
  }
}

/** Criteria see only likely edges. So edges are made likely until those reach all code, and lead from it to an exit. */
export function keepConnected(graph: Graph): void {
  const isLikely = ({ unlikely }: Edge): boolean => !unlikely;
  if (graph.edges.every(isLikely)) return;
  markUnlikelyNodes(graph);
  const mayBeLikely = ({ from, to }: Edge): boolean =>
    !at(graph.nodes, from).unlikely && !at(graph.nodes, to).unlikely;
  // Nodes are numbered as they were built, so each has a way in from an earlier one.
  for (const [node, incoming] of incomingOf(graph).entries()) {
    const forward = incoming.filter((edge) => !edge.back && mayBeLikely(edge));
    const outgoing = at(graph.outgoing, node).filter(mayBeLikely);
    if (!forward.some(isLikely)) makeLikely(graph, forward);
    if (!outgoing.some(isLikely)) makeLikely(graph, outgoing);
  }
  for (;;) {
    const canExit = nodesThatCanExit(graph, isLikely);
    const waysOut = graph.edges.filter(
      (edge) => mayBeLikely(edge) && !canExit.has(edge.from) && canExit.has(edge.to),
    );
    if (waysOut.length === 0) return;
    makeLikely(graph, waysOut);
  }
}
