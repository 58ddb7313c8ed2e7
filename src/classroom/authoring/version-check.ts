import { listed } from "../../base/text/plurals";
import { runMutants } from "../../paths/mutation/run";
import { describeProblem } from "../../paths/syntax/causes";
import { findFunction, type PythonFunction } from "../../paths/syntax/functions";
import { IMPORT_STATEMENTS } from "../../paths/syntax/import-statements";
import { namesBoundBy } from "../../paths/syntax/imports";
import type { ParsePython, PythonModule } from "../../paths/syntax/parser";
import { field, partsOf } from "../../paths/syntax/source";
import { describeProject } from "../../project/project";
import { backendOf } from "../../races/backends/backends";
import type { TaskContext } from "../goals/kind";
import { type BaseTask, projectWith, testsPathOfTask } from "../task";
import { codeOf } from "../tokens";
import { type FaultyVersion, isStale, versionsOf, withBases } from "./faulty-versions";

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

function whyUnfair(
  parse: ParsePython,
  task: BaseTask,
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

function quotedNames(versions: { name: string }[]): string {
  return listed(versions.map(({ name }) => `"${name}"`));
}

function describeStale(stale: FaultyVersion[]): string {
  const [noun, verb, them] = stale.length > 1 ? ["versions", "are", "each"] : ["version", "is", "it"];
  const why = stale.every(({ base }) => base)
    ? `${verb} stale: ${stale[0]?.path} has been edited since.`
    : `${stale.length > 1 ? "seem" : "seems"} stale: ${stale[0]?.path} differs by more than one fault, as if edited since.`;
  return `The faulty ${noun} ${quotedNames(stale)} ${why} Open ${them} under its goal, and bring it up to date.`;
}

/** Why marking cannot use the faulty versions of a goal on a net or, without `goalId`, those of the source. */
export function checkVersions(
  { task, code, isStudentsCopy }: TaskContext,
  goalId?: string,
): string | undefined {
  const backend = backendOf(task.net?.races);
  if (!backend.isSandboxed) return `Grading cannot run ${backend.name}. Use an adapter in Python.`;
  const based = isStudentsCopy ? task : { ...task, ...withBases(task) };
  const own = versionsOf(based).filter((each) => each.goalId === goalId);
  const stale = own.filter(isStale);
  if (stale.length > 0) return describeStale(stale);
  return own.flatMap((version) => whyUnfair(code.parse, task, version) ?? []).join(" ") || undefined;
}

/** The faulty versions of the source must also import without raising. */
export async function checkFaults(context: TaskContext): Promise<string | undefined> {
  const { task, sandbox, signal } = context;
  const { faults = [], files, source } = task;
  const problem = faults.length === 0 ? "Add a faulty version." : checkVersions(context);
  if (problem) return problem;
  const { module } = describeProject(files, source);
  const probe = `def test_import():\n    __import__(${JSON.stringify(module)})\n`;
  const [project, path] = [projectWith(task, probe), testsPathOfTask(task)];
  const kills = await runMutants(sandbox, project, path, faults, { tests: ["test_import"], signal });
  const broken = faults.filter((_, index) => kills[index]);
  if (broken.length === 0) return undefined;
  return `${quotedNames(broken)} cannot be imported, and a failed import is no catch.`;
}
