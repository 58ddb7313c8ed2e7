import { lazy, type ReactNode, Suspense } from "react";

const PromptPane = lazy(async () => ({ default: (await import("../prompts/PromptPane")).PromptPane }));

export function PromptView(): ReactNode {
  return (
    <Suspense fallback={<p className="empty">Loading…</p>}>
      <PromptPane />
    </Suspense>
  );
}
