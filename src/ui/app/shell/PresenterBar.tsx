import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { picksPaths } from "../../../paths/criteria/names";
import { type App, useApp, useValue } from "../../kit/app";
import { Button, IconButton } from "../../kit/controls/Button";
import { useListener } from "../../kit/use-listener";
import { focusAtom } from "../../paths/state/focus";
import { displayAtom } from "../../workspace/display";
import { PaneToggles } from "../../workspace/sharing/PaneToggles";
import { select, workspaceAtom } from "../../workspace/workspace";

function revealBy(app: App, step: number): void {
  const { shownAnalysis } = app.get(focusAtom);
  const { reveal } = app.get(displayAtom);
  if (!shownAnalysis || reveal === undefined) return;
  const id = Math.min(shownAnalysis.requirements.length, Math.max(0, reveal + step));
  app.update(displayAtom, { reveal: id });
  select(
    app,
    id === 0 ? undefined : { kind: picksPaths(shownAnalysis.criterion) ? "path" : "requirement", id },
  );
}

/** A presenter's remote sends these keys. */
function onKey(app: App, event: KeyboardEvent): void {
  const step = { PageDown: 1, PageUp: -1 }[event.key];
  if (!step || app.get(displayAtom).reveal === undefined) return;
  event.preventDefault();
  event.stopPropagation();
  revealBy(app, step);
}

export function PresenterBar(): ReactNode {
  const app = useApp();
  const display = useValue(displayAtom);
  const isOnPaths = useValue(workspaceAtom, (workspace) => (workspace.view ?? "paths") === "paths");
  useListener("keydown", onKey, true);
  if (!isOnPaths) return null;
  const toggleReveal = (): void => {
    app.update(displayAtom, { reveal: display.reveal === undefined ? 0 : undefined });
    select(app, undefined);
  };
  return (
    <>
      <PaneToggles display={display} onChange={(change) => app.update(displayAtom, change)} />
      <Button look="quiet" aria-pressed={display.reveal !== undefined} onClick={toggleReveal}>
        One by one
      </Button>
      {display.reveal !== undefined && (
        <>
          <IconButton label="Hide the last path" onClick={() => revealBy(app, -1)}>
            <ChevronLeft />
          </IconButton>
          <IconButton label="Reveal the next path" onClick={() => revealBy(app, 1)}>
            <ChevronRight />
          </IconButton>
        </>
      )}
    </>
  );
}
