import { baseName, folderOf } from "../../../base/file-paths";
import { withFile, withFiles } from "../../../project/project";
import type { Dropped } from "../../../project/text-file";
import type { CodeAnalyser, RaceBackend } from "../../../races/backends/backend";
import { BACKENDS, type BackendName, DEFAULT_LANGUAGE } from "../../../races/backends/backends";
import { standAlone } from "../../../races/backends/tasks/python";
import type { Races } from "../../../races/schema";
import type { App } from "../../kit/app";
import { clearMessages, showError } from "../../kit/messages";
import { netKeyAtom } from "../../nets/state/documents";
import { undoable } from "../../workspace/undo";
import { hostAtom } from "../state/host";
import { runOnTarget } from "../state/searching";
import { backendAtom, bindingAtom, racesAtom, setupAtom, subjectFileAtom, updateRaces } from "../state/setup";

export async function loadAnalyser(backend: RaceBackend, app: App): Promise<CodeAnalyser> {
  return (await backend.load()).loadAnalyser(app.get(hostAtom));
}

/** Loads the open net's analyser. It gives nothing if the user has gone on to another net or language meanwhile. */
async function openAnalyser(app: App): Promise<CodeAnalyser | undefined> {
  const [net, backend] = [app.get(netKeyAtom), app.get(backendAtom)];
  const analyser = await loadAnalyser(backend, app).catch((error) => void showError(app, error));
  return net === app.get(netKeyAtom) && backend === app.get(backendAtom) ? analyser : undefined;
}

/** A change that throws text away can be taken back. */
export function replaceCode(app: App, change: Partial<Races>, done: string, losesText: boolean): void {
  if (losesText) undoable(app, done, () => updateRaces(app, change));
  else updateRaces(app, change);
}

export function chooseSubject(app: App, path: string | undefined): void {
  const isImported = path === app.get(backendAtom).importedFile(app.get(bindingAtom))?.path;
  updateRaces(app, { subject: isImported ? undefined : path });
}

/** Of several files, the subject is the one whose class has most of the net's calls. It may import the rest. */
export async function openModules(app: App, chosen: Promise<Dropped[]>): Promise<void> {
  try {
    clearMessages(app);
    const [dropped, tools] = await Promise.all([chosen, app.get(backendAtom).load()]);
    const added = dropped.map((file) => tools.readModule(file, app.get(bindingAtom)));
    const analyser = await openAnalyser(app);
    const { model, binding } = app.get(setupAtom);
    const scoreOf = (text: string): number => (model && analyser?.scoreSubject(model, text)) ?? -1;
    const [best] = added.toSorted((one, other) => scoreOf(other.text) - scoreOf(one.text));
    if (!best || !analyser) return;
    const replaced = binding.files.find((old) =>
      added.some(({ path, text }) => path === old.path && text !== old.text),
    );
    replaceCode(app, { files: withFiles(binding.files, added) }, `Replaced ${replaced?.path}.`, !!replaced);
    chooseSubject(app, best.path);
  } catch (error) {
    showError(app, error);
  }
}

export async function writeStartingAdapter(app: App): Promise<void> {
  const analyser = await openAnalyser(app);
  const { model, binding, hasAdapter } = app.get(setupAtom);
  if (!model || !analyser) return;
  const written = analyser.startingAdapter(model, binding, app.get(subjectFileAtom));
  replaceCode(app, { ...written, subject: undefined }, "Wrote the adapter afresh.", hasAdapter);
}

/** The installed module's source becomes a file, which stands in for it and can be changed. */
export function copyInstalledSubject(app: App): Promise<void> {
  return runOnTarget(app, async ({ binding, target, signal }) => {
    const { subject } = (await target.traceLines?.([], signal)) ?? {};
    if (!subject) return;
    const path = `my_${baseName(subject.path)}`;
    const text = standAlone(subject.text, folderOf(subject.path).replaceAll("/", "."));
    const files = withFile(binding.files, path, text);
    replaceCode(app, { files, subject: path }, `Replaced ${path}.`, files.length === binding.files.length);
  });
}

/** A net has code in one language, so the other's is put away until Undo. */
export function chooseLanguage(app: App, language: BackendName): void {
  const { shown, adapter, files = [] } = app.get(racesAtom);
  const stored = language === DEFAULT_LANGUAGE ? undefined : language;
  const script = shown && { script: shown.script };
  // The same code can run under tasks or under threads.
  if (BACKENDS[language].syntax === app.get(backendAtom).syntax) {
    updateRaces(app, { language: stored, shown: script });
    return;
  }
  const none = {
    adapter: undefined,
    files: undefined,
    subject: undefined,
    builtIn: undefined,
    tokio: undefined,
  };
  const change = { ...none, shown: script, language: stored };
  const hasCode = [adapter, ...files.map(({ text }) => text)].some((text) => text?.trim());
  replaceCode(app, change, "Removed the adapter and the subject of the other language.", hasCode);
}
