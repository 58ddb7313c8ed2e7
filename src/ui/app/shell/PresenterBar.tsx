import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { picksPaths } from "../../../paths/criteria/names";
import { IconButton } from "../../kit/controls/IconButton";
import { useFocus } from "../../paths/state/focus";
import { useDisplay } from "../../workspace/display";
import { select, useWorkspace } from "../../workspace/workspace";
import { PaneToggles } from "../sharing/PaneToggles";

function revealBy(step: number): void {
  const { shownAnalysis } = useFocus.getState();
  const { reveal } = useDisplay.getState();
  if (!shownAnalysis || reveal === undefined) return;
  const id = Math.min(shownAnalysis.requirements.length, Math.max(0, reveal + step));
  useDisplay.setState({ reveal: id });
  select(id === 0 ? undefined : { kind: picksPaths(shownAnalysis.criterion) ? "path" : "requirement", id });
}

/** A presenter's remote sends these keys. */
function onKey(event: KeyboardEvent): void {
  const step = { PageDown: 1, PageUp: -1 }[event.key];
  if (!step || useDisplay.getState().reveal === undefined) return;
  event.preventDefault();
  event.stopPropagation();
  revealBy(step);
}

export function PresenterBar(): ReactNode {
  const display = useDisplay();
  const isOnPaths = useWorkspace(({ workspace }) => (workspace.view ?? "paths") === "paths");
  useEffect(() => {
    addEventListener("keydown", onKey, true);
    return () => removeEventListener("keydown", onKey, true);
  }, []);
  if (!isOnPaths) return null;
  const toggleReveal = (): void => {
    useDisplay.setState({ reveal: display.reveal === undefined ? 0 : undefined });
    select(undefined);
  };
  return (
    <>
      <PaneToggles display={display} onChange={(change) => useDisplay.setState(change)} />
      <button
        type="button"
        className="button quiet"
        aria-pressed={display.reveal !== undefined}
        onClick={toggleReveal}
      >
        One by one
      </button>
      {display.reveal !== undefined && (
        <>
          <IconButton label="Hide the last path" onClick={() => revealBy(-1)}>
            <ChevronLeft />
          </IconButton>
          <IconButton label="Reveal the next path" onClick={() => revealBy(1)}>
            <ChevronRight />
          </IconButton>
        </>
      )}
    </>
  );
}
