import { create } from "zustand";
import { type CheckedNet, checkNet } from "../../../nets/check";
import { type Net, NetError, type Problem } from "../../../nets/net";
import { readModel } from "../../../nets/scenarios/model";
import { parseNet } from "../../../nets/text/parse";
import { useWorkspace } from "../../state/workspace";
import { currentDocument, documentId } from "./documents";

/** What follows from the open net's text. */
export interface Model {
  id: string;
  text: string;
  parsed: ReturnType<typeof parseNet>;
  /** While the text cannot be read, this and all below stay as they last were. */
  net: Net;
  isBehind: boolean;
  /** Equal for nets that differ only in their looks and comments. */
  meaning: string;
  problems: Problem[];
  /** Absent if the net has a mistake that keeps it from running. */
  checked: CheckedNet | undefined;
}

const LOOKS = new Set(["position", "bends", "comment", "closingComment"]);

function meaningOf(net: Net): string {
  return JSON.stringify({ ...net, name: undefined }, (key, value) => (LOOKS.has(key) ? undefined : value));
}

/** Whether the two fire alike, whatever their invariants and `api` lines say. */
export function behaveAlike(one: Net, other: Net): boolean {
  const bare = (net: Net): string =>
    meaningOf({ ...net, invariants: [], transitions: net.transitions.map(({ api, ...rest }) => rest) });
  return bare(one) === bare(other);
}

/** A mistake in an `api` line is shown like any other, but the net still runs. */
function checkWithApi(net: Net): Pick<Model, "problems" | "checked"> {
  const { problems, checked } = checkNet(net);
  try {
    if (checked && net.transitions.some(({ api }) => api)) readModel(checked);
  } catch (error) {
    if (!(error instanceof NetError)) throw error;
    if (error.problem) return { problems: [...problems, error.problem], checked };
  }
  return { problems, checked };
}

function modelOf(id: string, text: string, before?: Model): Model {
  const parsed = parseNet(text);
  const isBehind = parsed.problems.length > 0;
  if (isBehind && before?.id === id) return { ...before, text, parsed, isBehind };
  const { net } = parsed;
  const meaning = meaningOf(net);
  const { problems, checked } = before?.id === id && before.meaning === meaning ? before : checkWithApi(net);
  return { id, text, parsed, net, isBehind, meaning, problems, checked };
}

export const useNet = create<Model>(() => modelOf(documentId(), currentDocument().text));

useWorkspace.subscribe(() => {
  const [id, { text }, before] = [documentId(), currentDocument(), useNet.getState()];
  if (id !== before.id || text !== before.text) useNet.setState(modelOf(id, text, before));
});
