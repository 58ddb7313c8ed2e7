import "./nets.css";
import { type ReactNode, useEffect } from "react";
import { Group, Panel, Separator, usePanelRef } from "react-resizable-panels";
import { useIsNarrow } from "../shell/narrow";
import { currentWorkspace, updateWorkspace, useWorkspace } from "../state/workspace";
import { NetPane } from "./canvas/NetPane";
import { LowerPane } from "./LowerPane";
import { SidePane } from "./SidePane";
import { netsOf } from "./state/documents";
import { useNetPanes } from "./state/panes";
import { TextPane } from "./text/TextPane";

/** The lower pane's share of the height, in per cent. */
const FOR_LISTS = 28;
const FOR_GRAPH = 48;

function Panes(): ReactNode {
  const lower = usePanelRef();
  const showsGraph = useNetPanes((panes) => panes.lower === "graph");
  useEffect(() => {
    const before = lower.current?.getSize().asPercentage ?? FOR_GRAPH;
    if (!showsGraph || before >= FOR_GRAPH) return;
    lower.current?.resize(`${FOR_GRAPH}%`);
    return () => lower.current?.resize(`${before}%`);
  }, [showsGraph, lower]);
  return (
    <Group orientation="vertical">
      <Panel minSize="15%">
        <Group>
          <Panel defaultSize="25%" minSize="12%" collapsible>
            <TextPane />
          </Panel>
          <Separator className="separator" aria-label="Resize the text" />
          <Panel defaultSize="53%" minSize={360}>
            <NetPane />
          </Panel>
          <Separator className="separator" aria-label="Resize the net" />
          <Panel defaultSize="22%" minSize={240} collapsible>
            <SidePane />
          </Panel>
        </Group>
      </Panel>
      <Separator className="separator" aria-label="Resize the lower half" />
      <Panel panelRef={lower} defaultSize={`${showsGraph ? FOR_GRAPH : FOR_LISTS}%`} minSize={44}>
        <LowerPane />
      </Panel>
    </Group>
  );
}

export function NetsView(): ReactNode {
  const isNarrow = useIsNarrow();
  const hasNets = useWorkspace(({ workspace }) => workspace.nets !== undefined);
  // A link must hold the net that its sender saw, whichever is shown first by then.
  useEffect(() => {
    if (!hasNets) updateWorkspace({ nets: netsOf(currentWorkspace()) });
  }, [hasNets]);
  if (!isNarrow) return <Panes />;
  return (
    <div className="one-column">
      <NetPane />
      <LowerPane />
      <SidePane />
      <TextPane />
    </div>
  );
}
