import { z } from "zod/mini";
import { Unreadable } from "../../../base/errors";
import { baseName, folderOf } from "../../../base/file-paths";
import { decodeText } from "../../../base/text/decode";
import { withPlainLineEnds } from "../../../base/text/spaces";
import { stored } from "../../../classroom/goals/fields";
import { GOAL_KINDS, type Goal } from "../../../classroom/goals/kinds";
import { withNet } from "../../../classroom/nets/documents";
import type { Task } from "../../../classroom/schema";
import {
  baseTaskSchema,
  sourceOf,
  starterFor,
  type TaskNet,
  testsPathOfTask,
  type Work,
} from "../../../classroom/task";
import { isClutter } from "../../../project/intake";
import type { ProjectFile } from "../../../project/project";
import { type Dropped, readCompanion, readSource } from "../../../project/text-file";
import { racesSchema } from "../../../races/schema";
import { parseJson } from "../../json";
import { readWorkspace } from "../../schema";
import { type ExerciseWorkspace, NO_CODE, openTask, splitOffTests } from "../exercise";
import { MORE, PLACES, SETTINGS, stampOf, TASK_DEFAULTS } from "./layout";
import { type Path, Settings } from "./settings";

const versionSchema = z.object({ file: z.string(), base: z.optional(z.string()) });

const exerciseSchema = z.strictObject({
  title: z.string(),
  id: stored.id,
  isPractice: z.optional(z.boolean()),
  tasks: z.array(z.looseObject({})).check(z.minLength(1)),
});

const taskSchema = z.strictObject({
  ...z.omit(baseTaskSchema, {
    text: true,
    files: true,
    starter: true,
    starterSource: true,
    hiddenSource: true,
    suite: true,
    net: true,
  }).shape,
  folder: z.string(),
  source: z.optional(z.string()),
  subject: racesSchema.shape.subject,
  language: racesSchema.shape.language,
  goals: z.array(z.looseObject({ kind: z.enum(Object.keys(GOAL_KINDS) as Goal["kind"][]) })),
  faults: z.optional(z.array(z.strictObject({ name: z.string(), ...versionSchema.shape }))),
});

const choiceSchema = z.object({
  options: z.array(
    z.strictObject({ text: z.string(), hint: z.optional(z.string()), isRight: z.optional(z.boolean()) }),
  ),
});

/** The files below one folder. */
class Folder {
  constructor(
    private readonly all: Dropped[],
    readonly path = "",
  ) {}

  private pathOf(name: string): string {
    return this.path ? `${this.path}/${name}` : name;
  }

  inner(name: string): Folder {
    return new Folder(this.all, this.pathOf(name.replace(/^\.\/|\/$/g, "")));
  }

  text(name: string): string | undefined {
    const found = this.all.find(({ path }) => path === this.pathOf(name));
    if (found?.path.endsWith(".py")) return readSource(found);
    return found && withPlainLineEnds(decodeText(found.path, found.bytes));
  }

  json(name: string): object {
    const read = parseJson(this.text(name) ?? "{}");
    if ("fault" in read) throw new Unreadable(`${this.pathOf(name)} is not valid JSON${read.fault}.`);
    return Object(read.value);
  }

  files(): ProjectFile[] {
    return this.all
      .filter(({ path }) => path.startsWith(`${this.path}/`))
      .map(({ path, bytes }) => {
        const file = readCompanion({ path, bytes });
        if (!file) throw new Unreadable(`${path} is larger than 2 MB, or has a name that cannot be used.`);
        const own = path.slice(this.path.length + 1);
        return path.endsWith(".py")
          ? { path: own, text: readSource({ path, bytes }) }
          : { ...file, path: own };
      });
  }
}

class TaskReader {
  private readonly own: z.infer<typeof taskSchema>;
  private readonly folder: Folder;

  constructor(
    private readonly settings: Settings,
    top: Folder,
    given: object,
    private readonly at: Path,
  ) {
    this.own = settings.read(taskSchema, { ...TASK_DEFAULTS, id: `${Number(at.at(-1)) + 1}`, ...given }, at);
    this.folder = top.inner(this.own.folder);
  }

