import { z } from "zod/mini";
import { digest } from "../../base/digest";
import type { Criterion } from "../../paths/criteria/names";
import { modeOf, ownSourceIn } from "../modes";
import { type BaseTask, isBareGraph, type MarkedWork, newId } from "../task";
import { choice } from "./choice";
import { complexity } from "./complexity";
import { criterion } from "./criterion";
import { doubles } from "./doubles";
import { essay } from "./essay";
import { expose } from "./expose";
import { faults } from "./faults";
import { follow } from "./follow";
import { infeasible } from "./infeasible";
import { input } from "./input";
import type { GoalKind } from "./kind";
import { list } from "./list";
import { mend } from "./mend";
import { model } from "./model";
import { mutation } from "./mutation";
import { number } from "./number";
import { pairs } from "./pairs";
import { partitions } from "./partitions";
import { property } from "./property";
import { reach } from "./reach";
import { regression } from "./regression";
import { rows } from "./rows";
import { several } from "./several";
import { short } from "./short";
import { suite } from "./suite";
import { table } from "./table";
import { tour } from "./tour";
import { transitions } from "./transitions";

/** Every kind of goal, in the order of the author's menu. The stored schema and the type `Goal` follow from it. */
const TABLE = {
  model,
  suite,
  regression,
  mend,
  criterion,
  follow,
  mutation,
  faults,
  partitions,
  table,
  pairs,
  transitions,
  property,
  doubles,
  list,
  tour,
  complexity,
  rows,
  infeasible,
  reach,
  expose,
  choice,
  several,
  number,
  short,
  input,
  essay,
};

export type Goal = z.infer<(typeof TABLE)[keyof typeof TABLE]["schema"]>;
export type GoalOf<Kind extends Goal["kind"]> = Extract<Goal, { kind: Kind }>;

export const GOAL_KINDS: { [Kind in Goal["kind"]]: GoalKind<GoalOf<Kind>> } = TABLE;

// Zod wants a tuple of object schemas, and the table gives a list.
const schemas = Object.values(TABLE).map(({ schema }) => schema) as unknown as [z.ZodMiniObject];
export const goalSchema = z.discriminatedUnion("kind", schemas) as unknown as z.ZodMiniType<Goal>;

export function kindOf({ kind }: Pick<Goal, "kind">): GoalKind<Goal> {
  return GOAL_KINDS[kind] as GoalKind<Goal>;
}

export function newGoal(kind: Goal["kind"], shown: Criterion): Goal {
  const { criteria = [], defaults } = GOAL_KINDS[kind];
  const criterion = criteria.includes(shown) ? shown : (criteria[0] ?? shown);
  return { id: newId(), points: 1, kind, ...defaults(criterion) } as Goal;
}

export function describeGoal(goal: Goal): string {
  return kindOf(goal).describe(goal);
}

export function needsTests(goal: Goal): boolean {
  return kindOf(goal).metBy === "tests";
}

export function needsOwnCode(goal: Goal): boolean {
  return kindOf(goal).metBy === "code";
}

export function isOnOwnCode(goal: Goal, task: BaseTask): boolean {
  return task.mode === "code" && kindOf(goal).isOnOwnCode === true;
}

export function isWritten(goal: Goal): boolean {
  return kindOf(goal).metBy === "answer";
}

export function isOnNet(goal: Goal): boolean {
  return kindOf(goal).needs === "net";
}

export function isDeferred(goal: Goal, task: BaseTask): boolean {
  return goal.isWithheld ?? kindOf(goal).isDeferred?.(goal, task) ?? false;
}

/** Whether the task has what a goal of this kind needs. */
export function suits(goal: Pick<Goal, "kind">, task: BaseTask): boolean {
  const [isNet, mode, { needs, modes }] = [task.net !== undefined, modeOf(task), kindOf(goal)];
  if (modes && !modes.includes(mode)) return false;
  return { nothing: true, graph: !isNet && mode === "shown", code: !isNet && !isBareGraph(task), net: isNet }[
    needs
  ];
}

/** A digest of the work that the goal is marked on. Marks store it as their `basis`, so its values must stay. */
export function workDigest(goal: Goal, task: BaseTask, work: MarkedWork): string {
  const [{ metBy }, { tests, answers, net }] = [kindOf(goal), work];
  if (metBy === "code") return digest(ownSourceIn(work, task));
  if (isOnOwnCode(goal, task)) return digest(ownSourceIn(work, task) + tests);
  if (metBy === "runs") return digest(JSON.stringify(net?.runs?.map(({ steps }) => steps) ?? []));
  if (metBy === "scenarios") return digest(JSON.stringify(net?.races?.scripts ?? []));
  return digest(metBy === "tests" ? tests : JSON.stringify(answers[goal.id] ?? ""));
}
