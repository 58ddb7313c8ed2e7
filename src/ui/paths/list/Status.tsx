import { Ban, CircleCheck, CircleDashed, CircleHelp, Redo2 } from "lucide-react";
import type { ReactNode } from "react";

const STATUSES = {
  followed: { glyph: <CircleCheck />, meaning: undefined },
  met: { glyph: <CircleCheck />, meaning: undefined },
  "side trip": {
    glyph: <Redo2 />,
    meaning:
      "A test takes its edges in order, but leaves it between them. That counts only if no direct tour can exist.",
  },
  missed: { glyph: <CircleDashed />, meaning: "No test does this yet. That does not prove that none can." },
  unknown: { glyph: <CircleHelp />, meaning: "A test may do this, in a call that could not be judged." },
  infeasible: { glyph: <Ban />, meaning: "It is proved that no input can do this." },
};

export type StatusWord = keyof typeof STATUSES;

export function Status({ word }: { word: StatusWord }): ReactNode {
  return (
    <span className={`path-status ${word.replace(" ", "-")}`} title={STATUSES[word].meaning}>
      {STATUSES[word].glyph} {word}
    </span>
  );
}
