import { create } from "zustand";

export interface NetPanes {
  side: "inspector" | "analysis";
  lower: "run" | "graph";
}

export const useNetPanes = create<NetPanes>(() => ({ side: "inspector", lower: "run" }));
