import "./nets.css";
import "../races/races.css";
import { type ReactNode, useEffect } from "react";
import { Group, Panel, Separator, usePanelRef } from "react-resizable-panels";
import { useIsNarrow } from "../shell/narrow";
import { useRestrictions } from "../state/restrictions";
import { NetPane } from "./canvas/NetPane";
import { LowerPane } from "./LowerPane";
import { SidePane } from "./SidePane";
import { type NetPanes, useNetPanes } from "./state/panes";
import { TextPane } from "./text/TextPane";

/** The lower pane's share of the height, in per cent. */
const FOR_LISTS = 28;
const FOR_PRESENTING = 24;
const ROOM: Partial<Record<NetPanes["lower"], number>> = { graph: 48, scenario: 42, adapter: 54, races: 54 };

/** At a projector the net takes the room of the text, which can be dragged out again. */
function Panes({ presenting }: { presenting: boolean }): ReactNode {
  const lower = usePanelRef();
  const room = useNetPanes((panes) => ROOM[panes.lower]);
  useEffect(() => {
    const before = lower.current?.getSize().asPercentage;
    if (room === undefined || before === undefined || before >= room) return;
    lower.current?.resize(`${room}%`);
    return () => lower.current?.resize(`${before}%`);
  }, [room, lower]);
  return (
    <Group orientation="vertical">
      <Panel minSize="15%">
        <Group>
          <Panel defaultSize={presenting ? 0 : "25%"} minSize="12%" collapsible>
            <TextPane />
          </Panel>
          <Separator className="separator" aria-label="Resize the text" />
          <Panel minSize={360}>
            <NetPane />
          </Panel>
          <Separator className="separator" aria-label="Resize the net" />
          <Panel defaultSize={presenting ? "28%" : "22%"} minSize={240} collapsible>
            <SidePane />
          </Panel>
        </Group>
      </Panel>
      <Separator className="separator" aria-label="Resize the lower half" />
      <Panel
        panelRef={lower}
        defaultSize={`${room ?? (presenting ? FOR_PRESENTING : FOR_LISTS)}%`}
        minSize={44}
      >
        <LowerPane />
      </Panel>
    </Group>
  );
}

export function NetsView(): ReactNode {
  const isNarrow = useIsNarrow();
  const presenting = useRestrictions((restrictions) => restrictions.presenting);
  if (!isNarrow) return <Panes key={String(presenting)} presenting={presenting} />;
  return (
    <div className="one-column">
      <NetPane />
      <LowerPane />
      <SidePane />
      <TextPane />
    </div>
  );
}
