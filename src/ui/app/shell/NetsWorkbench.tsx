import type { ReactNode } from "react";
import { BesideExercise, LazyExercisePane } from "../../classroom/BesideExercise";
import { useIsNarrow } from "../../kit/narrow";
import { NetsView } from "../../nets/NetsView";
import { SlotsContext } from "../../nets/slots";
import { useNetRules } from "../../nets/state/rules";
import { RACES_SLOTS } from "../../races/slots";

/** The Nets view, with the tabs for races, and beside it the exercise whose net is open. */
export function NetsWorkbench(): ReactNode {
  const { isTask } = useNetRules();
  const isNarrow = useIsNarrow();
  const view = (
    <SlotsContext value={RACES_SLOTS}>
      <NetsView task={isTask && <LazyExercisePane />} />
    </SlotsContext>
  );
  return isNarrow ? view : <BesideExercise hasExercise={isTask}>{view}</BesideExercise>;
}
