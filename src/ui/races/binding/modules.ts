import { Unreadable } from "../../../base/errors";
import { baseName, folderOf } from "../../../base/file-paths";
import { decodeText } from "../../../project/decode";
import type { Dropped } from "../../../project/intake";
import type { ProjectFile } from "../../../project/project";
import { describeProject, withFile, withFiles } from "../../../project/project";
import { standAlone } from "../../../races/backends/tasks/library";
import { subjectModuleOf, watchTrials } from "../../../races/backends/tasks/python";
import type { ApiModel } from "../../../races/scenarios/model";
import type { PythonBinding } from "../../../races/search/types";
import type { Races } from "../../../workspace/races-schema";
import { isSafePath } from "../../../workspace/schema";
import type { App } from "../../kit/app";
import { clearMessages, showError } from "../../kit/messages";
import { typeOver, undoable } from "../../workspace/undo";
import { runOnSubject } from "../state/searching";
import { setupAtom, updateRaces } from "../state/setup";
import { closestClass, startingAdapter } from "./starter";

/** Where a class goes that is typed or pasted before any file is opened. */
export const FIRST_MODULE: ProjectFile = { path: "my_api.py", text: "" };
const MAX_BYTES = 2 ** 20;

/** The one that the adapter's own import names, if it is not an installed module. */
function importedFile({ adapter, files }: PythonBinding): ProjectFile | undefined {
  const module = subjectModuleOf(adapter);
  return files.find(({ path }) => describeProject(files, path).module === module);
}

/** Nothing if the subject is an installed module. */
export function subjectFile(binding: PythonBinding): ProjectFile | undefined {
  const { adapter, files, subject } = binding;
  const file = files.find(({ path }) => path === subject) ?? importedFile(binding);
  const module = subjectModuleOf(adapter);
  return file ?? (module && module !== "my_api" ? undefined : (files[0] ?? FIRST_MODULE));
}

export function chooseSubject(app: App, path: string | undefined): void {
  const isImported = path === importedFile(app.get(setupAtom).binding)?.path;
  updateRaces(app, { subject: isImported ? undefined : path });
}

export function writeModule(app: App, path: string, text: string): void {
  const { files } = app.get(setupAtom).binding;
  const before = files.find((file) => file.path === path)?.text ?? "";
  typeOver(app, path, before, text, () => updateRaces(app, { files: withFile(files, path, text) }));
}

export function writeAdapter(app: App, adapter: string): void {
  typeOver(app, "the adapter", app.get(setupAtom).binding.adapter, adapter, () =>
    updateRaces(app, { adapter }),
  );
}

/** A change that throws text away can be taken back. */
export function replaceCode(app: App, change: Partial<Races>, done: string, losesText: boolean): void {
  if (losesText) undoable(app, done, () => updateRaces(app, change));
  else updateRaces(app, change);
}

/** The module that the adapter imports, unless that is one of the files. */
export function installedModule(binding: PythonBinding): string | undefined {
  return subjectFile({ ...binding, subject: undefined }) ? undefined : subjectModuleOf(binding.adapter);
}

function readModule(app: App, { path, bytes }: Dropped): ProjectFile {
  if (!/^[\p{L}_][\p{L}\p{N}_]*\.py$/u.test(path) || !isSafePath(path))
    throw new Unreadable(`${path} cannot be imported. Choose a Python file with a name such as my_lock.py.`);
  if (bytes.length > MAX_BYTES)
    throw new Unreadable(`${path} is larger than 1 MB, which is too much for a subject.`);
  return {
    path,
    text: standAlone(decodeText(path, bytes), installedModule(app.get(setupAtom).binding)),
  };
}

/** Adds the files, and gives the path of the one that scores highest. The rest may be imported. */
export function addModules(
  app: App,
  added: ProjectFile[],
  score: (model: ApiModel, text: string) => number | undefined,
): string | undefined {
  const { model, binding } = app.get(setupAtom);
  const scoreOf = ({ text }: ProjectFile): number => (model && score(model, text)) ?? -1;
  const [best] = added.toSorted((one, other) => scoreOf(other) - scoreOf(one));
  const files = withFiles(binding.files, added);
  const replaced = binding.files.find((old) =>
    added.some(({ path, text }) => path === old.path && text !== old.text),
  );
  if (best) replaceCode(app, { files }, `Replaced ${replaced?.path}.`, replaced !== undefined);
  return best?.path;
}

/** Of several, the subject is the one with the class that has most of the net's calls. */
export async function openModules(app: App, chosen: Promise<Dropped[]>): Promise<void> {
  try {
    clearMessages(app);
    const added = (await chosen).map((event) => readModule(app, event));
    const best = addModules(app, added, (model, text) => closestClass(model, app.parse(text))?.score);
    if (best) chooseSubject(app, best);
  } catch (error) {
    showError(app, error);
  }
}

export function writeStartingAdapter(app: App): void {
  const { model, binding } = app.get(setupAtom);
  if (!model) return;
  const file = subjectFile(binding);
  const module = file
    ? describeProject(withFile(binding.files, file.path, file.text), file.path).module
    : subjectModuleOf(binding.adapter);
  const adapter = startingAdapter(model, module ?? "", closestClass(model, app.parse(file?.text ?? "")));
  replaceCode(
    app,
    { adapter, subject: undefined },
    "Wrote the adapter afresh.",
    binding.adapter.trim() !== "",
  );
}

/** The installed module's source becomes a file, which stands in for it and can be changed. */
export function copyInstalledSubject(app: App): Promise<void> {
  return runOnSubject(app, async (model, signal) => {
    const { binding } = app.get(setupAtom);
    const { subject } = await watchTrials(app.sandbox, model, binding, [], signal);
    const path = `my_${baseName(subject.path)}`;
    const files = withFile(
      binding.files,
      path,
      standAlone(subject.text, folderOf(subject.path).replaceAll("/", ".")),
    );
    replaceCode(app, { files, subject: path }, `Replaced ${path}.`, files.length === binding.files.length);
  });
}
