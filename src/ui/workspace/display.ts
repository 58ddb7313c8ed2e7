import { atom } from "jotai/vanilla";
import { type Display, readDisplay, withDisplay } from "../../workspace/links/display";
import type { App } from "../kit/app";
import { atomPerApp } from "../kit/atoms";
import { restrictionsAtom } from "./restrictions";
import { openAtom } from "./workspace";

export const displayAtom = atomPerApp<Display>(() => readDisplay(globalThis.location?.search ?? ""));

/** Hand-ins are no part of any workspace, so the grading table lies over whichever view is open. */
export const gradingOpenAtom = atom<{ isOpen: boolean }>({ isOpen: false });

/** A sandboxed frame may not change its address, and does well enough without. */
export function replaceAddress(address: string): void {
  try {
    history.replaceState(null, "", address);
  } catch {}
}

function restrict(app: App): void {
  const { exercise } = app.get(openAtom).workspace;
  const { present, reveal } = app.get(displayAtom);
  const task = exercise?.isAuthor ? undefined : exercise?.tasks[exercise.current];
  const next = {
    lockedSource: task?.lockedSource ?? false,
    hideGenerators: task?.hideGenerators ?? false,
    hideAnswers: task?.hideAnswers ?? false,
    revealed: reveal,
    presenting: present,
  };
  document.documentElement.toggleAttribute("data-presenting", present);
  if (JSON.stringify(next) !== JSON.stringify(app.get(restrictionsAtom))) app.update(restrictionsAtom, next);
}

export function startDisplay(app: App): void {
  restrict(app);
  app.watch(displayAtom, (display) => {
    restrict(app);
    replaceAddress(withDisplay(location.href, display) + location.hash);
  });
  app.watch(openAtom, ({ workspace, openCount }, before) => {
    if (openCount !== before.openCount) app.update(gradingOpenAtom, { isOpen: false });
    const isAnotherList =
      openCount !== before.openCount ||
      workspace.function !== before.workspace.function ||
      workspace.criterion !== before.workspace.criterion;
    if (isAnotherList && app.get(displayAtom).reveal) app.update(displayAtom, { reveal: 0 });
    restrict(app);
  });
}
