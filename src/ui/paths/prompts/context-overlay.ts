import { atom } from "jotai/vanilla";
import type { PromptSpan } from "../../../llm/exchange";
import { onLine } from "../../kit/editor/decorations";
import { numberOfPart } from "../../llm/context-parts";
import type { Overlay } from "../source/overlays";
import { focusAtom } from "../state/focus";
import { linesOf } from "../state/highlight";

/** The parts of the context in the prompt on screen. */
export const promptSpansAtom = atom<PromptSpan[] | undefined>(undefined);

/** Tints the lines that the prompt quotes, and labels the first line of each part. */
export const contextOverlayAtom = atom((get): Overlay => {
  const decorations = (get(promptSpansAtom) ?? []).flatMap(({ part, line, endLine }) => {
    const number = numberOfPart(part);
    const label = { content: `  ${number}. ${part}`, inlineClassName: `context-label part-${number}` };
    // A link can claim any line.
    const last = Math.min(endLine, (get(focusAtom).module?.root.endPosition.row ?? 0) + 1);
    const tint = { isWholeLine: true, className: `line-context part-${number}` };
    return linesOf([{ line, endLine: last }]).map((each) =>
      onLine(each, { ...tint, after: each === line ? label : undefined }),
    );
  });
  return { decorations };
});
