import { printNet } from "../../../nets/text/print";
import { usedFiles } from "../../../paths/syntax/used-files";
import type { Project } from "../../../project/project";
import { type Learned, learnSubject, searchLearned } from "../../../races/learning/learn";
import { type NetDocument, netIds } from "../../../races/net-document";
import type { App } from "../../kit/app";
import { atomPer } from "../../kit/atoms";
import { notify, showError } from "../../kit/messages";
import { addDocuments, netIdAtom, netsAtom } from "../../nets/state/documents";
import { currentWorkspace, openCountAtom, textOf, updateWorkspace } from "../../workspace/workspace";
import { searchAtom } from "../state/results";
import { findRaces, searchSecondsAtom } from "../state/searching";
import { hintsAtom } from "./hints";

/** By their ids, the nets that were learned in this tab, as they were then. */
const learnedAtom = atomPer(openCountAtom, () => new Map<string, string>());

/** The search was stopped, or has shown its own error. */
class Unfinished extends Error {}

/** Code that is the same as a file of the workspace holds no work of its own. */
function contentOf(app: App, { text, races: { adapter, files, scripts } = {} }: NetDocument): string {
  const own = files?.filter((file) => file.text !== textOf(currentWorkspace(app), file.path));
  return JSON.stringify([text, adapter, own, scripts]);
}

/** The class of the function `near`, or else the likeliest class or function of the project's source. */
export function learnFromSource(
  app: App,
  project: Project,
  near: string,
  signal: AbortSignal,
): Promise<Learned> {
  const { make, invariant } = app.get(hintsAtom);
  const { used } = usedFiles(app.parse, project.files, [{ path: project.source }], project.importRoots);
  const files = project.files.filter(({ path }) => used.has(path) || path === project.source);
  return learnSubject(
    app.sandbox,
    { ...project, files },
    {
      near,
      make: make.trim() || undefined,
      invariants: invariant.trim() ? [invariant] : [],
      signal,
    },
  );
}

/** It takes the place of an earlier net of the same subject, unless the user has changed that. */
function showLearned(app: App, { net, binding, language }: Learned): void {
  const document: NetDocument = { text: printNet(net), races: { ...binding, ...(language && { language }) } };
  const { documents } = app.get(netsAtom);
  const ids = netIds(documents);
  const heading = document.text.split("\n", 1).join();
  const open = documents.findIndex(
    (each, at) =>
      each.text.startsWith(heading) && app.get(learnedAtom).get(ids[at] ?? "") === contentOf(app, each),
  );
  if (open < 0) addDocuments(app, [document]);
  else
    updateWorkspace(
      app,
      { view: "nets", nets: { documents: documents.with(open, { ...document, id: ids[open] }), open } },
      true,
    );
  app.set(learnedAtom, (all) => new Map(all).set(app.get(netIdAtom), contentOf(app, document)));
}

/** Opens the learned net in the Nets view, and searches it there. */
export async function searchAsLearned(app: App, first: Learned): Promise<void> {
  const search = async (learned: Learned, seconds: number) => {
    showLearned(app, learned);
    const before = app.get(searchAtom);
    await findRaces(app, undefined, seconds);
    const done = app.get(searchAtom);
    if (!done?.isFinished || done === before) throw new Unfinished();
    return done.report;
  };
  await searchLearned(app.sandbox, first, search, { seconds: app.get(searchSecondsAtom) }).catch((error) => {
    if (!(error instanceof Unfinished)) showError(app, error);
  });
  if (currentWorkspace(app).view === "nets")
    notify(
      app,
      "Above is a model of the calls, learned from your code. Below is the result. Your code is under Paths.",
    );
}
