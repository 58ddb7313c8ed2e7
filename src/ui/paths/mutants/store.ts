import { atom } from "jotai/vanilla";
import { useMemo } from "react";
import type { Mutant, MutantVerdict } from "../../../paths/mutation/run";
import { type App, useValue } from "../../kit/app";
import { openAtom } from "../../workspace/workspace";
import { focusAtom } from "../state/focus";

export interface MutantReport {
  /** What the mutants are of: the source's text, and the function's name. */
  text: string;
  focal: string;
  /** Of all the files that the verdicts rest on. */
  revision: string;
  verdicts: MutantVerdict[];
  total: number;
  /** The keys of those that survived the run before. */
  lastSurvivors: string[];
  /** By the mutant's key, why the search found no test. */
  misses: Record<string, string>;
}

interface MutantsState {
  report: MutantReport | undefined;
  /** A mutant's key. */
  picked: string | undefined;
  isInSource: boolean;
}

const NONE: MutantsState = { report: undefined, picked: undefined, isInSource: true };

export const mutantsAtom = atom<MutantsState>(NONE);

export function startMutants(app: App): void {
  app.watch(openAtom, ({ openCount, workspace: { selection } }, before) => {
    if (openCount !== before.openCount) app.update(mutantsAtom, NONE);
    else if (selection && selection !== before.workspace.selection)
      app.update(mutantsAtom, { picked: undefined });
  });
}

/** The report, for as long as it is about the function on screen. */
export function useReport(): MutantReport | undefined {
  const report = useValue(mutantsAtom, (state) => state.report);
  const isCurrent = useValue(
    focusAtom,
    ({ module, analysis }) => module?.text === report?.text && analysis?.focal.name === report?.focal,
  );
  return isCurrent ? report : undefined;
}

/** The one that is picked, or else the survivors. */
export function useShownMutants(): MutantVerdict[] {
  const verdicts = useReport()?.verdicts;
  const { picked, isInSource } = useValue(mutantsAtom);
  return useMemo(() => {
    const chosen = verdicts?.find(({ mutant }) => mutant.key === picked);
    return chosen ? [chosen] : (verdicts ?? []).filter(({ kill }) => isInSource && !kill);
  }, [verdicts, picked, isInSource]);
}

/** A mutant's `before` or `after` in three: up to the change, the change, and the rest. */
export function splitChange(code: string, [head, tail]: Mutant["margins"]): [string, string, string] {
  return [code.slice(0, head), code.slice(head, code.length - tail), code.slice(code.length - tail)];
}
