import { atom } from "jotai/vanilla";
import { describeProblem } from "../../paths/run/source";
import { syntaxAtom } from "../paths/state/syntax-check";
import { StubOffer } from "../paths/tests/StubOffer";
import type { Slots } from "../workspace/slots";
import { textOf, workspaceAtom } from "../workspace/workspace";

export const SLOTS: Slots = {
  sourceError: atom((get) => {
    const { problem } = get(syntaxAtom);
    const workspace = get(workspaceAtom);
    return problem && describeProblem(workspace.source, problem, textOf(workspace, workspace.source));
  }),
  Remedies: StubOffer,
  gradeHandIns: async (app, files) => (await import("../classroom/grading/grading")).takeHandIns(app, files),
  openNetFiles: async (app, files) => (await import("../nets/open")).openNetFiles(app, files),
};
