import { create } from "zustand";
import { type CheckedNet, checkNet } from "../../../nets/check";
import type { Net, Problem } from "../../../nets/net";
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

/** Whether the two fire alike, whatever their invariants say. */
export function behaveAlike(one: Net, other: Net): boolean {
  return meaningOf({ ...one, invariants: [] }) === meaningOf({ ...other, invariants: [] });
}

function modelOf(id: string, text: string, before?: Model): Model {
  const parsed = parseNet(text);
  const isBehind = parsed.problems.length > 0;
  if (isBehind && before?.id === id) return { ...before, text, parsed, isBehind };
  const { net } = parsed;
  const meaning = meaningOf(net);
  const { problems, checked } = before?.id === id && before.meaning === meaning ? before : checkNet(net);
  return { id, text, parsed, net, isBehind, meaning, problems, checked };
}

export const useNet = create<Model>(() => modelOf(documentId(), currentDocument().text));

useWorkspace.subscribe(() => {
  const [id, { text }, before] = [documentId(), currentDocument(), useNet.getState()];
  if (id !== before.id || text !== before.text) useNet.setState(modelOf(id, text, before));
});
