import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { UserError } from "../../base/errors";
import { folderOf, joinPath } from "../../base/file-paths";
import { type BuiltInRace, builtInRace } from "../../examples/races";
import { contentOf } from "../../project/file-bytes";
import { exportTest } from "../../races/backends/tasks/export";
import { standAlone } from "../../races/backends/tasks/library";
import { pythonExecutor, runForeignTest, subjectModuleOf } from "../../races/backends/tasks/python";
import type { ApiModel } from "../../races/scenarios/model";
import type { JudgedRun, PythonBinding } from "../../races/search/types";
import { loadParser, startSandbox } from "../assets";
import { readPython, save } from "../files";
import { loadProject } from "../project";
import type { Target, TargetFlags } from "./target";

/** A stand-in is imported under this name when its own would hide, or be hidden by, one of Python's modules. */
const STAND_IN = "subject_under_test.py";
const TAKEN_NAMES =
  /^(asyncio|queue|threading|select|selectors|signal|types|collections|subprocess|test|code)\.py$/;

async function adapterFrom(file: string): Promise<PythonBinding> {
  if (!existsSync(file))
    throw new UserError(
      `There is no adapter ${file}. Write one as docs/races.md shows, or name it with --adapter.`,
    );
  const { project } = loadProject(await loadParser(), file);
  return { adapter: readPython(file), files: project.files.filter(({ path }) => path !== project.source) };
}

function withVariant({ name, binding, variants }: BuiltInRace, wanted: string): PythonBinding {
  const text = variants.find((variant) => variant.name === wanted)?.text;
  if (text !== undefined)
    return { ...binding, files: binding.files.map((file, at) => (at ? file : { ...file, text })) };
  const names = variants.map((variant) => variant.name).join(", ");
  throw new UserError(names ? `${name} has the variants ${names}.` : `${name} has no variants.`);
}

async function withSubject(binding: PythonBinding, file: string): Promise<PythonBinding> {
  const tested = subjectModuleOf(binding.adapter);
  // A file from another Python's library is taken alone, and imports the rest of its package from this one's.
  const isOfLibrary = tested === "asyncio" && basename(dirname(resolve(file))) === tested;
  const { source, files } = isOfLibrary
    ? { source: basename(file), files: [{ path: basename(file), text: readPython(file) }] }
    : loadProject(await loadParser(), file).project;
  const isImportable = /^[\p{L}_][\p{L}\p{N}_/]*\.py$/u.test(source) && !TAKEN_NAMES.test(source);
  const subject = isImportable ? source : joinPath(folderOf(source), STAND_IN);
  const adapted = (text: string) => (source.includes("/") ? text : standAlone(text, tested));
  const own = files.map((each) =>
    each.path === source ? { path: subject, text: adapted(each.text) } : each,
  );
  const others = binding.files.filter(({ path }) => !own.some((each) => each.path === path));
  return { ...binding, files: [...own, ...others], subject };
}

async function bindingOf(name: string, { adapter, variant, subject }: TargetFlags): Promise<PythonBinding> {
  const builtIn = builtInRace(name);
  if (variant && (!builtIn || adapter || subject))
    throw new UserError("--variant goes with a built-in net, and with neither --adapter nor --subject.");
  if (builtIn && variant) return withVariant(builtIn, variant);
  const beside = `${name.replace(/\.\w+$/, "")}_adapter.py`;
  const own = builtIn && !adapter ? builtIn.binding : await adapterFrom(adapter ?? beside);
  // An adapter of the user's for a built-in net may still import the built-in subject.
  const extra =
    builtIn?.binding.files.filter(({ path }) => !own.files.some((each) => each.path === path)) ?? [];
  const binding = { ...own, files: [...own.files, ...extra] };
  return subject ? withSubject(binding, subject) : binding;
}

/** The subject's files go with the tests, so that plain pytest runs them there. One that is there already is left alone. */
function writeTests(
  folder: string,
  model: ApiModel,
  binding: PythonBinding,
  runs: JudgedRun[],
  names: string[],
): void {
  for (const [at, run] of runs.entries())
    save(join(folder, `${names[at]}.py`), exportTest(model, binding, run, names[at]));
  const replaced = binding.subject && `${subjectModuleOf(binding.adapter)}.py`;
  for (const file of runs.length > 0 ? binding.files : []) {
    const { path, text } = file;
    const target = join(folder, path);
    if (path === replaced && path !== binding.subject) continue;
    if (!existsSync(target)) save(target, contentOf(file));
    else if (path.endsWith(".py") && readPython(target) !== text)
      console.error(`${target} is not the file that was tested, and was left as it is.`);
  }
}

export async function pythonTarget(model: ApiModel, name: string, flags: TargetFlags): Promise<Target> {
  const binding = await bindingOf(name, flags);
  const sandbox = startSandbox();
  return {
    language: "python",
    binding,
    async start() {
      const executor = pythonExecutor(sandbox, model, binding);
      await executor([]);
      return executor;
    },
    runForeign: (scenario, test, signal) => runForeignTest(sandbox, model, binding, scenario, test, signal),
    testPath: (test) => `${test}.py`,
    write: (folder, runs, names) => writeTests(folder, model, binding, runs, names),
    close: () => sandbox.close(),
  };
}
