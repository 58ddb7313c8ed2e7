import { atom } from "jotai/vanilla";
import { NetError } from "../../../nets/net";
import { subjectFile } from "../../../races/backends/backend";
import { backendOf } from "../../../races/backends/backends";
import { type ApiModel, readApiModel } from "../../../races/scenarios/model";
import type { Races } from "../../../races/schema";
import { bindingDigest } from "../../../races/search/revision";
import type { SubjectBinding } from "../../../races/search/types";
import type { App } from "../../kit/app";
import { shallowAtom } from "../../kit/atoms";
import { documentAtom, netIdAtom, updateDocument } from "../../nets/state/documents";
import { netAtom, netDigestAtom } from "../../nets/state/open-net";

const NO_RACES: Races = {};
const NO_FILES: SubjectBinding["files"] = [];

/** What the open net stores for testing an API. */
export const racesAtom = atom((get) => get(documentAtom).races ?? NO_RACES);

export const checkedAtom = atom((get) => get(netAtom).checked);

/** Any net can be read as an API, but most are not meant so. */
const hasApiAtom = atom(
  (get) => get(racesAtom) !== NO_RACES || get(checkedAtom)?.source.transitions.some(({ api }) => api),
);

/** The net as an API, or the mistake in its `api` lines. It has neither if it cannot run, or speaks of no API. */
export const apiAtom = atom((get): { model?: ApiModel; mistake?: NetError } => {
  const checked = get(checkedAtom);
  try {
    return checked && get(hasApiAtom) ? { model: readApiModel(checked) } : {};
  } catch (error) {
    if (error instanceof NetError) return { mistake: error };
    throw error;
  }
});

export const backendAtom = atom((get) => backendOf(get(racesAtom)));

export const bindingAtom = shallowAtom((get): SubjectBinding => {
  const { adapter = "", files = NO_FILES, subject, tokio } = get(racesAtom);
  return { adapter, files, subject, tokio };
});

export const subjectFileAtom = atom((get) => subjectFile(get(backendAtom), get(bindingAtom)));

const revisionAtom = atom((get) => bindingDigest(get(bindingAtom)));

/** The open net's API, and the code that it is tested with. */
export const setupAtom = shallowAtom((get) => {
  const { model } = get(apiAtom);
  const backend = get(backendAtom);
  const binding = get(bindingAtom);
  const revision = get(revisionAtom);
  const hasAdapter = binding.adapter.trim() !== "";
  return {
    id: get(netIdAtom),
    model,
    backend,
    binding,
    revision,
    /** A digest of all that a run depends on. */
    inputs: model ? `${get(netDigestAtom)} ${backend.name} ${revision}` : "",
    hasAdapter,
    canSearch: model !== undefined && hasAdapter && !get(netAtom).isBehind,
  };
});

export type Setup = ReturnType<typeof setupAtom.read>;

export function updateRaces(app: App, change: Partial<Races>, isWork = true): void {
  updateDocument(app, { races: { ...app.get(racesAtom), ...change } }, isWork);
}
