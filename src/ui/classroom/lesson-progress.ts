import { atom } from "jotai/vanilla";
import { readObject, writeItem } from "../../base/storage";
import { type App, appAtom } from "../kit/app";

const KEY = "pathwise:lessons";

const writesAtom = atom(0);

/** By a lesson's id, the highest share of its points that was ever earned in this browser. */
export const lessonProgressAtom = atom((get): Record<string, number> => {
  get(writesAtom);
  const stored = Object.entries(readObject(get(appAtom).storage.local, KEY));
  return Object.fromEntries(stored.filter(([, share]) => typeof share === "number"));
});

export function noteProgress(app: App, id: string, share: number): void {
  if (share <= (app.get(lessonProgressAtom)[id] ?? 0)) return;
  writeItem(app.storage.local, KEY, JSON.stringify({ ...readObject(app.storage.local, KEY), [id]: share }));
  app.set(writesAtom, (count) => count + 1);
}
