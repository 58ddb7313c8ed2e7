import { create } from "zustand";
import { type Display, readDisplay, withDisplay } from "../../workspace/links/display";
import { useRestrictions } from "./restrictions";
import { useWorkspace } from "./workspace";

export const useDisplay = create<Display>(() => readDisplay(globalThis.location?.search ?? ""));

/** Hand-ins are no part of any workspace, so the grading table lies over whichever view is open. */
export const useGradingOpen = create<{ isOpen: boolean }>(() => ({ isOpen: false }));

/** A sandboxed frame may not change its address, and does well enough without. */
export function replaceAddress(address: string): void {
  try {
    history.replaceState(null, "", address);
  } catch {}
}

function restrict(): void {
  const { exercise } = useWorkspace.getState().workspace;
  const { present, reveal } = useDisplay.getState();
  const task = exercise?.isAuthor ? undefined : exercise?.tasks[exercise.current];
  const next = {
    lockedSource: task?.lockedSource ?? false,
    hideGenerators: task?.hideGenerators ?? false,
    hideAnswers: task?.hideAnswers ?? false,
    revealed: reveal,
    presenting: present,
  };
  document.documentElement.toggleAttribute("data-presenting", present);
  if (JSON.stringify(next) !== JSON.stringify(useRestrictions.getState())) useRestrictions.setState(next);
}

export function startDisplay(): void {
  restrict();
  useDisplay.subscribe((display) => {
    restrict();
    replaceAddress(withDisplay(location.href, display) + location.hash);
  });
  useWorkspace.subscribe(({ workspace, opening }, before) => {
    if (opening !== before.opening) useGradingOpen.setState({ isOpen: false });
    const isAnotherList =
      opening !== before.opening ||
      workspace.function !== before.workspace.function ||
      workspace.criterion !== before.workspace.criterion;
    if (isAnotherList && useDisplay.getState().reveal) useDisplay.setState({ reveal: 0 });
    restrict();
  });
}
