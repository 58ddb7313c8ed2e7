import { counted } from "../base/text/plurals";
import type { GraphAnalysis } from "../paths/analysis";
import { at, type Graph, likelyPart, nodeName } from "../paths/graph/types";
import { describeRequirement, spellNodes } from "../paths/requirements/describe";
import type { Answer, GoalOf } from "../workspace/exercise-schema";
import { type Mark, unmet, type WrittenGoal } from "./goals";
import { independent, rankOf } from "./independence";
import { type TaskSubject, withPathsOf } from "./subject";
import { contains, readTypedPaths, type TypedPath } from "./typed-paths";

// Marks the goals that a student answers in writing. No code runs here.

/** A wrong item cancels a right one, or listing everything would pay. */
function netShare(right: number, wrong: number, total: number): number {
  return total === 0 ? Number(wrong === 0) : Math.max(0, right - wrong) / total;
}

function tally(right: number, wrong: number, total: number): string {
  if (right === total && wrong === 0) return total === 1 ? "Right." : `All ${total} are right.`;
  return `${right} right${wrong > 0 ? `, ${wrong} wrong` : ""}${right < total ? ", and some are missing" : ""}.`;
}

function whyIncomplete(graph: Graph, { text, nodes, problem }: TypedPath): string | undefined {
  if (problem) return problem;
  if (nodes[0] !== 0) return `${text} does not start at the entry, node ${nodeName(graph, 0)}.`;
  const isAtExit = at(graph.outgoing, nodes.at(-1) ?? 0).length === 0;
  return isAtExit ? undefined : `${text} stops before an exit.`;
}

/** Of a walk from the entry to an exit. */
function whyNotAPath({ text, nodes }: TypedPath): string {
  const turnsTwice = nodes.some((node) => nodes.filter((each) => each === node).length > 2);
  return turnsTwice
    ? `${text} turns a loop more than once.`
    : `${text} is not among the paths, in which a loop is left after one turn.`;
}

function whyNotListed({ graph, criterion, requirements }: GraphAnalysis, path: TypedPath): string {
  const { text, nodes, problem } = path;
  if (problem) return problem;
  if (criterion === "edge-pair") return `${text} is not a pair of edges, which has three nodes.`;
  if (criterion !== "prime") return whyIncomplete(graph, path) ?? whyNotAPath(path);
  return requirements.some((each) => contains(each.nodes, nodes))
    ? `${text} is part of a longer simple path, so it is not prime.`
    : `${text} is not simple: only its first and last node may be the same.`;
}

function markList(analysis: GraphAnalysis, typed: TypedPath[]): Mark {
  const { graph, requirements } = analysis;
  const wanted = new Map(requirements.map(({ nodes }) => [spellNodes(graph, nodes), nodes]));
  const wrong = typed.filter(({ text, problem }) => problem || !wanted.has(text));
  const missing = [...wanted].filter(([text]) => !typed.some((path) => path.text === text));
  const right = wanted.size - missing.length;
  const [, absent] = missing[0] ?? [];
  const start = absent?.slice(0, absent.length > 2 ? 2 : 1);
  return {
    share: netShare(right, wrong.length, wanted.size),
    summary: tally(right, wrong.length, wanted.size),
    hint: wrong[0]
      ? whyNotListed(analysis, wrong[0])
      : start && `One that is missing begins ${start.map((node) => nodeName(graph, node)).join(", ")}.`,
    shortfalls: [
      ...wrong.map((path) => ({ key: path.text, text: whyNotListed(analysis, path) })),
      ...missing.map(([text]) => ({ key: text, text: `${text} is missing.` })),
    ],
  };
}

function markBasis({ graph, paths }: GraphAnalysis, typed: TypedPath[]): Mark {
  // Where a loop has no exit, our own paths end at its back edge.
  const isOurs = ({ nodes }: TypedPath): boolean => paths.some((path) => `${path.nodes}` === `${nodes}`);
  const faultOf = (path: TypedPath): string | undefined =>
    isOurs(path) ? undefined : whyIncomplete(graph, path);
  const complete = typed.filter((path) => !faultOf(path));
  const isNew = independent(complete.map(({ nodes }) => nodes));
  const faults = [
    ...typed.flatMap((path) => faultOf(path) ?? []),
    ...complete
      .filter((_, index) => !isNew[index])
      .map(({ text }) => `${text} is a combination of the paths before it, so it adds nothing.`),
  ];
  const [right, total] = [isNew.filter(Boolean).length, rankOf(paths.map(({ nodes }) => nodes))];
  const short = right < total ? ["Some path is not yet a combination of yours. Add another."] : [];
  return {
    share: netShare(right, faults.length, total),
    summary: tally(right, faults.length, total),
    hint: [...faults, ...short][0],
    shortfalls: [...faults, ...short].map((text) => ({ key: text, text })),
  };
}

