import { CannotRun } from "../../base/errors";
import { counted } from "../../base/text/plurals";
import { at } from "../../paths/graph/types";
import { runMutants } from "../../paths/mutation/run";
import { type Run, runTests } from "../../paths/run/run";
import { requireValid } from "../../paths/run/validity";
import type { Project } from "../../project/project";
import { RuntimeLost } from "../../runtime/channel";
import type { MarkingContext, TaskContext } from "../goals/kind";
import {
  type Goal,
  isDeferred,
  isOnNet,
  isOnOwnCode,
  isWritten,
  kindOf,
  needsOwnCode,
  needsTests,
} from "../goals/kinds";
import { ownSourceIn, unveiled, withSource } from "../modes";
import type { Task } from "../schema";
import { MARKING_SEED } from "../seed";
import { type BaseTask, counts, type MarkedWork, projectWith, sourceOf, testsPathOfTask } from "../task";
import { taskCodeOf } from "../task-code";
import {
  type Cause,
  filesNotTaken,
  flakyTests,
  testsNotRun,
  testsOfOtherCode,
  uncountedTests,
} from "./causes";
import { type GoalMark, unmet } from "./marks";

export interface TaskMarks {
  /** In the order of the goals. */
  marks: GoalMark[];
  /** Why the tests could not be marked at all. */
  problem?: string;
  /** Why tests that were written earn nothing. */
  causes: Cause[];
  run?: Run;
}

export interface MarkingOptions {
  /** A run of just these tests on the files that the student has, if there is one already. It is ignored if it had another seed. */
  run?: Run;
  /** Runs the tests even if no goal is marked on them. */
  alwaysRuns?: boolean;
  /** The longest that the tests may take in all, or the code for one goal. */
  seconds?: number;
}

const SECONDS_PER_TASK = 120;

const NO_TEST = "There is no test yet.";
const DEFERRED: GoalMark = { ...unmet("Marked when it is graded."), isDeferred: true };

/** In the order of the goals. A goal that has not been marked yet has `undefined`. */
type Marks = (GoalMark | undefined)[];

function fallsShort({ goals }: Task, marks: Marks): boolean {
  return goals.some((goal, index) => needsTests(goal) && marks[index]?.share !== 1);
}

async function markGoal(
  goal: Goal,
  context: TaskContext & Pick<MarkingContext, "work"> & Partial<MarkingContext>,
): Promise<GoalMark> {
  const given = context.work.answers[goal.id];
  const [answer, ticked] = [typeof given === "string" ? given.trim() : "", Array.isArray(given) ? given : []];
  if (isWritten(goal) && answer === "" && ticked.length === 0) return unmet("Not answered.");
  return kindOf(goal).mark(goal, { tests: [], runOn: async () => [], ...context, answer, ticked });
}

/** The task's files with a student's tests, under the guard that keeps those from forging a result. */
export function guardedProject(task: BaseTask, tests: string, ownsSource = false): Project {
  const own = [testsPathOfTask(task), ...(ownsSource ? [task.source] : [])];
  return { ...projectWith(task, tests), guard: { own, secret: [] } };
}

/** Runs a test file on the task's own files, unless `known` is such a run. It throws `CannotRun` if that does not load. */
export async function runOnTask(
  { task, sandbox, signal, isOwnCode }: TaskContext,
  tests: string,
  known?: Run,
): Promise<Run> {
  const path = testsPathOfTask(task);
  await requireValid(sandbox, path, tests, signal);
  if (known?.seed === MARKING_SEED) return known;
  return runTests(sandbox, guardedProject(task, tests, isOwnCode), path, { signal, seed: MARKING_SEED });
}

/** A task's goals as they are being marked. */
interface Sheet {
  work: MarkedWork;
  marks: Marks;
  /** The places of the goals that one stage marks. */
  places: number[];
}

async function markTests(
  context: TaskContext<Task>,
  { work, marks, places }: Sheet,
  known?: Run,
): Promise<Partial<TaskMarks>> {
  const { task, code, sandbox, signal, isOwnCode } = context;
  const module = code.parse(work.tests);
  if (!/test/i.test(work.tests)) return { causes: testsNotRun(module, [], task) };
  const run = await runOnTask(context, work.tests, known);
  const tests = run.tests.filter(counts);
  const flaky = new Set<string>();
  const runOn: MarkingContext["runOn"] = (versions, options = {}) => {
    const names = (options.tests ?? tests).map(({ name }) => name);
    const onKillers = (killers: string[]): void => {
      for (const name of names) if (!killers.includes(name)) flaky.add(name);
    };
    const project = guardedProject(withSource(task, options.right ?? sourceOf(task)), work.tests, isOwnCode);
    return runMutants(sandbox, project, testsPathOfTask(task), versions, { tests: names, signal, onKillers });
  };
  for (const index of places) {
    const mark = await markGoal(at(task.goals, index), { ...context, work, tests, runOn });
    const summary = module.functions.length > 0 ? "No test counts." : NO_TEST;
    marks[index] = tests.length > 0 ? mark : { ...mark, share: 0, summary };
  }
  const isShort = places.length === 0 || places.some((index) => marks[index]?.share !== 1);
  // A goal for a state machine is about all the class's methods.
  const isAboutFocal = isShort && !task.goals.some(({ kind }) => kind === "transitions");
  const causes = [
    ...(isAboutFocal ? testsOfOtherCode(module, run.tests, task, code.analysis().focal) : []),
    ...testsNotRun(module, run.tests, task),
    ...uncountedTests(run.tests),
    ...(isShort ? flakyTests([...flaky]) : []),
  ];
  return { run, causes };
}

