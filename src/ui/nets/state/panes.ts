import { create } from "zustand";

export interface NetPanes {
  side: "inspector" | "analysis" | "scenarios";
  lower: "run" | "graph" | "scenario" | "adapter" | "races";
  showsText: boolean;
  showsSide: boolean;
}

export const useNetPanes = create<NetPanes>(() => ({
  side: "inspector",
  lower: "run",
  showsText: true,
  showsSide: true,
}));
