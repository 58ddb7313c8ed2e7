import { stringify } from "yaml";
import { fileStem } from "../../../base/file-paths";
import { isStale } from "../../../classroom/authoring/faulty-versions";
import { type Goal, kindOf } from "../../../classroom/goals/kinds";
import { currentTask, type Exercise, exerciseSchema, type Task, workOn } from "../../../classroom/schema";
import { hasDefaultStarter, sourceOf, testsPathOfTask, type Work } from "../../../classroom/task";
import type { ProjectFile } from "../../../project/project";
import { isEqual } from "../../undo/change";
import { type ExerciseWorkspace, NO_CODE, openTask, settle } from "../exercise";
import { MORE, PLACES, SETTINGS, stampOf, TASK_DEFAULTS } from "./layout";

function without(defaults: object, fields: object): object {
  return Object.fromEntries(
    Object.entries(fields).filter(
      ([key, value]) => value !== undefined && !isEqual(value, Object(defaults)[key]),
    ),
  );
}

function asJson(path: string, value: object): ProjectFile[] {
  const text = JSON.stringify(value, null, 2);
  return text === "{}" ? [] : [{ path, text: `${text}\n` }];
}

function within(folder: string, files: ProjectFile[]): ProjectFile[] {
  return files.map((file) => ({ ...file, path: `${folder}/${file.path}` }));
}

class TaskWriter {
  readonly files: ProjectFile[] = [];

  constructor(private readonly task: Task) {}

  private add(path: string, text: string | undefined): void {
    if (text !== undefined) this.files.push({ path, text });
  }

  /** A stale one keeps the code that it was written for, from which the page can bring it up to date. */
  private version(
    { name, text, base }: { name: string; text?: string; base?: string },
    right: string,
  ): object {
    if (text === undefined) return {};
    const stem = `${PLACES.faults}/${this.files.filter(({ path }) => path.startsWith(PLACES.faults)).length + 1}-${fileStem(name).toLowerCase().slice(0, 40)}`;
    this.add(`${stem}.py`, text);
    const isBehind = isStale({ base, right });
    if (isBehind) this.add(`${stem}.base.py`, base);
    return { file: `${stem}.py`, base: isBehind ? `${stem}.base.py` : stampOf(right) };
  }

  private goal(goal: Goal): object {
    const { id, kind, points, ...fields } = goal;
    const blanks = Object.entries(kindOf(goal).defaults("minimal")).filter(
      ([, value]) => !value || isEqual(value, []),
    );
    const common = { id, kind, points };
    if (goal.kind === "choice") {
      const options = goal.options.map((each, at) =>
        without({}, { ...each, isRight: at === goal.right || undefined }),
      );
      return { ...common, question: goal.question, options };
    }
    const plain = { ...common, ...without(Object.fromEntries(blanks), fields) };
    if (goal.kind !== "expose") return plain;
    const right = this.task.net?.races?.files?.find(({ path }) => path === goal.path)?.text ?? "";
    return without({}, { ...plain, text: undefined, ...this.version(goal, right) });
  }

  private addWork({ tests, answers, hintsShown, marks, net }: Work): void {
    if (tests) this.add(`${PLACES.code}/${testsPathOfTask(this.task)}`, tests);
    const played =
      net &&
      without(
        {},
        {
          ...net,
          text: undefined,
          races: net.races && { ...net.races, adapter: undefined, files: undefined },
        },
      );
    const rest = without(
      { answers: {}, hintsShown: 0, marks: {} },
      { answers, hintsShown, marks, net: played },
    );
    this.files.push(...asJson(PLACES.work, rest));
  }

  settings(work: Work): object {
    const { task } = this;
    const { text, files, starter, starterSource, faults, net, goals, hints, ...rest } = task;
    this.add(PLACES.text, `${text}\n`);
    if (!(net && isEqual(files, NO_CODE.files))) this.files.push(...within(PLACES.code, files));
    if (!hasDefaultStarter(task)) this.add(`${PLACES.start}/${testsPathOfTask(task)}`, starter);
    this.add(`${PLACES.start}/${task.source}`, starterSource);
    this.add(PLACES.net, net?.text);
    this.add(PLACES.adapter, net?.races?.adapter);
    this.files.push(...within(PLACES.subject, net?.races?.files ?? []));
    this.addWork(work);
    return without(TASK_DEFAULTS, {
      ...rest,
      subject: net?.races?.subject,
      language: net?.races?.language,
      goals: goals.map((goal) => this.goal(goal)),
      faults: faults?.map((each) => ({ name: each.name, ...this.version(each, sourceOf(task)) })),
      hints,
    });
  }
}

function moreOf(workspace: ExerciseWorkspace, { overrides }: Exercise): object {
  const { packages, terms, experiment, transcripts, baselines, nets } = workspace;
  return {
    packages,
    terms,
    experiment,
    transcripts,
    baselines,
    overrides,
    nets: currentTask(workspace.exercise).net ? undefined : nets,
  };
}

/** The files of the folder for a grading file. */
export function writeExerciseFolder(workspace: ExerciseWorkspace): ProjectFile[] {
  const opened = settle(workspace);
  // Settling a task gives its faulty versions their bases.
  const settled = opened.tasks.reduce((each, _, index) => settle(openTask(each, index)), opened);
  // The schema puts the fields in one order, so that two folders differ only where the exercises do.
  const exercise = exerciseSchema.parse(settled);
  const files: ProjectFile[] = [];
  const tasks = exercise.tasks.map((task, index) => {
    const folder = `${index + 1}-${fileStem(task.title || task.function || "task")
      .toLowerCase()
      .slice(0, 40)}`;
    const writer = new TaskWriter(task);
    const settings = writer.settings(workOn(exercise, task));
    files.push(...within(folder, writer.files));
    return { folder, ...settings };
  });
  const { id, title, isPractice } = exercise;
  const text = stringify({ title, id, isPractice, tasks }, { lineWidth: 0, aliasDuplicateObjects: false });
  return [{ path: SETTINGS, text }, ...files, ...asJson(MORE, moreOf(workspace, exercise))];
}
