import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { UserError } from "../../base/errors";
import { builtInRace } from "../../examples/races";
import type { BuiltInRace } from "../../examples/races/catalogue";
import { importablePath } from "../../races/backends/tasks/importable";
import { standAlone, subjectModuleOf } from "../../races/backends/tasks/python";
import type { SubjectBinding } from "../../races/search/types";
import { loadParser } from "../assets";
import { readPython } from "../files";
import { loadProject } from "../project";
import { adapterBeside, type TargetFlags } from "./flags";

async function adapterFrom(file: string): Promise<SubjectBinding> {
  if (!existsSync(file))
    throw new UserError(
      `There is no adapter ${file}. Write one as docs/races.md shows, or name it with --adapter.`,
    );
  const { project } = loadProject(await loadParser(), file);
  return { adapter: readPython(file), files: project.files.filter(({ path }) => path !== project.source) };
}

function withVariant({ name, binding, variants }: BuiltInRace, wanted: string): SubjectBinding {
  const text = variants.find((variant) => variant.name === wanted)?.text;
  if (text !== undefined)
    return { ...binding, files: binding.files.map((file, at) => (at ? file : { ...file, text })) };
  const names = variants.map((variant) => variant.name).join(", ");
  throw new UserError(names ? `${name} has the variants ${names}.` : `${name} has no variants.`);
}

async function withSubject(binding: SubjectBinding, file: string): Promise<SubjectBinding> {
  const tested = subjectModuleOf(binding.adapter);
  // A file from another Python's library is taken alone, and imports the rest of its package from this one's.
  const isOfLibrary = tested === "asyncio" && basename(dirname(resolve(file))) === tested;
  const { source, files } = isOfLibrary
    ? { source: basename(file), files: [{ path: basename(file), text: readPython(file) }] }
    : loadProject(await loadParser(), file).project;
  const subject = importablePath(source);
  const adapted = (text: string) => (source.includes("/") ? text : standAlone(text, tested));
  const own = files.map((each) =>
    each.path === source ? { path: subject, text: adapted(each.text) } : each,
  );
  const others = binding.files.filter(({ path }) => !own.some((each) => each.path === path));
  return { ...binding, files: [...own, ...others], subject };
}

export async function loadPythonBinding(
  name: string,
  { adapter, variant, subject }: TargetFlags,
): Promise<SubjectBinding> {
  const builtIn = builtInRace(name);
  if (variant && (!builtIn || adapter || subject))
    throw new UserError("--variant goes with a built-in net, and with neither --adapter nor --subject.");
  if (builtIn && variant) return withVariant(builtIn, variant);
  const own =
    builtIn && !adapter ? builtIn.binding : await adapterFrom(adapter ?? adapterBeside(name, ".py"));
  // An adapter of the user's for a built-in net may still import the built-in subject.
  const extra =
    builtIn?.binding.files.filter(({ path }) => !own.files.some((each) => each.path === path)) ?? [];
  const binding = { ...own, files: [...own.files, ...extra] };
  return subject ? withSubject(binding, subject) : binding;
}
