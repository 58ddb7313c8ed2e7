import type { ReactNode } from "react";
import { ScenarioList } from "../races/scenarios/ScenarioList";
import { AnalysisTab } from "./analysis/AnalysisTab";
import { Inspector } from "./inspector/Inspector";
import { useNet } from "./state/open-net";
import { useNetPanes } from "./state/panes";
import { useNetRules } from "./state/rules";
import { TabbedPane } from "./TabbedPane";

export function SidePane(): ReactNode {
  const tab = useNetPanes(({ side }) => side);
  const id = useNet((model) => model.id);
  const { hidesAnalysis, hidesApi } = useNetRules();
  return (
    <TabbedPane
      label="Side pane"
      className="net-side"
      open={tab}
      onOpen={(side) => useNetPanes.setState({ side })}
      tabs={[
        { name: "inspector", title: "Inspector", className: "scroll", content: <Inspector /> },
        {
          name: "analysis",
          title: "Analysis",
          className: "scroll",
          content: <AnalysisTab />,
          isWithheld: hidesAnalysis,
        },
        {
          name: "scenarios",
          title: "Scenarios",
          className: "race-tab",
          content: <ScenarioList key={id} />,
          isWithheld: hidesApi,
        },
      ]}
    />
  );
}
