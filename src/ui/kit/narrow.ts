import { useCallback, useState, useSyncExternalStore } from "react";

const NARROW = "(max-width: 820px)";

/** Whether the page is one column. */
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
