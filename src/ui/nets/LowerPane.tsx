import type { ReactNode } from "react";
import { useApp, useValue } from "../kit/app";
import { AdapterTab } from "../races/binding/AdapterTab";
import { RacesTab } from "../races/results/RacesTab";
import { SearchBar } from "../races/results/SearchBar";
import { ScenarioTab } from "../races/scenarios/ScenarioTab";
import { Messages } from "../workspace/Messages";
import { GraphTab } from "./analysis/GraphTab";
import { MarkingList } from "./play/MarkingList";
import { MomentStatus } from "./play/MomentStatus";
import { TimelineList } from "./play/TimelineList";
import { TransitionList } from "./play/TransitionList";
import { Transport } from "./play/Transport";
import { netPanesAtom } from "./state/panes";
import { useNetRules } from "./state/rules";
import { TabbedPane } from "./TabbedPane";

function RunTab(): ReactNode {
  return (
    <>
      <TimelineList />
      <TransitionList />
      <MarkingList />
    </>
  );
}

function PlayBar(): ReactNode {
  return (
    <>
      <Transport />
      <MomentStatus />
    </>
  );
}

export function LowerPane(): ReactNode {
  const app = useApp();
  const tab = useValue(netPanesAtom, ({ lower }) => lower);
  const { hidesAnalysis, hidesApi } = useNetRules();
  const ofApi = { className: "race-tab", isWithheld: hidesApi };
  return (
    <TabbedPane
      label="Lower pane"
      className="net-lower"
      open={tab}
      onOpen={(lower) => app.update(netPanesAtom, { lower })}
      bar={tab === "adapter" || tab === "races" ? <SearchBar /> : <PlayBar />}
      tabs={[
        { name: "run", title: "Run", className: "net-columns", content: <RunTab /> },
        {
          name: "graph",
          title: "Reachability graph",
          className: "graph-body net-states",
          content: <GraphTab />,
          isWithheld: hidesAnalysis,
        },
        { name: "scenario", title: "Scenario", content: <ScenarioTab />, ...ofApi },
        { name: "adapter", title: "Adapter", content: <AdapterTab />, ...ofApi },
        { name: "races", title: "Races", content: <RacesTab />, ...ofApi },
      ]}
    >
      <Messages />
    </TabbedPane>
  );
}