async function markEach(
  context: TaskContext<Task>,
  { work, marks, places }: Sheet,
): Promise<Partial<TaskMarks>> {
  for (const index of places)
    marks[index] = await markGoal(at(context.task.goals, index), { ...context, work });
  return {};
}

/** The context in which the student's code is the source. A waiver is about the model solution, so none holds. */
async function onOwnCode(context: TaskContext<Task>, work: MarkedWork): Promise<TaskContext<Task>> {
  const { task, code, sandbox, signal } = context;
  const text = ownSourceIn(work, task);
  await requireValid(sandbox, task.source, text, signal);
  const goals = task.goals.map((goal) =>
    "waived" in goal && text !== sourceOf(task) ? { ...goal, waived: [] } : goal,
  );
  const own = { ...withSource(task, text), goals };
  return { ...context, task: own, code: taskCodeOf(code.parse, own), isOwnCode: true };
}

interface Stage {
  /** What is run, as the subject of a sentence. */
  what: "The tests" | "The scenarios" | "The code" | "The answer";
  places: number[];
  mark(context: TaskContext<Task>, sheet: Sheet): Promise<Partial<TaskMarks>>;
}

/** The parts of the work are marked apart, so that one which cannot be run costs only its own points. */
function stagesOf(task: Task, marks: Marks, { run, alwaysRuns }: MarkingOptions): Stage[] {
  const open = (isWanted: (goal: Goal) => boolean): number[] =>
    task.goals.flatMap((goal, index) => (!marks[index] && isWanted(goal) ? index : []));
  const alone = (what: Stage["what"], places: number[]): Stage[] =>
    places.map((index) => ({ what, places: [index], mark: markEach }));
  const onOwn = open((goal) => needsTests(goal) && isOnOwnCode(goal, task));
  const onRight = open((goal) => needsTests(goal) && !isOnOwnCode(goal, task));
  // A known run is looked at even if every goal is deferred, to tell of the tests that would not count.
  const runsAnyway = !task.net && (alwaysRuns || (run && !task.mode));
  const tests: Stage[] = [
    {
      what: "The tests",
      places: onRight,
      mark: (context, sheet) => markTests(context, sheet, task.mode ? undefined : run),
    },
    {
      what: "The tests",
      places: onOwn,
      mark: async (context, sheet) => markTests(await onOwnCode(context, sheet.work), sheet, run),
    },
    { what: "The scenarios", places: open(isOnNet), mark: markEach },
  ];
  return [
    ...alone("The answer", open(isWritten)),
    ...alone("The code", open(needsOwnCode)),
    ...tests.filter(({ places }) => places.length > 0 || (places === onRight && runsAnyway)),
  ];
}

async function runStage(
  stage: Stage,
  context: TaskContext<Task>,
  sheet: Sheet,
  seconds: number,
): Promise<Partial<TaskMarks>> {
  const { what } = stage;
  const timeUp = AbortSignal.timeout(seconds * 1000);
  const signal = AbortSignal.any([timeUp, ...(context.signal ? [context.signal] : [])]);
  try {
    return await stage.mark({ ...context, signal }, sheet);
  } catch (error) {
    context.signal?.throwIfAborted();
    for (const index of stage.places) sheet.marks[index] ??= unmet(`${what} could not be run.`);
    if (timeUp.aborted)
      return {
        problem: `${what} ${what.endsWith("s") ? "were" : "was"} stopped after ${counted(seconds, "second")}.`,
      };
    if (error instanceof CannotRun) return { problem: error.message };
    if (error instanceof RuntimeLost) return { problem: `${what} crashed Python.` };
    throw error;
  }
}

/** The page and the grader both mark with this, on the task's own source or net unless students write the code. */
export async function markTask(
  given: TaskContext<Task>,
  work: MarkedWork,
  options: MarkingOptions = {},
): Promise<TaskMarks> {
  const task = unveiled(given.task);
  const context = task === given.task ? given : { ...given, task, code: taskCodeOf(given.code.parse, task) };
  const marks: Marks = task.goals.map((goal) => (isDeferred(goal, task) ? DEFERRED : undefined));
  const results: Partial<TaskMarks>[] = [];
  for (const stage of stagesOf(task, marks, options))
    results.push(
      await runStage(
        stage,
        context,
        { work, marks, places: stage.places },
        options.seconds ?? SECONDS_PER_TASK,
      ),
    );
  const causes = [
    ...(fallsShort(task, marks) ? filesNotTaken(task, work.files) : []),
    ...results.flatMap((each) => each.causes ?? []),
  ];
  const problems = [...new Set(results.flatMap(({ problem }) => problem ?? []))];
  return {
    marks: marks.map((mark) => mark ?? unmet(NO_TEST)),
    causes: [...new Map(causes.map((each) => [each.text, each])).values()],
    problem:
      problems.map((each, index) => (index < problems.length - 1 ? each.split("\n")[0] : each)).join(" ") ||
      undefined,
    run: results.find(({ run }) => run)?.run,
  };
}
