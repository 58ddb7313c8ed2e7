import { atom } from "jotai/vanilla";
import { describeProblem } from "../../../paths/syntax/causes";
import { excessOf } from "../../../paths/syntax/limits";
import { dedent } from "../../../project/tidy/margin";
import type { App } from "../../kit/app";
import { isBusyAtom } from "../../workspace/jobs";
import { pythonAtom, startPython } from "../../workspace/python";
import { focusAtom, freshCheckAtom, lastCheckAtom, sourcePathAtom } from "./focus";

/** Long enough that an error does not flash up in the middle of a word. */
const PAUSE_MS = 600;

/** The source's syntax error, once the user has paused. */
export const syntaxProblemAtom = atom((get) => get(freshCheckAtom)?.problem);

export const sourceErrorAtom = atom((get) => {
  const problem = get(syntaxProblemAtom);
  return problem && describeProblem(get(sourcePathAtom), problem, get(focusAtom).module?.text);
});

/** CPython has the last word when it is up and idle, since tree-sitter gets some code wrong. */
async function check(app: App): Promise<void> {
  const { module } = app.get(focusAtom);
  if (!module) return;
  const subject = app.get(sourcePathAtom);
  const canAsk = app.get(pythonAtom).isUp && !app.get(isBusyAtom) && !excessOf(module.text);
  const answer = canAsk
    ? await app.sandbox.request("check", { text: dedent(module.text) }).catch(() => undefined)
    : undefined;
  if (app.get(focusAtom).module !== module) return;
  const problem = answer ? (answer.problem ?? undefined) : module.problem;
  app.set(lastCheckAtom, [{ subject, inputs: module.text, value: { problem } }]);
}

export function startSyntaxCheck(app: App): void {
  let timer = setTimeout(() => check(app), PAUSE_MS);
  const later = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => check(app), PAUSE_MS);
  };
  app.watch(focusAtom, ({ module }, before) => module !== before.module && later());
  // Two files can have the same text, and so the same module.
  app.watch(sourcePathAtom, later);
  // If it fails here, the first job tries again and says why.
  startPython(app).then(later, () => {});
}
