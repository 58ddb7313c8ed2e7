import { atom } from "jotai/vanilla";
import { AnalysisTab } from "./analysis/AnalysisTab";
import { GraphTab } from "./analysis/GraphTab";
import { Inspector } from "./inspector/Inspector";
import { RunTab } from "./play/RunTab";
import type { LowerTab, NetTab } from "./slots";

export const SIDE_TABS: NetTab[] = [
  { name: "inspector", title: "Inspector", className: "scroll", Content: Inspector },
  {
    name: "analysis",
    title: "Analysis",
    className: "scroll",
    Content: AnalysisTab,
    hiddenBy: "hidesAnalysis",
  },
];

export const LOWER_TABS: LowerTab[] = [
  { name: "run", title: "Run", className: "net-columns", Content: RunTab },
  {
    name: "graph",
    title: "Reachability graph",
    className: "graph-body net-states",
    Content: GraphTab,
    hiddenBy: "hidesAnalysis",
    height: atom(48),
  },
];
