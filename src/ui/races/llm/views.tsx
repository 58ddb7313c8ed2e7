import { lazy, type ReactNode, Suspense } from "react";
import type { Scenario } from "../../../races/scenarios/scenario";
import { useApp } from "../../kit/app";
import { atomPer } from "../../kit/atoms";
import { netKeyAtom } from "../../nets/state/documents";
import { netPanesAtom } from "../../nets/state/panes";
import { useNetRules } from "../../nets/state/rules";

const LlmTestPane = lazy(() => import("./LlmTestPane"));
const DraftPane = lazy(() => import("./DraftPane"));

const LOADING = <p className="empty">Loading…</p>;

/** Whether an LLM's pane takes the place of the Scenario tab's own content, and of the Adapter tab's. */
export const isWritingAtom = atomPer(netKeyAtom, () => false);
export const isDraftingAtom = atomPer(netKeyAtom, () => false);

export function LlmTestView({ scenario }: { scenario: Scenario }): ReactNode {
  const app = useApp();
  return (
    <Suspense fallback={LOADING}>
      <LlmTestPane scenario={scenario} onClose={() => app.set(isWritingAtom, false)} />
    </Suspense>
  );
}

export function DraftView(): ReactNode {
  const app = useApp();
  return (
    <Suspense fallback={LOADING}>
      <DraftPane onClose={() => app.set(isDraftingAtom, false)} />
    </Suspense>
  );
}

export function DraftButton(props: { className: string; children: ReactNode }): ReactNode {
  const app = useApp();
  const open = (): void => {
    app.set(isDraftingAtom, true);
    app.update(netPanesAtom, { lower: "adapter" });
  };
  return useNetRules().isTask ? null : <button type="button" onClick={open} {...props} />;
}
