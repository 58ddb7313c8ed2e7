import { Tabs } from "radix-ui";
import type { ReactNode } from "react";
import { ScenarioList } from "../races/scenarios/ScenarioList";
import { AnalysisTab } from "./analysis/AnalysisTab";
import { Inspector } from "./inspector/Inspector";
import { useNet } from "./state/model";
import { type NetPanes, useNetPanes } from "./state/panes";

export function SidePane(): ReactNode {
  const tab = useNetPanes(({ side }) => side);
  const id = useNet((model) => model.id);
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
          <Tabs.Trigger className="tab" value="scenarios">
            Scenarios
          </Tabs.Trigger>
        </Tabs.List>
      </div>
      <Tabs.Content value="inspector" className="scroll">
        <Inspector />
      </Tabs.Content>
      <Tabs.Content value="analysis" className="scroll">
        <AnalysisTab />
      </Tabs.Content>
      <Tabs.Content value="scenarios" className="race-tab" tabIndex={-1}>
        <ScenarioList key={id} />
      </Tabs.Content>
    </Tabs.Root>
  );
}
