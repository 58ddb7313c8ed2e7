import { digest } from "../judge/digest";
import { CRITERIA, type Criterion } from "../paths/analysis";
import type { Goal, GoalOf, Work } from "../workspace/exercise-schema";
import { newId } from "./exercise";

export type TestGoal = GoalOf<"criterion" | "mutation" | "follow" | "faults">;
export type WrittenGoal = Exclude<Goal, TestGoal>;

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

export const GOAL_NAMES: Record<Goal["kind"], string> = {
  criterion: "Meet a criterion",
  follow: "Follow a given path",
  mutation: "Reach a mutation score",
  faults: "Catch hidden faulty versions",
  list: "List the paths",
  tour: "Write down test paths",
  complexity: "State the complexity",
  infeasible: "Mark the infeasible paths",
  choice: "Answer a question",
};

const COVERING: Record<Criterion, string> = {
  minimal: "follow every path of the minimal set",
  basis: "follow a basis set of paths",
  all: "follow every path",
  node: "reach every node",
  edge: "take every edge",
  "edge-pair": "take every pair of edges",
  prime: "tour every prime path",
  "all-defs": "take every definition to a use",
  "all-uses": "take every definition to each of its uses",
  "all-du-paths": "tour every du-path",
  mcdc: "achieve MC/DC",
};

const LISTING: Partial<Record<Criterion, string>> = {
  all: "every path from the entry to an exit, turning each loop at most once",
  basis: "a basis set of paths",
  "edge-pair": "the edge pairs",
  prime: "the prime paths",
};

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

export function describeGoal(goal: Goal): string {
  switch (goal.kind) {
    case "criterion":
      return `Write tests that ${COVERING[goal.criterion]}`;
    case "follow":
      return "Write a test that follows this path";
    case "mutation":
      return goal.percent === 100 ? "Kill every mutant" : `Kill ${goal.percent}% of the mutants`;
    case "faults":
      return "Catch the hidden faulty versions";
    case "list":
      return `List ${LISTING[goal.criterion] ?? "the requirements"}`;
    case "tour":
      return `Write down test paths that ${COVERING[goal.criterion]}`;
    case "complexity":
      return "State the cyclomatic complexity";
    case "infeasible":
      return "Mark the infeasible paths";
    case "choice":
      return goal.question;
  }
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
    case "choice":
      return { ...common, kind, question: "", options: [{ text: "" }, { text: "" }], right: 0 };
    default:
      return { ...common, kind };
  }
}

/** It changes whenever a mark for the goal would be out of date. */
export function basisOf(goal: Goal, { tests, answers }: Work): string {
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

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
