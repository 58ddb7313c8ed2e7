import type { ReactNode } from "react";
import { type Display, PANES, type Pane } from "../../../workspace/links/display";

export interface DisplayProps {
  display: Display;
  onChange: (change: Partial<Display>) => void;
}

export function PaneToggles({ display, onChange }: DisplayProps): ReactNode {
  const toggle = (pane: Pane): void => {
    const panes = PANES.filter((each) => display.panes.includes(each) !== (each === pane));
    // The only pane on show cannot be hidden.
    if (panes.length > 0) onChange({ panes });
  };
  return (
    <fieldset className="segments pane-toggles" aria-label="Panes">
      {PANES.map((pane) => (
        <button
          key={pane}
          type="button"
          aria-pressed={display.panes.includes(pane)}
          onClick={() => toggle(pane)}
        >
          {pane}
        </button>
      ))}
    </fieldset>
  );
}
