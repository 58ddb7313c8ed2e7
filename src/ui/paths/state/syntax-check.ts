import { create } from "zustand";
import { excessOf } from "../../../paths/syntax/limits";
import type { SyntaxProblem } from "../../../paths/syntax/problems";
import { dedent } from "../../../project/tidy/margin";
import { useJob } from "../../workspace/jobs";
import { sandbox, startPython, usePython } from "../../workspace/python";
import { useCompiled, useFocus } from "./focus";

/** Long enough that an error does not flash up in the middle of a word. */
const PAUSE_MS = 600;

/** The source's syntax error, once the user has paused. CPython's word counts when it is up. */
export const useSyntax = create<{ problem: SyntaxProblem | undefined }>(() => ({ problem: undefined }));

async function check(): Promise<void> {
  const { module } = useFocus.getState();
  if (!module) return;
  const canAsk =
    usePython.getState().isUp && useJob.getState().status === undefined && !excessOf(module.text);
  const answer = canAsk
    ? await sandbox.request("check", { text: dedent(module.text) }).catch(() => undefined)
    : undefined;
  if (useFocus.getState().module !== module) return;
  const problem = answer ? (answer.problem ?? undefined) : module.problem;
  useSyntax.setState({ problem });
  if (!problem !== !module.problem) useCompiled.setState({ text: module.text, isValid: !problem });
}

export function startSyntaxCheck(): void {
  let timer = setTimeout(check, PAUSE_MS);
  const later = (): void => {
    clearTimeout(timer);
    timer = setTimeout(check, PAUSE_MS);
  };
  useFocus.subscribe(({ module }, before) => {
    if (module === before.module) return;
    useSyntax.setState({ problem: undefined });
    later();
  });
  // If it fails here, the first job tries again and says why.
  startPython().then(later, () => {});
}
