/** Earlier and undone texts of one net. The canvas and the text editor share it. */
export interface History {
  past: string[];
  future: string[];
  /** Changes with the same tag in quick succession, as in typing, are undone together. */
  burst?: { tag: string; time: number };
}

export const NO_HISTORY: History = { past: [], future: [] };

const BURST_MS = 1000;
/** A large net's text is a copy of some size at each step. */
const MAX_CHARACTERS = 20_000_000;

export function recorded({ past, burst }: History, before: string, time: number, tag?: string): History {
  const continues = burst !== undefined && burst.tag === tag && time - burst.time < BURST_MS;
  const kept = Math.max(20, Math.floor(MAX_CHARACTERS / (before.length + 1000)));
  return {
    past: continues ? past : [...past.slice(-kept), before],
    future: [],
    burst: tag === undefined ? undefined : { tag, time },
  };
}

/** Gives the text to show and the history after it, or nothing at either end. */
export function travelled(
  { past, future }: History,
  text: string,
  way: "undo" | "redo",
): { text: string; history: History } | undefined {
  const [from, to] = way === "undo" ? [past, future] : [future, past];
  const next = from.at(-1);
  if (next === undefined) return undefined;
  const [rest, more] = [from.slice(0, -1), [...to, text]];
  return {
    text: next,
    history: way === "undo" ? { past: rest, future: more } : { past: more, future: rest },
  };
}
