import type { CheckedNet } from "../../../nets/check";
import { type ApiModel, readApiModel } from "../../../races/scenarios/model";
import { bindingDigest } from "../../../races/search/revision";
import type { Language, RustBinding } from "../../../races/search/types";
import type { Races } from "../../../workspace/races-schema";
import type { App } from "../../kit/app";
import { atomPerApp } from "../../kit/atoms";
import { currentDocument, updateDocument } from "../../nets/state/documents";
import { netAtom } from "../../nets/state/open-net";
import { describeFault } from "../../nets/state/playback";
import { openAtom } from "../../workspace/workspace";

/** What the open net says of an API, and the code that it is tested with. */
interface Setup {
  id: string;
  checked: CheckedNet | undefined;
  /** Absent if the net has a mistake, or says nothing of an API. */
  model: ApiModel | undefined;
  /** The mistake in its `api` lines. */
  problem: string | undefined;
  races: Races;
  language: Language;
  binding: RustBinding;
  /** Of the binding. */
  revision: string;
}

const NO_RACES: Races = {};

/** Any net can be read as an API, but most are not meant so. */
function modelOf(checked: CheckedNet | undefined, races: Races): Pick<Setup, "model" | "problem"> {
  try {
    const hasApi = races !== NO_RACES || checked?.source.transitions.some(({ api }) => api);
    return { model: checked && hasApi ? readApiModel(checked) : undefined, problem: undefined };
  } catch (error) {
    return { model: undefined, problem: describeFault(error) };
  }
}

function currentSetup(app: App, before?: Setup): Setup {
  const { id, checked } = app.get(netAtom);
  const races = currentDocument(app).races ?? NO_RACES;
  const { model, problem } = before?.model && before.checked === checked ? before : modelOf(checked, races);
  const { language = "python", adapter = "", files = [], subject, tokio } = races;
  const binding = { adapter, files, subject, ...(tokio !== undefined && { tokio }) };
  return { id, checked, model, problem, races, language, binding, revision: bindingDigest(binding) };
}

export const setupAtom = atomPerApp<Setup>((app) => currentSetup(app));

export function startSetup(app: App): void {
  // The net's model subscribed first, so it is up to date by now.
  app.watch(openAtom, () => {
    const [before, { id, checked }] = [app.get(setupAtom), app.get(netAtom)];
    const races = currentDocument(app).races ?? NO_RACES;
    if (id !== before.id || checked !== before.checked || races !== before.races)
      app.update(setupAtom, currentSetup(app, before));
  });
}

export function updateRaces(app: App, change: Partial<Races>, isWork = true): void {
  updateDocument(app, { races: { ...currentDocument(app).races, ...change } }, isWork);
}
