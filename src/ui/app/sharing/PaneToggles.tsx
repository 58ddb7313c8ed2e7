import type { ReactNode } from "react";
import { PANES, type Room, withPaneToggled } from "../../../workspace/links/room";

export function PaneToggles({
  room,
  onChange,
}: {
  room: Room;
  onChange: (change: Partial<Room>) => void;
}): ReactNode {
  return (
    <fieldset className="segments pane-toggles" aria-label="Panes">
      {PANES.map((pane) => (
        <button
          key={pane}
          type="button"
          aria-pressed={room.panes.includes(pane)}
          onClick={() => onChange({ panes: withPaneToggled(room, pane) })}
        >
          {pane}
        </button>
      ))}
    </fieldset>
  );
}
