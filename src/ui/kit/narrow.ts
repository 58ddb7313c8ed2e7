import { useSyncExternalStore } from "react";

const narrow = matchMedia("(max-width: 820px)");

function subscribe(notify: () => void): () => void {
  narrow.addEventListener("change", notify);
  return () => narrow.removeEventListener("change", notify);
}

/** Whether the page is one column. */
export function useIsNarrow(): boolean {
  return useSyncExternalStore(subscribe, () => narrow.matches);
}
