import { Unreadable } from "../../base/errors";
import { listed } from "../../base/text/plurals";
import { importedFiles } from "../../paths/syntax/imported-files";
import { mainFile } from "../../project/intake";
import { describeProject, type ProjectFile, withFiles } from "../../project/project";
import { type Dropped, whyNotImportable } from "../../project/text-file";
import { areHandIns, hasClassArchive, isNetFile, readDropped } from "../../workspace/intake";
import { findClash, newWorkspace } from "../../workspace/schema";
import { isEqual } from "../../workspace/undo/change";
import type { App } from "../kit/app";
import { clearMessages, notify, showError } from "../kit/messages";
import { isGradingAtom } from "./display";
import { noteUnknownFields } from "./open-draft";
import { openWorkspace } from "./session";
import { slotsAtom } from "./slots";
import { undoable } from "./undo";
import { currentWorkspace, onFile, openAtom, testsPathOf, updateWorkspace } from "./workspace";

const NAMES_SHOWN = 6;

function addFiles(app: App, added: ProjectFile[]): void {
  const { workspace, pristine } = app.get(openAtom);
  const files = withFiles(workspace.files, added);
  const clash = findClash(files);
  if (clash) throw new Unreadable(`${clash} would be both a file and a folder. Rename one of them.`);
  const texts = new Map(files.map(({ path, text }) => [path, text]));
  const next = { ...workspace, files };
  const needed = importedFiles(
    app.parse,
    [workspace.source, testsPathOf(next)],
    describeProject(files, workspace.source).importRoots,
    (path) => texts.get(path),
  );
  // Data, and modules that the open file imports, are added without taking its place.
  const isSupport =
    added.some(({ path }) => needed.has(path)) || !added.some(({ path }) => /\.(py|edges)$/.test(path));
  const change = isSupport ? { files } : { files, ...onFile(mainFile(added)) };
  const old = new Map(workspace.files.map((file) => [file.path, file]));
  const replaced = added.flatMap((file) => {
    const before = old.get(file.path);
    return (before?.text || before?.base64) && !isEqual(before, file) ? file.path : [];
  });
  const add = (): void => updateWorkspace(app, { ...change, view: undefined });

  if (pristine && !isSupport) openWorkspace(app, newWorkspace(added, mainFile(added)), true);
  else if (replaced.length > 0) undoable(app, `Replaced ${listed(replaced, NAMES_SHOWN)}.`, add);
  else add();
  if (added.length > 1) notify(app, `Added ${added.length} files.`);
  else if (isSupport && replaced.length === 0) notify(app, `Added ${added[0]?.path}.`);
}

async function open(app: App, files: Dropped[]): Promise<void> {
  const unknown: string[] = [];
  const intake = await readDropped(files, (fields) => unknown.push(...fields));
  clearMessages(app);
  if (areHandIns(intake, currentWorkspace(app).exercise)) return app.get(slotsAtom).gradeHandIns(app, files);
  if (intake.kind === "workspace") {
    openWorkspace(app, intake.workspace);
    return noteUnknownFields(app, unknown);
  }
  addFiles(app, intake.files);
  const { leftOut } = intake;
  if (leftOut.length > 0) notify(app, `Left out, as too large or compiled: ${listed(leftOut, NAMES_SHOWN)}.`);
  const source = files.find(({ path }) => path === currentWorkspace(app).source && path.endsWith(".py"));
  const refusal = source && whyNotImportable(source);
  if (refusal)
    notify(
      app,
      `${refusal} It is tidied here. To run the tests elsewhere, download it from the file's menu.`,
    );
}

export async function takeIn(app: App, dropped: Promise<Dropped[]>): Promise<void> {
  try {
    const files = await dropped;
    if (app.get(isGradingAtom) || (currentWorkspace(app).exercise && (await hasClassArchive(files))))
      await app.get(slotsAtom).gradeHandIns(app, files);
    else if (files.length > 0 && files.every(isNetFile)) await app.get(slotsAtom).openNetFiles(app, files);
    else if (files.length > 0 && files.every(({ path }) => /wasm32[^/]*\.whl$/.test(path)))
      await (await import("./packages/installing")).installWheels(app, files);
    else await open(app, files);
  } catch (error) {
    showError(app, error);
  }
}
