import { atom } from "jotai/vanilla";
import type { HistoryEntry } from "../../workspace/undo/history";
import { shallowAtom } from "../kit/atoms";

/** One change to one text, made by typing, on a canvas or by a generator. */
export interface TextEdit {
  textId: string;
  before: string;
  after: string;
  at: number;
  isUndone: boolean;
  /** Edits with the same group in quick succession, as in typing a line, are undone together. */
  group?: string;
}

export function isTextEdit(step: HistoryEntry | TextEdit): step is TextEdit {
  return "textId" in step;
}

/** All that can be undone in the open draft, the newest first. No editor keeps a history of its own. */
export const stepsAtom = atom<(HistoryEntry | TextEdit)[]>([]);

/** What the Undo menu lists, and a draft stores. */
export const actionsAtom = shallowAtom((get) =>
  get(stepsAtom).filter((step): step is HistoryEntry => !isTextEdit(step)),
);
