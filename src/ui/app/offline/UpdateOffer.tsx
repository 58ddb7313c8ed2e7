import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { useValue } from "../../kit/app";
import { offlineAtom } from "./offline";

/** The draft is saved as the page is left, and the browser asks first if it cannot be. */
export function UpdateOffer(): ReactNode {
  const isOutdated = useValue(offlineAtom, (offline) => offline.isOutdated);
  return (
    <span className="update-offer" aria-live="polite">
      {isOutdated && (
        <button
          type="button"
          className="button warning"
          title="Your draft is kept"
          onClick={() => location.reload()}
        >
          <RefreshCw /> New version: reload
        </button>
      )}
    </span>
  );
}
