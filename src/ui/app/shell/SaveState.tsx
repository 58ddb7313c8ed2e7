import { Download, HardDrive, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Popup } from "../../kit/controls/Popup";
import { Warning } from "../../kit/controls/Warning";
import { isDurableAtom, isStorageKeptAtom } from "../../workspace/autosave";
import { type CopyState, copyStateAtom, downloadDraft } from "../../workspace/copies";
import { workspaceAtom } from "../../workspace/workspace";

const COPIES: Record<CopyState, string> = {
  none: "This work is only in this browser. It has never been downloaded or handed in.",
  older: "You have changed this work since you last downloaded it or made its hand-in.",
  current: "You have downloaded this work, or made its hand-in, as it is now.",
};

export function SaveState(): ReactNode {
  const app = useApp();
  const copy = useValue(copyStateAtom);
  const isKept = useValue(isStorageKeptAtom);
  const isStudent = useValue(workspaceAtom, ({ exercise }) => exercise !== undefined && !exercise.isAuthor);
  if (!useValue(isDurableAtom))
    return (
      <Button className="button warning" onClick={() => downloadDraft(app)}>
        <TriangleAlert /> Storage is full or blocked: download your work
      </Button>
    );
  if (!copy) return null;
  const trigger = (
    <Button className="button quiet save-state" data-copy={copy}>
      <HardDrive />
      <span className="save-words">
        <span>Saved in this browser</span>
        {copy !== "current" && <b>{isStudent ? ", not handed in" : " only"}</b>}
      </span>
    </Button>
  );
  return (
    <Popup trigger={trigger} label="Where your work is" className="popup stack">
      <p>{COPIES[copy]}</p>
      {isKept ? (
        <p className="aside">This browser has agreed to keep it until you clear its data.</p>
      ) : (
        <Warning>
          This browser has not agreed to keep it. It may clear it when the disk is full, and Safari does so
          after seven days without a visit.
        </Warning>
      )}
      <Button look="primary" onClick={() => downloadDraft(app)}>
        <Download /> Download the workspace
      </Button>
    </Popup>
  );
}