  private version(
    { file, base }: z.infer<typeof versionSchema>,
    right: string,
    at: Path,
  ): { text: string; base: string } {
    const text = this.folder.text(file);
    if (text === undefined)
      throw this.settings.slip([...at, "file"], `There is no file ${this.folder.path}/${file}.`);
    const earlier = base === undefined || base === stampOf(right) ? right : this.folder.text(base);
    if (earlier !== undefined) return { text, base: earlier };
    throw this.settings.slip(
      [...at, "base"],
      `The right code has changed since ${file} was written. Make the same change there, and then set base to ${stampOf(right)}.`,
    );
  }

  private goal(
    given: { kind: Goal["kind"] } & Record<string, unknown>,
    index: number,
    net: TaskNet | undefined,
  ): Goal {
    const [at, { schema, defaults }] = [[...this.at, "goals", index], GOAL_KINDS[given.kind]];
    const { criterion: _, ...usual }: Record<string, unknown> = defaults("minimal");
    const { file, base, ...rest } = given;
    const fields: Record<string, unknown> = {
      id: `${index + 1}`,
      points: 1,
      ...usual,
      ...(given.kind === "expose" ? rest : given),
    };
    if (given.kind === "choice") {
      const { options } = this.settings.read(choiceSchema, given, at);
      if ("right" in given || options.filter(({ isRight }) => isRight).length > 1)
        throw this.settings.slip(
          at,
          "Give isRight: true to one option. For more than one, the kind is several.",
        );
      Object.assign(fields, {
        right: options.findIndex(({ isRight }) => isRight),
        options: options.map(({ isRight, ...option }) => option),
      });
    }
    if (given.kind === "several") fields.options = this.settings.read(choiceSchema, given, at).options;
    if (given.kind === "expose" && file !== undefined) {
      const right = net?.races?.files?.find(({ path }) => path === fields.path)?.text ?? "";
      Object.assign(fields, this.version(this.settings.read(versionSchema, { file, base }, at), right, at));
    }
    return this.settings.read(
      z.strictObject((schema as unknown as z.ZodMiniObject).shape),
      fields,
      at,
    ) as Goal;
  }

  private net(): TaskNet | undefined {
    const [text, adapter] = [this.folder.text(PLACES.net), this.folder.text(PLACES.adapter)];
    const [files, { subject, language }] = [this.folder.inner(PLACES.subject).files(), this.own];
    const races = { adapter, files: files.length > 0 ? files : undefined, subject, language };
    return text === undefined
      ? undefined
      : { text, ...(Object.values(races).some((each) => each !== undefined) && { races }) };
  }

  private source(files: ProjectFile[]): string {
    const code = files
      .map(({ path }) => path)
      .filter((path) => /\.(py|edges)$/.test(path) && !/^(test_|conftest)/.test(baseName(path)));
    const source = this.own.source ?? (code.length === 1 ? code[0] : undefined);
    if (source !== undefined && files.some(({ path }) => path === source)) return source;
    const folder = `${this.folder.path}/${PLACES.code}`;
    const cause = source
      ? `There is no file ${folder}/${source}.`
      : `Say with source which file in ${folder} the task is about.`;
    throw this.settings.slip([...this.at, source ? "source" : "folder"], cause);
  }

  private requireListed(): void {
    const named = JSON.stringify([this.own.faults, this.own.goals]);
    const unlisted = this.folder
      .inner(PLACES.faults)
      .files()
      .find(({ path }) => path.endsWith(".py") && !named.includes(`/${path}"`));
    if (unlisted)
      throw this.settings.slip(
        [...this.at, "faults"],
        `${this.folder.path}/${PLACES.faults}/${unlisted.path} is not listed under faults.`,
      );
  }

