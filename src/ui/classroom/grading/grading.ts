import { strToU8, zipSync } from "fflate";
import { create } from "zustand";
import { Unreadable } from "../../../base/errors";
import { hasExercise, titleOf } from "../../../classroom/exercise";
import { type Grade, gradeAll, noteDuplicates } from "../../../classroom/grade";
import { type HandIn, readHandIns } from "../../../classroom/hand-ins";
import { feedbackFiles, toCsv } from "../../../classroom/report";
import type { Dropped } from "../../../project/intake";
import type { Exercise } from "../../../workspace/exercise-schema";
import { fileStem } from "../../../workspace/naming";
import { download } from "../../kit/transfer";
import { useGradingOpen } from "../../workspace/display";
import { runJob, useJob } from "../../workspace/jobs";
import { parse } from "../../workspace/parser";
import { newSandbox } from "../../workspace/python";
import { currentWorkspace } from "../../workspace/workspace";
import { currentExercise } from "../exercise-state";

export interface GradingRow {
  handIn: HandIn;
  grade?: Grade;
}

interface Grading {
  exercise: Exercise | undefined;
  rows: GradingRow[];
}

/** Each runtime takes a few hundred megabytes. */
const MOST_AT_ONCE = 3;

export const useGrading = create<Grading>(() => ({ exercise: undefined, rows: [] }));

function gistOf(exercise: Exercise | undefined): string {
  return JSON.stringify([exercise?.id, exercise?.title, exercise?.tasks]);
}

function setExercise(exercise: Exercise): void {
  const { exercise: before, rows } = useGrading.getState();
  if (gistOf(before) === gistOf(exercise)) return;
  const isAnother = before !== undefined && before.id !== exercise.id;
  useGrading.setState({ exercise, rows: isAnother ? [] : rows.map(({ handIn }) => ({ handIn })) });
}

/** The gist of the exercise that was open when the table was last shown. */
let lastOpen: string | undefined;

/** A hand-in that is open in the page holds a copy of the exercise too, which its student may have changed. */
export function adoptOpenExercise(): void {
  const workspace = currentWorkspace();
  if (!hasExercise(workspace) || workspace.exercise.student || useJob.getState().status) return;
  const [open, { exercise: chosen, rows }] = [currentExercise(), useGrading.getState()];
  // A grading file that was chosen over it stays, with its table, until the open exercise changes.
  const isPassedOver = lastOpen === gistOf(open) && rows.length > 0;
  lastOpen = gistOf(open);
  if (!isPassedOver && (open.isAuthor || chosen?.id !== open.id)) setExercise(open);
}

export function gradeTheRest(): Promise<void> {
  return runJob("Grading", async (signal) => {
    const lanes = Math.min(MOST_AT_ONCE, Math.max(1, navigator.hardwareConcurrency));
    const sandboxes = Array.from({ length: lanes }, newSandbox);
    try {
      // More may be dropped meanwhile.
      for (;;) {
        const { exercise, rows } = useGrading.getState();
        const waiting = rows.filter(({ grade }) => !grade).map(({ handIn }) => handIn);
        if (!exercise || waiting.length === 0) return;
        await gradeAll(exercise, waiting, {
          parse,
          sandboxes,
          signal,
          onGraded: (grade, index) =>
            useGrading.setState((now) => ({
              rows: now.rows.map((row) => (row.handIn === waiting[index] ? { ...row, grade } : row)),
            })),
        });
      }
    } finally {
      for (const sandbox of sandboxes) sandbox.close();
    }
  });
}

export function chooseExercise(dropped: Dropped[]): Promise<void> {
  const [found, another] = readHandIns(dropped);
  if (found && !another && "problem" in found)
    throw new Unreadable(found.problem.replace("a hand-in", "an exercise"));
  if (!found || another || !("exercise" in found) || found.exercise.student)
    throw new Unreadable(
      "That is not a grading file. Choose the one that you downloaded with the exercise's link.",
    );
  setExercise(found.exercise);
  return gradeTheRest();
}

/** Only a file that comes alone can be the grading file: one among the hand-ins could be a student's forgery. */
export function takeHandIns(dropped: Dropped[]): Promise<void> {
  // The table adopts it too, but only once its code has loaded.
  if (!useGradingOpen.getState().isOpen || !useGrading.getState().exercise) adoptOpenExercise();
  useGradingOpen.setState({ isOpen: true });
  const handIns = readHandIns(dropped);
  const [only, another] = handIns;
  const isAlone = only !== undefined && !another && only.file === dropped[0]?.path;
  if (isAlone && !useGrading.getState().exercise && "exercise" in only && !only.exercise.student)
    return chooseExercise(dropped);
  const known = new Set(useGrading.getState().rows.map(({ handIn }) => JSON.stringify(handIn)));
  const added = handIns.filter((handIn) => !known.has(JSON.stringify(handIn))).map((handIn) => ({ handIn }));
  useGrading.setState(({ rows }) => ({ rows: [...rows, ...added] }));
  return gradeTheRest();
}

export function gradesOf(rows: GradingRow[]): Grade[] {
  return noteDuplicates(rows.flatMap(({ grade }) => grade ?? []));
}

export function downloadCsv(exercise: Exercise, grades: Grade[]): void {
  // Without the mark, Excel misreads every name that is not ASCII.
  download(`${fileStem(titleOf(exercise))}-grades.csv`, `\ufeff${toCsv(exercise, grades)}`);
}

export function downloadFeedback(exercise: Exercise, grades: Grade[]): void {
  const files = feedbackFiles(exercise, grades).map(({ path, text }) => [path, strToU8(text)]);
  download(`${fileStem(titleOf(exercise))}-feedback.zip`, new Uint8Array(zipSync(Object.fromEntries(files))));
}
