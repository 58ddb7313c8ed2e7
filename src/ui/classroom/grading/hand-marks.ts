import { atom } from "jotai/vanilla";
import { readObject, writeItem } from "../../../base/storage";
import { placeOf } from "../../../classroom/grading/overrides";
import { type Exercise, type Override, overrideSchema } from "../../../classroom/schema";
import type { App } from "../../kit/app";
import { showError } from "../../kit/messages";

// Marks given by hand are kept in the browser, by exercise, so that they outlast the page and any grading file.

/** By `placeOf`. Null takes back one that a grading file may still have. */
export type HandMarks = Record<string, Override | null>;

/** By exercise, those of this page, in case the browser keeps nothing. */
export const handMarksAtom = atom<Record<string, HandMarks>>({});

function keyOf({ id }: Exercise): string {
  return `pathwise:marks:${id}`;
}

function handMarksOf(app: App, exercise: Exercise): HandMarks {
  const stored = Object.entries(readObject(app.storage.local, keyOf(exercise))).map(([place, each]) => [
    place,
    overrideSchema.safeParse(each).data ?? null,
  ]);
  return { ...Object.fromEntries(stored), ...app.get(handMarksAtom)[keyOf(exercise)] };
}

export function withHandMarks(app: App, exercise: Exercise): Exercise {
  const inFile = Object.fromEntries((exercise.overrides ?? []).map((each) => [placeOf(each), each]));
  const overrides = Object.values({ ...inFile, ...handMarksOf(app, exercise) }).filter(
    (each) => each !== null,
  );
  return { ...exercise, overrides: overrides.length > 0 ? overrides : undefined };
}

/** Without a mark, the one that grading gave counts again. */
export function markByHand(
  app: App,
  exercise: Exercise,
  place: Parameters<typeof placeOf>[0],
  mark: Pick<Override, "points" | "comment"> | undefined,
): void {
  const key = keyOf(exercise);
  app.update(handMarksAtom, (all) => ({
    [key]: { ...all[key], [placeOf(place)]: mark ? { ...place, ...mark } : null },
  }));
  if (!writeItem(app.storage.local, key, JSON.stringify(handMarksOf(app, exercise))))
    showError(
      app,
      "This browser cannot keep your marks. Download the grading file before you close the page.",
    );
}
