import { sourceErrorAtom } from "../paths/state/syntax-check";
import { StubOffer } from "../paths/tests/StubOffer";
import type { Slots } from "../workspace/slots";

export const SLOTS: Slots = {
  sourceError: sourceErrorAtom,
  Remedies: StubOffer,
  gradeHandIns: async (app, files) => (await import("../classroom/grading/grading")).takeHandIns(app, files),
  openNetFiles: async (app, files) => (await import("../nets/open")).openNetFiles(app, files),
};
