import { CannotRun } from "../../../base/errors";
import { describeProject, type Project, type ProjectFile, withFile } from "../../../project/project";
import type { ReplyOf, Requests } from "../../../runtime/protocol";
import type { Action, Contract } from "../../../runtime/race-protocol";
import type { Sandbox } from "../../../runtime/sandbox";
import { OK, parseTrace, type Trace } from "../../oracle/trace";
import { contentionOf } from "../../scenarios/contention";
import { type ApiModel, type Operation, refusalsOf, SET_UP, silentOperations } from "../../scenarios/model";
import { isPerformed, type Scenario } from "../../scenarios/scenario";
import { switchesOf } from "../../scenarios/switches";
import type { Executor, SubjectBinding, Trial } from "../../search/types";

const ADAPTER_PATH = "pathwise_adapter.py";
const SUBJECT_IMPORT = /^import[ \t]+([\p{IDC}.]+)[ \t]+as[ \t]+subject\b/mu;

/** The module that an adapter tests, unless another stands in. */
export function subjectModuleOf(adapter: string): string | undefined {
  return adapter.match(SUBJECT_IMPORT)?.[1];
}

export function importedFile({ adapter, files }: SubjectBinding): ProjectFile | undefined {
  return files.find(({ path }) => describeProject(files, path).module === subjectModuleOf(adapter));
}

/** The module that the adapter imports, unless that is one of the files or is still to be typed. */
export function installedModule(binding: SubjectBinding): string | undefined {
  const module = subjectModuleOf(binding.adapter);
  return module === "my_api" || importedFile(binding) ? undefined : module;
}

/** The adapter, with the stand-in's name in its import. */
export function boundAdapter({ adapter, files, subject }: SubjectBinding): string {
  if (!subjectModuleOf(adapter))
    throw new CannotRun(
      "The adapter must import what it tests with a line such as: import asyncio as subject",
    );
  return subject
    ? adapter.replace(SUBJECT_IMPORT, `import ${describeProject(files, subject).module} as subject`)
    : adapter;
}

/**
 * Makes a module of a package, such as any Python's `asyncio/locks.py`, work outside it. It then imports the
 * rest from the package that is installed. Its lines keep their numbers.
 */
export function standAlone(text: string, packageName: string | undefined): string {
  if (!packageName) return text;
  return text.replace(
    /^([ \t]*from )\.(\w[\w.]*)?(?= import\b)/gm,
    (_, from, module) => `${from}${packageName}${module ? `.${module}` : ""}`,
  );
}

function projectOf(binding: SubjectBinding): Project {
  const { files, subject } = binding;
  const project = describeProject(withFile(files, ADAPTER_PATH, boundAdapter(binding)), ADAPTER_PATH);
  const roots = subject ? describeProject(files, subject).importRoots : [];
  return { ...project, importRoots: [...new Set([...roots, ...project.importRoots])] };
}

function actionsOf({ events }: Scenario): Action[] {
  return events.filter(isPerformed).map(({ id, operation, args, target, awaits, needs, holder }) => ({
    event: id,
    operation,
    args,
    target,
    holder,
    awaits,
    needs: needs.map(({ call, outcome }) => [call, outcome]),
  }));
}

export function contractOf(model: ApiModel): Contract {
  const operations = [...model.operations.values()];
  const endingIn = (word: string) =>
    [...model.roles.values()].flatMap(({ operation, outcome }) => (outcome === word ? operation : []));
  const namesOf = (holds: (each: Operation) => boolean) => operations.filter(holds).map(({ name }) => name);
  const refusing = operations.filter((each) => refusalsOf(each).length > 0);
  return {
    observers: [...model.observers.keys()],
    refusals: Object.fromEntries(refusing.map((each) => [each.name, refusalsOf(each)])),
    silent: silentOperations(model),
    nullable: [...new Set(endingIn("None"))].filter((name) => !endingIn(OK).includes(name)),
    blocking: namesOf(({ canBlock }) => canBlock),
    untimed: contentionOf(model).untimed,
    impatient: namesOf(({ canBlock, calls }) => !canBlock && calls.some(({ isOptional }) => isOptional)),
    makers: namesOf(({ calls }) => calls.some(({ makes }) => makes.length > 0)),
    has_set_up: model.operations.has(SET_UP),
  };
}

/** Runs trials in the sandbox. It throws `CannotRun` if the adapter or the subject cannot be loaded. */
export async function runTrials(
  sandbox: Sandbox,
  model: ApiModel,
  binding: SubjectBinding,
  trials: Trial[],
  {
    signal,
    usesThreads = false,
    ...more
  }: Partial<Pick<Requests["races"], "test" | "watch" | "usesThreads">> & { signal?: AbortSignal },
): Promise<Omit<ReplyOf<"races">, "traces"> & { traces: Trace[] }> {
  const scenarios = [...new Set(trials.map(({ scenario }) => scenario))];
  const actions = scenarios.map(actionsOf);
  const request: Requests["races"] = {
    usesThreads,
    project: projectOf(binding),
    operations: Object.fromEntries([...model.operations].map(([name, { parameters }]) => [name, parameters])),
    contract: contractOf(model),
    scenarios: actions,
    trials: trials.map(({ scenario, schedule }) => {
      const at = scenarios.indexOf(scenario);
      return [
        at,
        schedule.map(({ event, gap }) => [actions[at]?.findIndex((each) => each.event === event) ?? -1, gap]),
        switchesOf(schedule),
      ];
    }),
    ...more,
  };
  if (request.trials.some(([, slots]) => slots.some(([action]) => action < 0)))
    throw new CannotRun("This schedule is not one of this scenario's.");
  const reply = await sandbox.request("races", request, { signal });
  if (reply.problem) throw new CannotRun(reply.problem);
  return { ...reply, traces: reply.traces.map(parseTrace) };
}

export function pythonExecutor(
  sandbox: Sandbox,
  model: ApiModel,
  binding: SubjectBinding,
  usesThreads = false,
): Executor {
  return async (trials, signal) =>
    (await runTrials(sandbox, model, binding, trials, { signal, usesThreads })).traces;
}
