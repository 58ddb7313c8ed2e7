import { Tabs } from "radix-ui";
import type { ReactNode } from "react";
import { AdapterTab } from "../races/binding/AdapterTab";
import { RacesTab } from "../races/results/RacesTab";
import { SearchBar } from "../races/results/SearchBar";
import { ScenarioTab } from "../races/scenarios/ScenarioTab";
import { Messages } from "../shell/Messages";
import { GraphTab } from "./analysis/GraphTab";
import { MarkingList } from "./play/MarkingList";
import { MomentStatus } from "./play/MomentStatus";
import { TimelineList } from "./play/TimelineList";
import { TransitionList } from "./play/TransitionList";
import { Transport } from "./play/Transport";
import { type NetPanes, useNetPanes } from "./state/panes";

export function LowerPane(): ReactNode {
  const tab = useNetPanes(({ lower }) => lower);
  return (
    <Tabs.Root
      className="pane net-lower"
      value={tab}
      onValueChange={(lower) => useNetPanes.setState({ lower: lower as NetPanes["lower"] })}
    >
      <div className="pane-bar net-transport">
        <Tabs.List className="tabs" aria-label="Lower pane">
          <Tabs.Trigger className="tab" value="run">
            Run
          </Tabs.Trigger>
          <Tabs.Trigger className="tab" value="graph">
            Reachability graph
          </Tabs.Trigger>
          <Tabs.Trigger className="tab" value="scenario">
            Scenario
          </Tabs.Trigger>
          <Tabs.Trigger className="tab" value="adapter">
            Adapter
          </Tabs.Trigger>
          <Tabs.Trigger className="tab" value="races">
            Races
          </Tabs.Trigger>
        </Tabs.List>
        {tab === "adapter" || tab === "races" ? (
          <SearchBar />
        ) : (
          <>
            <Transport />
            <MomentStatus />
          </>
        )}
      </div>
      <Messages />
      <Tabs.Content value="run" className="net-columns" tabIndex={-1}>
        <TimelineList />
        <TransitionList />
        <MarkingList />
      </Tabs.Content>
      <Tabs.Content value="graph" className="graph-body net-states" tabIndex={-1}>
        <GraphTab />
      </Tabs.Content>
      <Tabs.Content value="scenario" className="race-tab" tabIndex={-1}>
        <ScenarioTab />
      </Tabs.Content>
      <Tabs.Content value="adapter" className="race-tab" tabIndex={-1}>
        <AdapterTab />
      </Tabs.Content>
      <Tabs.Content value="races" className="race-tab" tabIndex={-1}>
        <RacesTab />
      </Tabs.Content>
    </Tabs.Root>
  );
}
