import { atom } from "jotai/vanilla";
import { Unreadable } from "../../../base/errors";
import { fileStem } from "../../../base/file-paths";
import { type Grade, gradeAll, noteDuplicates } from "../../../classroom/grading/grade";
import type { HandIn } from "../../../classroom/grading/matching";
import { feedbackFiles, toCsv } from "../../../classroom/grading/report";
import { type Exercise, titleOf } from "../../../classroom/schema";
import { writeZip } from "../../../project/archive";
import type { Dropped } from "../../../project/text-file";
import { hasExercise } from "../../../workspace/exercises/exercise";
import { readHandIns } from "../../../workspace/exercises/hand-ins";
import type { App } from "../../kit/app";
import { download } from "../../kit/transfer";
import { isGradingAtom } from "../../workspace/display";
import { isBusyAtom, runJob } from "../../workspace/jobs";
import { currentWorkspace } from "../../workspace/workspace";
import { currentExercise } from "../exercise-state";

export interface GradingRow {
  handIn: HandIn;
  grade?: Grade;
}

interface Grading {
  exercise: Exercise | undefined;
  rows: GradingRow[];
  /** The `contentOf` the exercise that was open when the table was last shown. */
  lastOpen?: string;
}

/** Each runtime takes a few hundred megabytes. */
const MOST_AT_ONCE = 3;

export const gradingAtom = atom<Grading>({ exercise: undefined, rows: [] });

function contentOf(exercise: Exercise | undefined): string {
  return JSON.stringify([exercise?.id, exercise?.title, exercise?.tasks]);
}

function setExercise(app: App, exercise: Exercise): void {
  const { exercise: before, rows } = app.get(gradingAtom);
  if (contentOf(before) === contentOf(exercise)) return;
  const isAnother = before !== undefined && before.id !== exercise.id;
  app.update(gradingAtom, { exercise, rows: isAnother ? [] : rows.map(({ handIn }) => ({ handIn })) });
}

/** Grades against the open exercise, unless that is a hand-in, whose student may have changed its copy. */
export function adoptOpenExercise(app: App): void {
  const workspace = currentWorkspace(app);
  if (!hasExercise(workspace) || workspace.exercise.student || app.get(isBusyAtom)) return;
  const [open, { exercise: chosen, rows, lastOpen }] = [currentExercise(app), app.get(gradingAtom)];
  // A grading file that was chosen over it stays, with its table, until the open exercise changes.
  const isPassedOver = lastOpen === contentOf(open) && rows.length > 0;
  app.update(gradingAtom, { lastOpen: contentOf(open) });
  if (!isPassedOver && (open.isAuthor || chosen?.id !== open.id)) setExercise(app, open);
}

export function gradeTheRest(app: App): Promise<void> {
  return runJob(app, { owner: "classroom", status: "Grading" }, async (signal) => {
    const count = Math.min(MOST_AT_ONCE, Math.max(1, navigator.hardwareConcurrency));
    const sandboxes = Array.from({ length: count }, () => app.newSandbox());
    try {
      // More may be dropped meanwhile.
      for (;;) {
        const { exercise, rows } = app.get(gradingAtom);
        const waiting = rows.filter(({ grade }) => !grade).map(({ handIn }) => handIn);
        if (!exercise || waiting.length === 0) return;
        await gradeAll(exercise, waiting, {
          parse: app.parse,
          sandboxes,
          signal,
          onGraded: (grade, index) =>
            app.update(gradingAtom, (now) => ({
              rows: now.rows.map((row) => (row.handIn === waiting[index] ? { ...row, grade } : row)),
            })),
        });
      }
    } finally {
      for (const sandbox of sandboxes) sandbox.close();
    }
  });
}

export async function chooseExercise(app: App, dropped: Dropped[]): Promise<void> {
  const [found, another] = await readHandIns(dropped);
  if (found && !another && "problem" in found)
    throw new Unreadable(found.problem.replace("a hand-in", "an exercise"));
  if (!found || another || !("exercise" in found) || found.exercise.student)
    throw new Unreadable(
      "That is not a grading file. Choose the one that you downloaded with the exercise's link.",
    );
  setExercise(app, found.exercise);
  return gradeTheRest(app);
}

/** Only a file that comes alone can be the grading file: one among the hand-ins could be a student's forgery. */
export async function takeHandIns(app: App, dropped: Dropped[]): Promise<void> {
  // The table adopts the open exercise too, but only once its code has loaded.
  if (!app.get(isGradingAtom) || !app.get(gradingAtom).exercise) adoptOpenExercise(app);
  app.set(isGradingAtom, true);
  const handIns = await readHandIns(dropped);
  const [only, another] = handIns;
  const isAlone = only !== undefined && !another && only.file === dropped[0]?.path;
  if (isAlone && !app.get(gradingAtom).exercise && "exercise" in only && !only.exercise.student)
    return chooseExercise(app, dropped);
  const known = new Set(app.get(gradingAtom).rows.map(({ handIn }) => JSON.stringify(handIn)));
  const added = handIns.filter((handIn) => !known.has(JSON.stringify(handIn))).map((handIn) => ({ handIn }));
  app.update(gradingAtom, ({ rows }) => ({ rows: [...rows, ...added] }));
  return gradeTheRest(app);
}

export function gradesOf(rows: GradingRow[]): Grade[] {
  return noteDuplicates(rows.flatMap(({ grade }) => grade ?? []));
}

export function downloadCsv(exercise: Exercise, grades: Grade[]): void {
  // Without the byte order mark, Excel misreads every name that is not ASCII.
  download(`${fileStem(titleOf(exercise))}-grades.csv`, `\ufeff${toCsv(exercise, grades)}`);
}

export async function downloadFeedback(exercise: Exercise, grades: Grade[]): Promise<void> {
  download(`${fileStem(titleOf(exercise))}-feedback.zip`, await writeZip(feedbackFiles(exercise, grades)));
}
