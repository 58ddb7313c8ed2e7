import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { type Command, Option } from "commander";
import { BUILT_IN_RACES, type BuiltInRace, builtInRace } from "../../examples/races";
import { folderOf, joinPath } from "../../judge/project";
import { DEFAULT_RACE_SECONDS, type PythonBinding, type RaceReport, searchRaces } from "../../judge/races";
import { exportTest, testNameOf } from "../../judge/races-export";
import { pythonExecutor, subjectModuleOf } from "../../judge/races-python";
import type { CheckedNet } from "../../nets/check";
import { NetError } from "../../nets/net";
import { buildScenario } from "../../nets/scenarios/build";
import { type Model, readModel } from "../../nets/scenarios/model";
import { loadParser, startSandbox } from "../assets";
import { BadInput, loadProject, readPython, save } from "../files";
import { numberWhere, subcommand } from "../flags";
import { racesAsJson, racesAsText } from "../race-report";

const PROGRESS_MILLISECONDS = 5000;
/** A stand-in is imported under this name when its own would hide, or be hidden by, one of Python's modules. */
const STAND_IN = "subject_under_test.py";
const TAKEN_NAMES =
  /^(asyncio|queue|threading|select|selectors|signal|types|collections|subprocess|test|code)\.py$/;

interface Flags {
  subject?: string;
  adapter?: string;
  variant?: string;
  with: "adapter" | "llm";
  budget: number;
  seed: number;
  out?: string;
  json?: boolean;
}

type OpenNet = (name: string) => { net: CheckedNet; notes: string[] };

async function adapterFrom(file: string): Promise<PythonBinding> {
  if (!existsSync(file))
    throw new BadInput(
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
  throw new BadInput(names ? `${name} has the variants ${names}.` : `${name} has no variants.`);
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
  const adapted = (text: string) =>
    source.includes("/") ? text : text.replace(/^from \. import/gm, `from ${tested} import`);
  const own = files.map((each) =>
    each.path === source ? { path: subject, text: adapted(each.text) } : each,
  );
  const others = binding.files.filter(({ path }) => !own.some((each) => each.path === path));
  return { ...binding, files: [...own, ...others], subject };
}

async function bindingOf(name: string, { adapter, variant, subject }: Flags): Promise<PythonBinding> {
  const builtIn = builtInRace(name);
  if (variant && (!builtIn || adapter || subject))
    throw new BadInput("--variant goes with a built-in net, and with neither --adapter nor --subject.");
  if (builtIn && variant) return withVariant(builtIn, variant);
  const beside = `${name.replace(/\.\w+$/, "")}_adapter.py`;
  const own = builtIn && !adapter ? builtIn.binding : await adapterFrom(adapter ?? beside);
  // An adapter of the user's for a built-in net may still import the built-in subject.
  const extra =
    builtIn?.binding.files.filter(({ path }) => !own.files.some((each) => each.path === path)) ?? [];
  const binding = { ...own, files: [...own.files, ...extra] };
  return subject ? withSubject(binding, subject) : binding;
}

function namesOf(model: Model, { failures }: RaceReport): string[] {
  const names = failures.map((failure) => testNameOf(model, failure));
  return names.map((name, at) => {
    const before = names.slice(0, at).filter((other) => other === name).length;
    return before > 0 ? `${name}_${before + 1}` : name;
  });
}

/** The subject's files go with the tests, so that plain pytest runs them there. One that is there already is left alone. */
function writeTests(
  folder: string,
  model: Model,
  binding: PythonBinding,
  report: RaceReport,
  names: string[],
): void {
  for (const [at, failure] of report.failures.entries())
    save(join(folder, `${names[at]}.py`), exportTest(model, binding, failure, names[at]));
  const replaced = binding.subject && `${subjectModuleOf(binding.adapter)}.py`;
  for (const { path, text } of report.failures.length > 0 ? binding.files : []) {
    const target = join(folder, path);
    if (path === replaced && path !== binding.subject) continue;
    if (!existsSync(target)) save(target, text);
    else if (path.endsWith(".py") && readPython(target) !== text)
      console.error(`${target} is not the file that was tested, and was left as it is.`);
  }
}

async function testCommand(open: OpenNet, name: string, flags: Flags): Promise<void> {
  if (name === "tokio-mpsc" || flags.subject?.startsWith("tokio@"))
    throw new BadInput("This version of Pathwise cannot test Rust.");
  if (flags.with === "llm")
    throw new BadInput("This version of Pathwise makes a net's tests only --with adapter.");
  if (!builtInRace(name) && !existsSync(name)) {
    const names = BUILT_IN_RACES.map((each) => each.name).join(", ");
    throw new BadInput(`${name} is neither a file nor a built-in net: ${names}.`);
  }
  const { net, notes } = open(name);
  for (const note of notes) console.error(note);
  const sandbox = startSandbox();
  try {
    const model = readModel(net);
    const binding = await bindingOf(name, flags);
    const executor = pythonExecutor(sandbox, model, binding);
    // The budget is for the search, and not for starting Python.
    await executor([]);
    let shown = performance.now();
    const report = await searchRaces(model, executor, {
      seconds: flags.budget,
      seed: flags.seed,
      first: builtInRace(name)?.scripts.map((script) => buildScenario(model, script)),
      onProgress({ runs, verdicts }) {
        if (performance.now() - shown < PROGRESS_MILLISECONDS) return;
        shown = performance.now();
        console.error(`${runs.toLocaleString("en")} runs, ${verdicts.semanticFailure} failed...`);
      },
    });
    if (report.runs === 0)
      throw new BadInput(`No call of ${name} is enabled at the start, so there is nothing to run.`);
    const names = namesOf(model, report);
    if (flags.out) writeTests(flags.out, model, binding, report, names);
    console.log(
      flags.json ? JSON.stringify(racesAsJson(report, names)) : racesAsText(model, report, names, flags.out),
    );
    const [error] = report.errors;
    if (report.failures.length > 0) process.exitCode = 1;
    else if (error) throw new BadInput(`The adapter could not drive the subject. ${error.verdict.message}`);
  } catch (error) {
    throw error instanceof NetError ? new BadInput(`Cannot test ${name}. ${error.message}`) : error;
  } finally {
    sandbox.close();
  }
}

export function addNetTestCommand(net: Command, open: OpenNet): void {
  subcommand(net, "test", "derive scenarios from a net, and run them against a real API")
    .argument("<net>", `a net's file, or one of ${BUILT_IN_RACES.map(({ name }) => name).join(", ")}`)
    .option("--subject <file>", "a Python module to test in place of the adapter's own")
    .option("--adapter <file>", "the adapter, if it is not NET_adapter.py beside the net")
    .option("--variant <name>", "switch on one fault of a built-in subject")
    .addOption(
      new Option("--with <maker>", "what makes the tests").choices(["adapter", "llm"]).default("adapter"),
    )
    .option(
      "--budget <seconds>",
      "how long to search",
      numberWhere((seconds) => seconds > 0 && seconds < Infinity, "a positive number"),
      DEFAULT_RACE_SECONDS,
    )
    .option(
      "--seed <n>",
      "another seed gives other scenarios",
      numberWhere(Number.isSafeInteger, "a whole number"),
      0,
    )
    .option("--out <dir>", "write a pytest file there for each failure")
    .option("--run-native", "allow code that runs outside the sandbox; Python never does")
    .action((name: string, flags: Flags) => testCommand(open, name, flags));
}
