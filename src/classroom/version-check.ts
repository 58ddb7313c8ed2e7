import { CannotRun } from "../base/errors";
import { runMutants } from "../paths/mutation/run";
import { describeProblem } from "../paths/run/source";
import { findFunction, type PythonFunction } from "../paths/syntax/functions";
import { IMPORT_STATEMENTS, namesBoundBy } from "../paths/syntax/imports";
import type { ParsePython, PythonModule } from "../paths/syntax/parser";
import { field, partsOf } from "../paths/syntax/source";
import { describeProject, withFile } from "../project/project";
import type { Sandbox } from "../runtime/sandbox";
import type { Goal, GoalOf, Task } from "../workspace/exercise-schema";
import { testsPathOfTask } from "./exercise";
import { type FaultyVersion, isStale, versionsOf, withBases } from "./faulty-versions";
import { checkedNetOf, modelOf } from "./nets/checked";
import { benchFor, loadSubjects } from "./nets/expose";
import { codeOf } from "./tokens";
import { listed } from "./wording";

// A faulty version must differ from the right code by its fault alone, or catching it shows nothing.

function publicNames({ root, functions }: PythonModule): string[] {
  const statements = partsOf(root).filter(
    ({ type }) => !IMPORT_STATEMENTS.includes(type) && type !== "if_statement",
  );
  const defined = functions.filter(({ nested }) => !nested).map(({ name }) => name.replace(/#\d+$/, ""));
  return [...statements.flatMap(namesBoundBy), ...defined].filter((name) => !/(^|\.)_/.test(name));
}

function parametersOf({ node }: PythonFunction): string {
  return `${partsOf(field(node, "parameters")).map(({ text }) => text.split(/[:=]/)[0]?.trim())}`;
}

function misfitOf(
  parse: ParsePython,
  task: Task,
  { name, path, text, right }: FaultyVersion,
): string | undefined {
  if (task.net && right === "") return `"${name}" stands in for ${path}, which the task no longer has.`;
  if (codeOf(text) === codeOf(right))
    return `"${name}" is the same as the ${task.net ? "subject" : "source"}. Put a fault in it.`;
  const [ours, theirs] = [parse(right), parse(text)];
  if (theirs.problem)
    return `In "${name}", ${path} cannot be loaded. ${describeProblem(path, theirs.problem, text)}`;
  const [focal, faulty] = [ours, theirs].map(({ functions }) => findFunction(functions, task.function));
  const present = new Set(publicNames(theirs));
  const missing = focal && !faulty ? focal.name : publicNames(ours).find((each) => !present.has(each));
  if (missing) return `"${name}" has no ${missing}, so anything that uses ${missing} would catch it.`;
  return focal && faulty && parametersOf(focal) !== parametersOf(faulty)
    ? `In "${name}", ${focal.name} has other parameters, so any call could catch it.`
    : undefined;
}

function describeStale(stale: FaultyVersion[]): string {
  const names = listed(
    stale.map(({ name }) => `"${name}"`),
    Infinity,
  );
  const [noun, verb, them] = stale.length > 1 ? ["versions", "are", "each"] : ["version", "is", "it"];
  const why = stale.every(({ base }) => base)
    ? `${verb} stale: ${stale[0]?.path} has been edited since.`
    : `${stale.length > 1 ? "seem" : "seems"} stale: ${stale[0]?.path} differs by more than one fault, as if edited since.`;
  return `The faulty ${noun} ${names} ${why} Open ${them} under its goal, and bring it up to date.`;
}

/** Why a goal's faulty versions cannot be marked with. The students' copy does not say what its own were made from. */
export function flawOfVersions(
  parse: ParsePython,
  task: Task,
  goal: Goal,
  isAuthors = true,
): string | undefined {
  if (task.net?.races?.language === "rust") return "Grading cannot run Rust. Use an adapter in Python.";
  const own = versionsOf(isAuthors ? { ...task, ...withBases(task) } : task).filter(({ goalId }) =>
    goal.kind === "faults" ? goalId === undefined : goalId === goal.id,
  );
  if (goal.kind === "faults" && own.length === 0) return "Add a faulty version.";
  const stale = own.filter(isStale);
  if (stale.length > 0) return describeStale(stale);
  const misfits = own.flatMap((version) => misfitOf(parse, task, version) ?? []);
  return misfits.join(" ") || undefined;
}

async function requireImportable(sandbox: Sandbox, task: Task, signal?: AbortSignal): Promise<void> {
  const { faults = [], files, source } = task;
  const path = testsPathOfTask(task);
  const { module } = describeProject(files, source);
  const probe = `def test_import():\n    __import__(${JSON.stringify(module)})\n`;
  const project = describeProject(withFile(files, path, probe), source);
  const kills = await runMutants(sandbox, project, path, faults, { tests: ["test_import"], signal });
  const broken = faults.filter((_, index) => kills[index]).map(({ name }) => `"${name}"`);
  if (broken.length > 0)
    throw new CannotRun(`${listed(broken, Infinity)} cannot be imported, and a failed import is no catch.`);
}

/** Throws `CannotRun` if one of the goal's faulty versions raises as it is imported. */
export async function requireLoadable(
  sandbox: Sandbox,
  task: Task,
  goal: GoalOf<"faults" | "expose">,
  signal?: AbortSignal,
): Promise<void> {
  if (goal.kind === "faults") return requireImportable(sandbox, task, signal);
  if (task.net)
    await loadSubjects(benchFor(sandbox, modelOf(checkedNetOf(task.net)), task.net, goal, signal));
}
