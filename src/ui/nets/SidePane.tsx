import type { ReactNode } from "react";
import { useApp, useValue } from "../kit/app";
import { ScenarioList } from "../races/scenarios/ScenarioList";
import { AnalysisTab } from "./analysis/AnalysisTab";
import { Inspector } from "./inspector/Inspector";
import { netAtom } from "./state/open-net";
import { netPanesAtom } from "./state/panes";
import { useNetRules } from "./state/rules";
import { TabbedPane } from "./TabbedPane";

export function SidePane(): ReactNode {
  const app = useApp();
  const tab = useValue(netPanesAtom, ({ side }) => side);
  const id = useValue(netAtom, (model) => model.id);
  const { hidesAnalysis, hidesApi } = useNetRules();
  return (
    <TabbedPane
      label="Side pane"
      className="net-side"
      open={tab}
      onOpen={(side) => app.update(netPanesAtom, { side })}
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
