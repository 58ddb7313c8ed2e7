import { existsSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../base/errors";
import { builtInRace } from "../../examples/races";
import { contentOf } from "../../project/file-bytes";
import type { BackendTools, RaceBackend, RunningTarget } from "../../races/backends/backend";
import { BACKENDS, backendOf } from "../../races/backends/backends";
import { TASKS } from "../../races/backends/tasks/backend";
import { isForThreads, THREADS } from "../../races/backends/threads/backend";
import type { ApiModel } from "../../races/scenarios/model";
import type { JudgedRun, SubjectBinding } from "../../races/search/types";
import { canRunThreads } from "../../runtime/node/host";
import type { Sandbox } from "../../runtime/sandbox";
import { environmentFor, loadParser, loadRustParser, startSandbox } from "../assets";
import { readPython, save } from "../files";
import { compile } from "./cargo";
import { adapterBeside, type TargetFlags } from "./flags";
import { loadPythonBinding } from "./python-binding";
import { loadRustBinding } from "./rust-binding";

/** How an adapter and its subject are gathered from the disk, by their kind of file. */
const LOADERS = { ".py": loadPythonBinding, ".rs": loadRustBinding };

/** The command lends every backend all that it needs, so its targets always run. */
export interface CommandTarget extends RunningTarget, Pick<BackendTools, "leastRuns" | "testPath"> {
  usesThreads?: boolean;
  /** A file that is there already is left alone. */
  writeSubject(folder: string): void;
  /** Writes a run's test, and the subject beside it. */
  write(folder: string, run: JudgedRun, name: string): void;
  close(): void;
}

/** The adapter decides, then the built-in net, then the subject, and then the first adapter beside the net. */
function chooseBackend(net: string, { adapter, subject }: TargetFlags): RaceBackend {
  const all = Object.values(BACKENDS);
  const [ofAdapter, ofSubject] = [adapter, subject].map((name = "") =>
    all.find(({ names }) => names.test(name)),
  );
  const builtIn = builtInRace(net);
  const beside = all.find(({ extension }) => existsSync(adapterBeside(net, extension)));
  const backend = (adapter ? ofAdapter : builtIn ? backendOf(builtIn) : (ofSubject ?? beside)) ?? backendOf();
  if (ofSubject && ofSubject.extension !== backend.extension)
    throw new UserError(
      `The adapter is in ${backend.name}, so the subject must be a ${backend.extension} file. To test ${subject}, name an adapter in ${ofSubject.name} with --adapter.`,
    );
  return backend;
}

export async function commandTarget(
  backend: RaceBackend,
  sandbox: Sandbox,
  model: ApiModel,
  binding: SubjectBinding,
): Promise<CommandTarget> {
  const tools = await backend.load();
  const target = tools.open(
    { sandbox, parse: await loadParser(), loadRustParser, cargo: compile },
    model,
    binding,
  );
  const companions = new Set(tools.filesBeside?.(binding));
  const writeSubject = (folder: string): void => {
    for (const file of companions) {
      const path = join(folder, file.path);
      if (!existsSync(path)) save(path, contentOf(file));
      else if (path.endsWith(".py") && readPython(path) !== file.text)
        console.error(`${path} is not the file that was tested, and was left as it is.`);
    }
    companions.clear();
  };
  return {
    ...(target as RunningTarget),
    leastRuns: tools.leastRuns,
    usesThreads: backend.usesThreads,
    testPath: tools.testPath,
    writeSubject,
    write(folder, run, name) {
      const exported = tools.exportTest(model, binding, run, name);
      const files = typeof exported === "string" ? [{ path: "", text: exported }] : exported;
      for (const { path, text } of files) save(join(folder, tools.testPath(name), path), text);
      writeSubject(folder);
    },
    close() {
      target.close?.();
      sandbox.close();
    },
  };
}

/** The same Python can be for tasks or for threads. */
function pythonBackend(
  { adapter, files }: SubjectBinding,
  { threads, with: maker }: TargetFlags,
): RaceBackend {
  if (threads) return THREADS;
  if (maker === "llm" || !isForThreads([adapter, ...files.map(({ text }) => text)])) return TASKS;
  if (canRunThreads()) return THREADS;
  console.error(
    "The code is for threads, which need Node 24 or later. Here its calls come one at a time, so no race can show.",
  );
  return TASKS;
}

export async function openTarget(model: ApiModel, net: string, flags: TargetFlags): Promise<CommandTarget> {
  const chosen = chooseBackend(net, flags);
  if (flags.threads && chosen !== TASKS) throw new UserError("--threads goes with an adapter in Python.");
  const binding = await LOADERS[chosen.extension](net, flags);
  const backend = chosen === TASKS ? pythonBackend(binding, flags) : chosen;
  return commandTarget(backend, startSandbox(environmentFor(flags, flags.subject)), model, binding);
}
