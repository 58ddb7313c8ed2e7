import { useCallback, useState, useSyncExternalStore } from "react";

const NARROW = "(max-width: 820px)";

export function isNarrow(): boolean {
  return matchMedia(NARROW).matches;
}

/** Whether the page shows one pane at a time. */
export function useIsNarrow(): boolean {
  const [narrow] = useState(() => matchMedia(NARROW));
  const subscribe = useCallback(
    (notify: () => void) => {
      narrow.addEventListener("change", notify);
      return () => narrow.removeEventListener("change", notify);
    },
    [narrow],
  );
  return useSyncExternalStore(subscribe, () => narrow.matches);
}
