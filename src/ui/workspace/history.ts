import { create } from "zustand";
import type { HistoryEntry } from "../../workspace/undo/history";

/** What can be undone in the open draft, the newest first. */
export const useHistory = create<{ entries: HistoryEntry[] }>(() => ({ entries: [] }));
