import { Tabs } from "radix-ui";
import type { ReactNode } from "react";
import { AnalysisTab } from "./analysis/AnalysisTab";
import { Inspector } from "./inspector/Inspector";
import { type NetPanes, useNetPanes } from "./state/panes";

export function SidePane(): ReactNode {
  const tab = useNetPanes(({ side }) => side);
  return (
    <Tabs.Root
      className="pane net-side"
      value={tab}
      onValueChange={(side) => useNetPanes.setState({ side: side as NetPanes["side"] })}
    >
      <div className="pane-bar">
        <Tabs.List className="tabs" aria-label="Side pane">
          <Tabs.Trigger className="tab" value="inspector">
            Inspector
          </Tabs.Trigger>
          <Tabs.Trigger className="tab" value="analysis">
            Analysis
          </Tabs.Trigger>
        </Tabs.List>
      </div>
      <Tabs.Content value="inspector" className="scroll">
        <Inspector />
      </Tabs.Content>
      <Tabs.Content value="analysis" className="scroll">
        <AnalysisTab />
      </Tabs.Content>
    </Tabs.Root>
  );
}
