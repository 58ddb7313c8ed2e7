import type { ReactNode } from "react";
import { useApp } from "../../kit/app";
import { atomPer } from "../../kit/atoms";
import { Button } from "../../kit/controls/Button";
import { netKeyAtom } from "../../nets/state/documents";
import { netPanesAtom } from "../../nets/state/panes";
import { useNetRules } from "../../nets/state/rules";

export const LOADING = <p className="empty">Loading…</p>;

/** Whether an LLM's pane takes the place of the Scenario tab's own content, and of the Adapter tab's. */
export const isWritingAtom = atomPer(netKeyAtom, () => false);
export const isDraftingAtom = atomPer(netKeyAtom, () => false);

export function DraftButton(props: { look?: "quiet"; children: ReactNode }): ReactNode {
  const app = useApp();
  const open = (): void => {
    app.set(isDraftingAtom, true);
    app.update(netPanesAtom, { lower: "adapter" });
  };
  return useNetRules().isTask ? null : <Button onClick={open} {...props} />;
}
