import { digest } from "../base/digest";
import { CRITERIA, type Criterion } from "../paths/analysis";
import type { Goal, GoalOf, Task, Work } from "../workspace/exercise-schema";
import { newId } from "./exercise";
import { isBareGraph } from "./subject";

export type TestGoal = GoalOf<"criterion" | "mutation" | "follow" | "faults">;
export type NetGoal = GoalOf<"reach" | "expose">;
export type WrittenGoal = Exclude<Goal, TestGoal | NetGoal>;

export interface Shortfall {
  /** What `waived` would hold for it. */
  key: string;
  text: string;
}

export interface Mark {
  /** Of the goal's points, from 0 to 1. */
  share: number;
  summary: string;
  /** A nudge that does not give the answer away. */
  hint?: string;
  /** What is missing in full, for the author and the feedback file. */
  shortfalls: Shortfall[];
  /** It takes the grading file, which is not at hand. */
  isDeferred?: boolean;
}

/** What the author's check makes of a goal. */
export interface GoalReview {
  /** What must be mended before the exercise can be shared. */
  problem?: string;
  summary: string;
  /** What the solution misses. `isProved`: no test can meet it. */
  shortfalls: (Shortfall & { isProved?: boolean })[];
}

export function unmet(summary: string, hint?: string): Mark {
  return { share: 0, summary, hint, shortfalls: hint ? [{ key: hint, text: hint }] : [] };
}

/** The criteria that a goal of each kind can ask about. */
export const CRITERIA_FOR = {
  criterion: [...CRITERIA],
  follow: ["all", "minimal", "basis", "prime", "edge-pair"],
  infeasible: ["all", "minimal", "basis", "prime", "edge-pair"],
  list: ["all", "basis", "prime", "edge-pair"],
  tour: ["edge", "node", "edge-pair", "prime"],
} satisfies Record<string, Criterion[]>;

export function needsTests(goal: Pick<Goal, "kind">): goal is TestGoal {
  return ["criterion", "mutation", "follow", "faults"].includes(goal.kind);
}

export function isOnNet(goal: Pick<Goal, "kind">): goal is NetGoal {
  return goal.kind === "reach" || goal.kind === "expose";
}

export function isWritten(goal: Pick<Goal, "kind">): goal is WrittenGoal {
  return !needsTests(goal) && !isOnNet(goal);
}

/** Whether the task has what a goal of this kind is about. */
export function suits({ kind }: Pick<Goal, "kind">, task: Task): boolean {
  if (kind === "choice") return true;
  if (task.net || isOnNet({ kind })) return task.net !== undefined && isOnNet({ kind });
  return !isBareGraph(task) || !(needsTests({ kind }) || kind === "infeasible");
}

/** It takes a faulty version that only the grading file has. */
export function isDeferred(goal: Goal, { faults }: Task): boolean {
  return goal.kind === "expose" ? goal.text === undefined : goal.kind === "faults" && faults === undefined;
}

/** Removing the right option leaves none right, until the author chooses another. */
export function withoutOption(goal: GoalOf<"choice">, index: number): Goal {
  const { options, right } = goal;
  return {
    ...goal,
    options: options.toSpliced(index, 1),
    right: right === index ? -1 : right - Number(right > index),
  };
}

export function newGoal(kind: Goal["kind"], shown: Criterion): Goal {
  const common = { id: newId(), points: 1 };
  const among = (offered: Criterion[]): Criterion =>
    offered.includes(shown) ? shown : (offered[0] ?? shown);
  switch (kind) {
    case "criterion":
      return { ...common, kind, criterion: shown === "minimal" ? "edge" : shown, waived: [] };
    case "mutation":
      return { ...common, kind, percent: 100, waived: [] };
    case "follow":
      return { ...common, kind, criterion: among(CRITERIA_FOR[kind]), key: "" };
    case "infeasible":
      return { ...common, kind, criterion: among(CRITERIA_FOR[kind]), keys: [] };
    case "list":
    case "tour":
      return { ...common, kind, criterion: among(CRITERIA_FOR[kind]) };
    case "expose":
      return { ...common, kind, name: "", path: "subject.py", isHidden: false };
    case "choice":
      return { ...common, kind, question: "", options: [{ text: "" }, { text: "" }], right: 0 };
    default:
      return { ...common, kind };
  }
}

/** It changes whenever a mark for the goal would be out of date. */
export function basisOf(goal: Goal, { tests, answers, net }: Work): string {
  if (goal.kind === "reach") return digest(JSON.stringify(net?.runs?.map(({ steps }) => steps) ?? []));
  if (goal.kind === "expose") return digest(JSON.stringify(net?.races?.scripts ?? []));
  return digest(needsTests(goal) ? tests : JSON.stringify(answers[goal.id] ?? ""));
}

/** To the hundredth, and never up to full marks. */
export function pointsFor({ points }: Goal, share: number): number {
  const rounded = Math.round(points * share * 100) / 100;
  return share < 1 && rounded >= points ? Math.max(0, Math.ceil(points * 100 - 1) / 100) : rounded;
}

export function sumOfPoints(points: number[]): number {
  return Math.round(points.reduce((sum, each) => sum + each, 0) * 100) / 100;
}
