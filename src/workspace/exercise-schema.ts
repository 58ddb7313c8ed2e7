export type { Goal, GoalOf } from "../classroom/goals/kinds";
export { type Exercise, exerciseSchema, type Task } from "../classroom/schema";
export type { Work } from "../classroom/task";