function markTour({ graph, requirements }: GraphAnalysis, typed: TypedPath[]): Mark {
  const faults = typed.flatMap((path) => whyIncomplete(graph, path) ?? []);
  const complete = typed.filter((path) => !whyIncomplete(graph, path));
  const missing = requirements.filter(({ nodes }) => !complete.some((path) => contains(path.nodes, nodes)));
  const met = requirements.length - missing.length;
  return {
    share: netShare(met, faults.length, requirements.length),
    summary: `${met} of ${requirements.length} toured${faults.length > 0 ? `, and ${counted(faults.length, "line")} wrong` : ""}.`,
    hint: faults[0] ?? (missing[0] && `No path of yours tours ${spellNodes(graph, missing[0].nodes)}.`),
    shortfalls: [
      ...faults.map((text) => ({ key: text, text })),
      ...missing.map(({ key, nodes }) => ({ key, text: `${spellNodes(graph, nodes)} is not toured.` })),
    ],
  };
}

function rightOrWrong(isRight: boolean, hint: string | undefined, answer: string, given: string): Mark {
  const text = `The answer is ${answer}, and not ${given}.`;
  return isRight
    ? { share: 1, summary: "Right.", shortfalls: [] }
    : { share: 0, summary: "Not right.", hint, shortfalls: [{ key: "answer", text }] };
}

function hintOnComplexity({ graph, complexity, pathCount }: GraphAnalysis, given: number): string {
  if (!Number.isInteger(given)) return "Give a whole number.";
  // With a loop there is no end of paths.
  if (BigInt(given) === pathCount && graph.loops.length === 0)
    return "That is the number of paths. The complexity counts only those that are independent.";
  if (given === complexity - 1) return "Code with no decision still has one path.";
  return likelyPart(graph).outgoing.some(({ length }) => length > 2)
    ? "Start from one. A node with two ways out adds one, a node with three adds two, and so on."
    : "Count the nodes with two ways out, and add one.";
}

/** It takes `4.`, and the working before the result, as in `V(G) = 10 - 8 + 2 = 4`. */
function markComplexity(analysis: GraphAnalysis, answer: string): Mark {
  const given = Number(answer.split(/[=:]/).at(-1)?.trim() || Number.NaN);
  const { complexity } = analysis;
  return rightOrWrong(
    given === complexity,
    hintOnComplexity(analysis, given),
    `${complexity}`,
    `"${answer.slice(0, 30)}"`,
  );
}

function markChoice({ options, right }: GoalOf<"choice">, answer: string): Mark {
  const picked = options[Number(answer)];
  const given = picked ? `"${picked.text}"` : "an option that the question no longer has";
  return rightOrWrong(
    picked !== undefined && picked === options[right],
    picked?.hint,
    `"${options[right]?.text}"`,
    given,
  );
}

function markInfeasible({ keys }: GoalOf<"infeasible">, analysis: GraphAnalysis, ticked: string[]): Mark {
  const pick = (isTicked: boolean, isInfeasible: boolean): GraphAnalysis["requirements"] =>
    analysis.requirements.filter(
      ({ key }) => ticked.includes(key) === isTicked && keys.includes(key) === isInfeasible,
    );
  const [right, wrong, missing] = [pick(true, true).length, pick(true, false), pick(false, true)];
  const say = (list: typeof wrong, verdict: string): Mark["shortfalls"] =>
    list.map((each) => ({ key: each.key, text: `${verdict}: ${describeRequirement(analysis, each)}` }));
  return {
    share: netShare(right, wrong.length, right + missing.length),
    summary: tally(right, wrong.length, right + missing.length),
    hint:
      wrong.length > 0
        ? "Some input does follow a path that you marked. Look for it with Try an input."
        : missing.length > 0
          ? "Look for a path whose conditions cannot all hold, given what its statements assign."
          : undefined,
    shortfalls: [...say(wrong, "Feasible"), ...say(missing, "Infeasible")],
  };
}

export function markWritten(goal: WrittenGoal, subject: TaskSubject, answer: Answer | undefined): Mark {
  const text = typeof answer === "string" ? answer.trim() : "";
  const ticked = Array.isArray(answer) ? answer : [];
  if (text === "" && ticked.length === 0) return unmet("Not answered.");
  if (goal.kind === "complexity") return markComplexity(subject.graph("minimal"), text);
  if (goal.kind === "choice") return markChoice(goal, text);
  const analysis = subject.graph(goal.criterion);
  if (goal.kind === "infeasible") return markInfeasible(goal, withPathsOf(goal, analysis), ticked);
  const mark = goal.kind === "tour" ? markTour : goal.criterion === "basis" ? markBasis : markList;
  // Students are not shown the exceptions that ordinary inputs do not raise.
  const graph = likelyPart(analysis.graph);
  return mark({ ...analysis, graph }, readTypedPaths(graph, text));
}
