import { counted } from "../nets/counted";
import type { GraphAnalysis } from "../paths/analysis";
import { at, type Graph, nodeName } from "../paths/graph/types";
import { describeRequirement, spellNodes } from "../paths/requirements/describe";
import type { Answer, GoalOf } from "../workspace/exercise-schema";
import { type Mark, unmet, type WrittenGoal } from "./goals";
import { independent, rankOf } from "./independence";
import type { TaskSubject } from "./subject";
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

function whyNotListed({ graph, criterion, requirements }: GraphAnalysis, path: TypedPath): string {
  const { text, nodes, problem } = path;
  if (problem) return problem;
  if (criterion === "edge-pair") return `${text} is not a pair of edges, which has three nodes.`;
  if (criterion !== "prime") return whyIncomplete(graph, path) ?? `${text} turns a loop more than once.`;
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
  const start = missing[0]?.[1].slice(0, -1).slice(0, 2);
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
  const short =
    right < total ? ["A basis has as many independent paths as the complexity. Add another."] : [];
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

function rightOrWrong(isRight: boolean, hint: string | undefined, answer: string): Mark {
  return isRight
    ? { share: 1, summary: "Right.", shortfalls: [] }
    : {
        share: 0,
        summary: "Not right.",
        hint,
        shortfalls: [{ key: "answer", text: `The answer is ${answer}` }],
      };
}

function markComplexity({ complexity, pathCount }: GraphAnalysis, answer: string): Mark {
  const given = Number(answer);
  const hint = !Number.isInteger(given)
    ? "Give a whole number."
    : BigInt(given) === pathCount
      ? "That is the number of paths. The complexity counts only those that are independent."
      : given === complexity - 1
        ? "Code with no decision still has one path."
        : "Count the nodes with two ways out, and add one.";
  return rightOrWrong(given === complexity, hint, `${complexity}.`);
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
          ? "Look for two conditions on one path that cannot both hold."
          : undefined,
    shortfalls: [...say(wrong, "Feasible"), ...say(missing, "Infeasible")],
  };
}

export function markWritten(goal: WrittenGoal, subject: TaskSubject, answer: Answer | undefined): Mark {
  const text = typeof answer === "string" ? answer.trim() : "";
  const ticked = Array.isArray(answer) ? answer : [];
  if (text === "" && ticked.length === 0) return unmet("Not answered.");
  if (goal.kind === "complexity") return markComplexity(subject.graph("minimal"), text);
  if (goal.kind === "choice") {
    const hint = goal.options[Number(text)]?.hint;
    return rightOrWrong(text === `${goal.right}`, hint, `"${goal.options[goal.right]?.text}"`);
  }
  const analysis = subject.graph(goal.criterion);
  if (goal.kind === "infeasible") return markInfeasible(goal, analysis, ticked);
  const mark = goal.kind === "tour" ? markTour : goal.criterion === "basis" ? markBasis : markList;
  return mark(analysis, readTypedPaths(analysis.graph, text));
}
