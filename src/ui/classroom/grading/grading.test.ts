import { expect, onTestFinished, test, vi } from "vitest";
import { exerciseWith, GOALS, handInOf } from "../../../../test/classroom";
import { firstVisit, setUpPage } from "../../../../test/page";
import { openTask } from "../../../classroom/exercise";
import { useGradingOpen } from "../../workspace/display";
import { takeHandIns, useGrading } from "./grading";

setUpPage();

test("hand-ins that are dropped before the table has loaded are graded", async () => {
  onTestFinished(() => {
    useGradingOpen.setState({ isOpen: false });
    useGrading.setState({ exercise: undefined, rows: [] });
  });
  vi.stubGlobal("navigator", { hardwareConcurrency: 1 });
  const exercise = exerciseWith({ goals: GOALS.filter(({ kind }) => kind === "complexity") });
  firstVisit(openTask(exercise, 0));
  useGradingOpen.setState({ isOpen: true });
  const handIn = handInOf(exercise, "Ada", { answers: { complexity: "3" } });
  await takeHandIns([{ path: "ada.pathwise.json", bytes: new TextEncoder().encode(JSON.stringify(handIn)) }]);
  expect(useGrading.getState().rows.map(({ grade }) => grade?.points)).toEqual([1]);
});
