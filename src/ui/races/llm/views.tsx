import { lazy, type ReactNode, Suspense } from "react";
import { create } from "zustand";
import type { Scenario } from "../../../races/scenarios/scenario";
import { useNetPanes } from "../../nets/state/panes";
import { useNetRules } from "../../nets/state/rules";
import { useSetup } from "../state/setup";

const WritingPane = lazy(async () => ({ default: (await import("./WritingPane")).WritingPane }));
const DraftPane = lazy(async () => ({ default: (await import("./DraftPane")).DraftPane }));

const CLOSED = { isWriting: false, isDrafting: false };
const LOADING = <p className="empty">Loading…</p>;

/** These take the place of the Scenario tab's and the Adapter tab's own content. */
export const useLlmViews = create(() => CLOSED);

useSetup.subscribe(({ id }, before) => {
  if (id !== before.id) useLlmViews.setState(CLOSED);
});

export function WritingView({ scenario }: { scenario: Scenario }): ReactNode {
  return (
    <Suspense fallback={LOADING}>
      <WritingPane scenario={scenario} onClose={() => useLlmViews.setState({ isWriting: false })} />
    </Suspense>
  );
}

export function DraftView(): ReactNode {
  return (
    <Suspense fallback={LOADING}>
      <DraftPane onClose={() => useLlmViews.setState({ isDrafting: false })} />
    </Suspense>
  );
}

export function DraftButton(props: { className: string; children: ReactNode }): ReactNode {
  const open = (): void => {
    useLlmViews.setState({ isDrafting: true });
    useNetPanes.setState({ lower: "adapter" });
  };
  return useNetRules().isTask ? null : <button type="button" onClick={open} {...props} />;
}
