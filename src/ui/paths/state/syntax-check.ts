import { atom } from "jotai/vanilla";
import { excessOf } from "../../../paths/syntax/limits";
import type { SyntaxProblem } from "../../../paths/syntax/problems";
import { dedent } from "../../../project/tidy/margin";
import type { App } from "../../kit/app";
import { isBusyAtom } from "../../workspace/jobs";
import { pythonAtom, startPython } from "../../workspace/python";
import { compiledAtom, focusAtom } from "./focus";

/** Long enough that an error does not flash up in the middle of a word. */
const PAUSE_MS = 600;

/** The source's syntax error, once the user has paused. CPython's word counts when it is up. */
export const syntaxAtom = atom<{ problem: SyntaxProblem | undefined }>({ problem: undefined });

async function check(app: App): Promise<void> {
  const { module } = app.get(focusAtom);
  if (!module) return;
  const canAsk = app.get(pythonAtom).isUp && !app.get(isBusyAtom) && !excessOf(module.text);
  const answer = canAsk
    ? await app.sandbox.request("check", { text: dedent(module.text) }).catch(() => undefined)
    : undefined;
  if (app.get(focusAtom).module !== module) return;
  const problem = answer ? (answer.problem ?? undefined) : module.problem;
  app.update(syntaxAtom, { problem });
  if (!problem !== !module.problem) app.update(compiledAtom, { text: module.text, isValid: !problem });
}

export function startSyntaxCheck(app: App): void {
  let timer = setTimeout(() => check(app), PAUSE_MS);
  const later = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => check(app), PAUSE_MS);
  };
  app.watch(focusAtom, ({ module }, before) => {
    if (module === before.module) return;
    app.update(syntaxAtom, { problem: undefined });
    later();
  });
  // If it fails here, the first job tries again and says why.
  startPython(app).then(later, () => {});
}
