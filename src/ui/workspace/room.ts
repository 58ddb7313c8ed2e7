import { create } from "zustand";
import { type Room, readRoom, withRoom } from "../../workspace/links/room";
import { useRestrictions } from "./restrictions";
import { useWorkspace } from "./workspace";

export const useRoom = create<Room>(() => readRoom(globalThis.location?.search ?? ""));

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
  const { present, reveal } = useRoom.getState();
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

export function startRoom(): void {
  restrict();
  useRoom.subscribe((room) => {
    restrict();
    replaceAddress(withRoom(location.href, room) + location.hash);
  });
  useWorkspace.subscribe(({ workspace, opening }, before) => {
    if (opening !== before.opening) useGradingOpen.setState({ isOpen: false });
    const isAnotherList =
      opening !== before.opening ||
      workspace.function !== before.workspace.function ||
      workspace.criterion !== before.workspace.criterion;
    if (isAnotherList && useRoom.getState().reveal) useRoom.setState({ reveal: 0 });
    restrict();
  });
}
