import { CloudDownload } from "lucide-react";
import type { ReactNode } from "react";
import { useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { MenuItem } from "../../kit/controls/Menu";
import { type OfflineState, offlineAtom } from "./offline";

const ACTION = "Keep Pathwise offline";

const STATES: Record<OfflineState, string> = {
  impossible: "It cannot be kept for use offline here. That takes a tab of its own, https, and storage.",
  "not asked": "Fetches all of it, about 20 MB, so that it opens with no connection.",
  saving: "It is being saved for use offline.",
  failed: "It could not be saved for use offline. The connection broke, or storage is full or blocked.",
  saved: "It works offline.",
};

export function OfflineItem(): ReactNode {
  const { cached, save } = useValue(offlineAtom);
  return save && <MenuItem icon={<CloudDownload />} label={ACTION} hint={STATES[cached]} onSelect={save} />;
}

export function OfflineCopy(): ReactNode {
  const { cached, save } = useValue(offlineAtom);
  return (
    <div className="offline-copy">
      {save && (
        <Button aria-disabled={cached === "saving" || cached === "saved"} onClick={save}>
          <CloudDownload /> {ACTION}
        </Button>
      )}
      <p className="aside" aria-live="polite">
        {STATES[cached]}
      </p>
    </div>
  );
}
