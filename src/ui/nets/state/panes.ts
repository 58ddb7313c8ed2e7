import { atom } from "jotai/vanilla";

export interface NetPanes {
  side: "inspector" | "analysis" | "scenarios";
  lower: "run" | "graph" | "scenario" | "adapter" | "races";
  showsText: boolean;
  showsSide: boolean;
}

export const netPanesAtom = atom<NetPanes>({
  side: "inspector",
  lower: "run",
  showsText: true,
  showsSide: true,
});
