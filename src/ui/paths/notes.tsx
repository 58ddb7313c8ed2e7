import { atom } from "jotai/vanilla";
import type { ReactNode } from "react";
import { describeProblem } from "../../paths/run/source";
import { mayNeedStandIns } from "../../paths/solver/stand-ins";
import { useApp, useValue } from "../kit/app";
import { isBusyAtom } from "../workspace/jobs";
import { restrictionsAtom } from "../workspace/restrictions";
import { focusAtom, sourcePathAtom } from "./state/focus";
import { generate } from "./state/generating";
import { syntaxProblemAtom } from "./state/syntax-check";

// What Paths adds to the page's messages.

export const syntaxMessageAtom = atom((get) => {
  const problem = get(syntaxProblemAtom);
  return problem && describeProblem(get(sourcePathAtom), problem, get(focusAtom).module?.text);
});

/** Offers to stub a missing module, beside a message that tells of one. */
export function MessageActions({ text }: { text: string }): ReactNode {
  const app = useApp();
  const isBusy = useValue(isBusyAtom);
  const { hideGenerators } = useValue(restrictionsAtom);
  if (hideGenerators || !mayNeedStandIns(text)) return null;
  return (
    <button type="button" className="button" disabled={isBusy} onClick={() => generate(app, { stub: true })}>
      Stub what is missing
    </button>
  );
}