  read(): { task: Task; work: Work } {
    const { folder, subject, language, goals, faults, ...own } = this.own;
    const [text, net, all] = [
      this.folder.text(PLACES.text),
      this.net(),
      this.folder.inner(PLACES.code).files(),
    ];
    if (text === undefined)
      throw this.settings.slip(
        [...this.at, "folder"],
        `There is no file ${this.folder.path}/${PLACES.text}.`,
      );
    const code = all.length === 0 && (net || !own.source) ? NO_CODE.files : all;
    const source = this.source(code);
    const { files, tests } = splitOffTests(code, source);
    const [start, testsPath] = [this.folder.inner(PLACES.start), testsPathOfTask({ files, source })];
    const stray = start.files().find(({ path }) => path !== source && path !== testsPath);
    if (stray)
      throw new Unreadable(
        `${start.path}/${stray.path} is not used: students can start with ${source} and ${testsPath}.`,
      );
    const misnamed = tests ? undefined : files.find(({ path }) => /^test_.*\.py$/.test(path));
    if (misnamed)
      throw new Unreadable(
        `${this.folder.path}/${PLACES.code}/${misnamed.path} is not used: your solution's tests must be in ${testsPath}.`,
      );
    const task: Task = {
      ...{ ...own, text: text.replace(/\n$/, ""), files, source, net },
      starter: start.text(testsPath) ?? starterFor(files, source, own.function),
      starterSource: start.text(source),
      goals: goals.map((goal, index) => this.goal(goal, index, net)),
      faults: faults?.map((each, index) => ({
        name: each.name,
        ...this.version(each, sourceOf({ files, source }), [...this.at, "faults", index]),
      })),
    };
    this.requireListed();
    requireDistinctIds(this.settings, task.goals, [...this.at, "goals"]);
    const work: Work = { answers: {}, hintsShown: 0, marks: {}, ...this.folder.json(PLACES.work), tests };
    return { task, work: { ...work, net: net && work.net && withNet(work.net, net) } };
  }
}

function requireDistinctIds(settings: Settings, items: { id: string }[], at: Path): void {
  const index = items.findIndex(({ id }, place) => items.findIndex((each) => each.id === id) < place);
  if (index >= 0)
    throw settings.slip([...at, index, "id"], `The id ${items[index]?.id} is taken. Give each its own.`);
}

export interface ExerciseFolder {
  workspace: ExerciseWorkspace;
  /** The file and the line at which a task, or a part of it, is set. */
  placeOf(task: number, ...part: Path): string;
}

/** `dropped` may lie in an outer folder. It throws `Unreadable`, with the file and the line of a slip. */
export function readExerciseFolder(dropped: Dropped[]): ExerciseFolder {
  const [first] = dropped
    .filter(({ path }) => baseName(path) === SETTINGS)
    .sort((a, b) => a.path.length - b.path.length);
  if (!first) throw new Unreadable(`The folder has no ${SETTINGS}.`);
  const prefix = first.path === SETTINGS ? "" : `${folderOf(first.path)}/`;
  const inside = dropped
    .filter(({ path }) => path.startsWith(prefix))
    .map(({ path, bytes }) => ({ path: path.slice(prefix.length), bytes }));
  const top = new Folder(inside.filter(({ path }) => !isClutter(path)));
  const settings = new Settings(top.text(SETTINGS) ?? "");
  const { tasks: given, ...heading } = settings.read(exerciseSchema, settings.value, []);
  const read = given.map((each, index) => new TaskReader(settings, top, each, ["tasks", index]).read());
  const tasks = read.map(({ task }) => task);
  requireDistinctIds(settings, tasks, ["tasks"]);
  const { overrides, nets, ...more }: Partial<ExerciseWorkspace & ExerciseWorkspace["exercise"]> =
    top.json(MORE);
  const work = Object.fromEntries(read.map((each) => [each.task.id, each.work]));
  // Other nets can stand only beside a task on code.
  const current = nets
    ? Math.max(
        0,
        tasks.findIndex(({ net }) => !net),
      )
    : 0;
  const opened = openTask({ ...heading, tasks, current, work, isAuthor: true, overrides }, current);
  return {
    workspace: readWorkspace(JSON.stringify({ ...more, nets, ...opened }), "folder") as ExerciseWorkspace,
    placeOf: (task, ...part) => settings.placeOf(["tasks", task, ...part]),
  };
}
