import { atom } from "jotai/vanilla";
import type { HistoryEntry } from "../../workspace/undo/history";

/** What can be undone in the open draft, the newest first. */
export const historyAtom = atom<{ entries: HistoryEntry[] }>({ entries: [] });
