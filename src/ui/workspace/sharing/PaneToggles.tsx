import type { ReactNode } from "react";
import { type Display, PANES, withPaneToggled } from "../../../workspace/links/display";

export interface DisplayProps {
  display: Display;
  onChange: (change: Partial<Display>) => void;
}

export function PaneToggles({ display, onChange }: DisplayProps): ReactNode {
  return (
    <fieldset className="segments pane-toggles" aria-label="Panes">
      {PANES.map((pane) => (
        <button
          key={pane}
          type="button"
          aria-pressed={display.panes.includes(pane)}
          onClick={() => onChange({ panes: withPaneToggled(display, pane) })}
        >
          {pane}
        </button>
      ))}
    </fieldset>
  );
}
