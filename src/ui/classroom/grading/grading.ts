import { atom } from "jotai/vanilla";
import { Unreadable } from "../../../base/errors";
import { fileStem } from "../../../base/file-paths";
import { gradeAll, withClassNotes } from "../../../classroom/grading/grade";
import type { HandIn } from "../../../classroom/grading/matching";
import { withOverrides } from "../../../classroom/grading/overrides";
import { feedbackFiles, toCsv } from "../../../classroom/grading/report";
import type { Grade } from "../../../classroom/grading/types";
import type { PlatformName } from "../../../classroom/platforms/platforms";
import { sheetFor } from "../../../classroom/platforms/sheets";
import { type Exercise, titleOf, withSuite, workOn } from "../../../classroom/schema";
import { writeZip } from "../../../project/archive";
import type { Dropped } from "../../../project/text-file";
import { hasExercise } from "../../../workspace/exercises/exercise";
import { readHandIns } from "../../../workspace/exercises/hand-ins";
import { isExerciseSettings } from "../../../workspace/intake";
import { type App, appAtom } from "../../kit/app";
import { notify, showError } from "../../kit/messages";
import { download } from "../../kit/transfer";
import { isGradingAtom } from "../../workspace/display";
import { isBusyAtom, runJob } from "../../workspace/jobs";
import { currentWorkspace } from "../../workspace/workspace";
import { currentExercise } from "../exercise-state";
import { handMarksAtom, withHandMarks } from "./hand-marks";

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
  return JSON.stringify([
    exercise?.id,
    exercise?.title,
    exercise?.tasks,
    exercise?.overrides,
    exercise?.tasks.map((task) => withSuite(task, workOn(exercise, task)).suite),
  ]);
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

async function exerciseInFolder(dropped: Dropped[]): Promise<Exercise | undefined> {
  if (!dropped.some(isExerciseSettings)) return undefined;
  return (await import("../../../workspace/exercises/folder/read")).readExerciseFolder(dropped).workspace
    .exercise;
}

export async function chooseExercise(app: App, dropped: Dropped[]): Promise<void> {
  const folder = await exerciseInFolder(dropped);
  const [found, another] = folder ? [{ file: "", exercise: folder }] : await readHandIns(dropped);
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
  if (!app.get(gradingAtom).exercise && dropped.some(isExerciseSettings)) return chooseExercise(app, dropped);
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

const rowsAtom = atom((get) => get(gradingAtom).rows);

/** Comparing all with all after each new row would take cubic time. */
const classAtom = atom((get) => {
  const graded = get(rowsAtom).flatMap(({ grade }) => grade ?? []);
  return get(isBusyAtom) ? graded : withClassNotes(graded);
});

/** The exercise with the marks given by hand, and the grades so far, in the order of their rows. */
export const tableAtom = atom((get) => {
  get(handMarksAtom);
  const chosen = get(gradingAtom).exercise;
  const exercise = chosen && withHandMarks(get(appAtom), chosen);
  return { exercise, grades: exercise ? get(classAtom).map((grade) => withOverrides(exercise, grade)) : [] };
});

export function downloadSheet(app: App, platform: PlatformName, exercise: Exercise, grades: Grade[]): void {
  try {
    const { csv, warnings } = sheetFor(platform, exercise, grades);
    download(`${fileStem(titleOf(exercise))}-${platform}.csv`, csv);
    if (warnings.length > 0) notify(app, warnings.join(" "));
  } catch (error) {
    showError(app, error);
  }
}

export function downloadCsv(exercise: Exercise, grades: Grade[]): void {
  // Without the byte order mark, Excel misreads every name that is not ASCII.
  download(`${fileStem(titleOf(exercise))}-grades.csv`, `\ufeff${toCsv(exercise, grades)}`);
}

export async function downloadFeedback(exercise: Exercise, grades: Grade[]): Promise<void> {
  download(
    `${fileStem(titleOf(exercise))}-feedback.zip`,
    await writeZip(feedbackFiles(exercise, grades, true)),
  );
}
