import { atom } from "jotai/vanilla";
import { useMemo } from "react";
import type { PromptSpan } from "../../../llm/records";
import { CONTEXT_PARTS } from "../../../paths/context";
import { useValue } from "../../kit/app";
import type { Decoration } from "../../kit/editor/monaco";
import { onLine } from "../source/decorations";

/** The context of the prompt on screen. */
export const litContextAtom = atom<{ marks: PromptSpan[] }>({ marks: [] });

/** From 1, as the prompt and the source both show it. */
export function numberOfPart(part: string): number {
  return (CONTEXT_PARTS as readonly string[]).indexOf(part) + 1;
}

export function useContextDecorations(): Decoration[] {
  const marks = useValue(litContextAtom, (lit) => lit.marks);
  return useMemo(
    () =>
      marks.flatMap(({ part, line, endLine }) =>
        Array.from({ length: endLine - line + 1 }, (_, index) =>
          onLine(line + index, {
            isWholeLine: true,
            className: `line-context part-${numberOfPart(part)}`,
            after:
              index === 0
                ? {
                    content: `  ${numberOfPart(part)}. ${part}`,
                    inlineClassName: `context-label part-${numberOfPart(part)}`,
                  }
                : undefined,
          }),
        ),
      ),
    [marks],
  );
}
