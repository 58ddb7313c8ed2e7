import { atom } from "jotai/vanilla";
import { lazy, type ReactNode, Suspense } from "react";
import type { Scenario } from "../../../races/scenarios/scenario";
import { type App, useApp } from "../../kit/app";
import { netPanesAtom } from "../../nets/state/panes";
import { useNetRules } from "../../nets/state/rules";
import { setupAtom } from "../state/setup";

const WritingPane = lazy(async () => ({ default: (await import("./WritingPane")).WritingPane }));
const DraftPane = lazy(async () => ({ default: (await import("./DraftPane")).DraftPane }));

const CLOSED = { isWriting: false, isDrafting: false };
const LOADING = <p className="empty">Loading…</p>;

/** These take the place of the Scenario tab's and the Adapter tab's own content. */
export const llmViewsAtom = atom(CLOSED);

export function startViews(app: App): void {
  app.watch(setupAtom, ({ id }, before) => {
    if (id !== before.id) app.update(llmViewsAtom, CLOSED);
  });
}

export function WritingView({ scenario }: { scenario: Scenario }): ReactNode {
  const app = useApp();
  return (
    <Suspense fallback={LOADING}>
      <WritingPane scenario={scenario} onClose={() => app.update(llmViewsAtom, { isWriting: false })} />
    </Suspense>
  );
}

export function DraftView(): ReactNode {
  const app = useApp();
  return (
    <Suspense fallback={LOADING}>
      <DraftPane onClose={() => app.update(llmViewsAtom, { isDrafting: false })} />
    </Suspense>
  );
}

export function DraftButton(props: { className: string; children: ReactNode }): ReactNode {
  const app = useApp();
  const open = (): void => {
    app.update(llmViewsAtom, { isDrafting: true });
    app.update(netPanesAtom, { lower: "adapter" });
  };
  return useNetRules().isTask ? null : <button type="button" onClick={open} {...props} />;
}
