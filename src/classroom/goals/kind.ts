import type { z } from "zod/mini";
import type { Analysis } from "../../paths/analysis";
import type { Criterion } from "../../paths/criteria/names";
import type { Kills } from "../../paths/mutation/run";
import type { Run, TestRun } from "../../paths/run/run";
import type { Sandbox } from "../../runtime/sandbox";
import type { GoalMark, GoalReview } from "../marking/marks";
import type { Mode } from "../modes";
import type { BaseTask, MarkedWork } from "../task";
import type { TaskCode } from "../task-code";
import type { AnswerBox, FormField } from "./fields";

export interface TaskContext<T = BaseTask> {
  task: T;
  code: TaskCode;
  sandbox: Sandbox;
  signal?: AbortSignal;
  /** Unlike the author's copy, it does not say what its faulty versions were made from. */
  isStudentsCopy?: boolean;
  /** The task's source is a student's own version. */
  isOwnCode?: boolean;
}

export interface MarkingContext extends TaskContext {
  work: MarkedWork;
  /** What was typed or picked in the goal's answer box, or else what was ticked. One of them is not empty. */
  answer: string;
  ticked: string[];
  /** For a goal that tests meet: those that count, and a way to run them on other versions of the source. */
  tests: TestRun[];
  runOn(versions: { text: string }[], options?: RunOnOptions): Promise<Kills>;
}

interface RunOnOptions {
  /** Only these may kill. */
  tests?: TestRun[];
  /** What they must pass on, in place of the task's source. */
  right?: string;
}

export interface ReviewContext extends TaskContext {
  solution: MarkedWork;
  /** The solution's run, if any goal needs code, and its mark, if tests meet this goal. */
  run: Run | undefined;
  mark: GoalMark;
  /** The keys of the requirements that the solution misses, and that Z3 proves infeasible. */
  proveInfeasible(analysis: Analysis): Promise<string[]>;
}

type Awaitable<T> = T | Promise<T>;

/**
 * All that Pathwise knows about one kind of goal. The page's first load holds every kind, for its schema, so a kind
 * loads any large module with `await import()`. A check or a review may throw `CannotRun` to report a problem.
 */
export interface GoalKind<G> {
  schema: z.ZodMiniType<G>;
  /** In the author's menu. */
  name: string;
  /** What the task must be about. A function has a graph too. */
  needs: "nothing" | "graph" | "code" | "net";
  /** Those that it suits, if not all. */
  modes?: Mode[];
  /** The part of a student's work that is marked. */
  metBy: "answer" | "tests" | "code" | "runs" | "scenarios";
  /** Where students write the code, it is marked on theirs, and needs no model solution. */
  isOnOwnCode?: boolean;
  isMarkedByHand?: boolean;
  isOncePerTask?: boolean;
  /** Adding one hides the list of paths and the complexity, which would give it away. */
  hidesAnswers?: boolean;
  /** Those that the author can choose from, if the goal has a `criterion`. */
  criteria?: Criterion[];
  /** The fields of a new goal, or of one whose criterion has just been changed. */
  defaults(criterion: Criterion): Omit<G, "id" | "kind" | "points">;
  /** What the student is asked to do, in Markdown. */
  describe(goal: G): string;
  /** A line of code to show under that. */
  detail?(goal: G, code: TaskCode): string | undefined;
  form(goal: G, code: TaskCode): FormField<G>[];
  /** With it, the author may waive shortfalls into the goal's `waived`, under this heading. */
  waiverHeading?: string;
  answerBox?(goal: G, code: TaskCode): AnswerBox;

  mark(goal: G, context: MarkingContext): Awaitable<GoalMark>;
  hasMarkdownHints?: boolean;
  /** A grade's note names the first shortfall. It always does for a goal that tests do not meet. */
  notesShortfall?: boolean;
  /** Whether marking needs something that only the grading file has. */
  isDeferred?(goal: G, task: BaseTask): boolean;
  /** What an answer refers to, besides a criterion. Grading warns of a hand-in in which this differs. */
  question?(goal: G): unknown;
  /** An answer to an earlier version of the goal, as an answer to this one. */
  carryOver?(goal: G, earlier: G, answer: string): string;

  /** What the author must mend before the solution is even run. */
  check?(goal: G, context: TaskContext): Awaitable<string | undefined>;
  /** Shows that the goal can be met. Without it, the solution's tests must earn a goal for tests in full. */
  review?(goal: G, context: ReviewContext): Awaitable<GoalReview>;
  /** What stops grading. It is laxer than `check`, since the exercise has already been set. */
  checkForGrading?(goal: G, context: TaskContext): Awaitable<string | undefined>;

  /** The goal without what students must not get. */
  forStudents?(goal: G): G;
  /** The fields to blank in a link that holds no answers. */
  withoutAnswers?(goal: G): Partial<G>;
  /** What the students' link gives away, for the list of its contents. */
  inLink?: string;
}
