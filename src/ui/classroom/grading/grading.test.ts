import { expect, onTestFinished, test, vi } from "vitest";
import { exerciseWith, GOALS, handInOf } from "../../../../test/classroom";
import { app, firstVisit, setUpPage } from "../../../../test/page";
import { openTask } from "../../../workspace/exercises/exercise";
import { isGradingAtom } from "../../workspace/display";
import { gradingAtom, takeHandIns } from "./grading";

setUpPage();

test("hand-ins that are dropped before the table has loaded are graded", async () => {
  onTestFinished(() => {
    app.set(isGradingAtom, false);
    app.update(gradingAtom, { exercise: undefined, rows: [] });
  });
  vi.stubGlobal("navigator", { hardwareConcurrency: 1 });
  const exercise = exerciseWith({ goals: GOALS.filter(({ kind }) => kind === "complexity") });
  firstVisit(openTask(exercise, 0));
  app.set(isGradingAtom, true);
  const handIn = handInOf(exercise, "Ada", { answers: { complexity: "3" } });
  await takeHandIns(app, [
    { path: "ada.pathwise.json", bytes: new TextEncoder().encode(JSON.stringify(handIn)) },
  ]);
  expect(app.get(gradingAtom).rows.map(({ grade }) => grade?.points)).toEqual([1]);
});
