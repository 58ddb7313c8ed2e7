import { atom } from "jotai/vanilla";
import { groupBy } from "../../../base/collections";
import type { MutantVerdict } from "../../../paths/mutation/run";
import { rangeOf } from "../../kit/editor/decorations";
import type { Inset } from "../../kit/editor/insets";
import type { Overlay } from "../source/overlays";
import { pickedMutantAtom, reportAtom, showsSurvivorsAtom, splitChange } from "./state";

/** More would push the code itself out of sight. */
const SHOWN_FOR_A_LINE = 2;

/** Underlines what each mutant changes, and shows its version of the line underneath. */
function mutantDiffs(verdicts: MutantVerdict[]): Overlay {
  const overlay: Required<Overlay> = { decorations: [], insets: [] };
  for (const [endLine, onLine] of groupBy(verdicts, ({ mutant }) => mutant.endLine)) {
    for (const [place, { mutant, kill }] of onLine.slice(0, SHOWN_FOR_A_LINE).entries()) {
      const more = place === SHOWN_FOR_A_LINE - 1 ? onLine.length - SHOWN_FOR_A_LINE : 0;
      const remark = kill ? "  # killed" : more > 0 ? `  # and ${more} more` : "";
      const { text, line, before, after, margins } = mutant;
      const indentation = text.split("\n", line).at(-1)?.match(/^\s*/)?.[0] ?? "";
      const [head, changed, tail] = splitChange(after, margins);
      const lastRow = (head + splitChange(before, margins)[1]).split("\n").at(-1) ?? "";
      const column = ({ length }: string): number => indentation.length + length + 1;
      const spaced = (code: string): string =>
        code.replaceAll("\n", `\n${indentation}`).replaceAll("\t", "    ");
      const parts: Inset["parts"] = [spaced(indentation + head), spaced(changed), tail + remark];
      const range = rangeOf(line, column(head), endLine, column(lastRow));
      overlay.insets.push({ afterLine: endLine, parts, sign: "+" });
      overlay.decorations.push({ range, options: { inlineClassName: "code-mutated" } });
    }
  }
  return overlay;
}

/** The mutant that is picked, or else the survivors. */
export const mutantsOverlayAtom = atom((get) => {
  const verdicts = get(reportAtom).value?.verdicts ?? [];
  const picked = verdicts.find(({ mutant }) => mutant.key === get(pickedMutantAtom));
  return mutantDiffs(picked ? [picked] : verdicts.filter(({ kill }) => !kill && get(showsSurvivorsAtom)));
});
