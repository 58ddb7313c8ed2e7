import { diffArrays } from "diff";
import { changedStretch } from "../../../base/text/stretch";

/** Past this many changed lines the texts have little in common, and one stretch serves. */
const MAX_CHANGED_LINES = 2000;

type Stretch = ReturnType<typeof changedStretch>;

/** The runs of lines in which two texts differ, in their order. */
export function stretchesBetween(old: string, text: string, lineEnd = "\n"): Stretch[] {
  const parts =
    lineEnd === "\n" && diffArrays(old.split("\n"), text.split("\n"), { maxEditLength: MAX_CHANGED_LINES });
  if (!parts) return [changedStretch(old, text)];
  // Each line is taken with the break before it, so that lines added at the end come after a cursor there.
  const stretches: Stretch[] = [];
  let at = -1;
  for (const { added, removed, value } of parts) {
    const lines = value.map((line) => `\n${line}`).join("");
    const end = added ? at : at + lines.length;
    if (added || removed) {
      const before = stretches.at(-1)?.end === at ? stretches.pop() : undefined;
      stretches.push({
        start: before?.start ?? at,
        end,
        inserted: (before?.inserted ?? "") + (added ? lines : ""),
      });
    }
    at = end;
  }
  return stretches.map((stretch) => (stretch.start < 0 ? atStart(stretch) : narrowed(old, stretch)));
}

/** The first line has no break before it. */
function atStart({ end, inserted }: Stretch): Stretch {
  if (end < 0) return { start: 0, end: 0, inserted: `${inserted.slice(1)}\n` };
  return { start: 0, end: inserted ? end : end + 1, inserted: inserted.slice(1) };
}

function narrowed(old: string, { start, end, inserted }: Stretch): Stretch {
  const inner = changedStretch(old.slice(start, end), inserted);
  return { start: start + inner.start, end: start + inner.end, inserted: inner.inserted };
}

/** Where a place in the old text lies in the new. It stays on its line, if that line stays. */
export function movedOffset(stretches: Stretch[], offset: number): number {
  let shift = 0;
  for (const { start, end, inserted } of stretches) {
    if (offset < start || (offset === start && start > 0)) break;
    if (offset < end) return start + shift + Math.min(offset - start, inserted.length);
    shift += inserted.length - (end - start);
  }
  return offset + shift;
}
