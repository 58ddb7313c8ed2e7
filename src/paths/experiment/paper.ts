import type { Shares } from "./metrics";

export const PAPER = "Ryan et al., Code-Aware Prompting, FSE 2024";

export interface PaperSetting {
  title: string;
  /** By the nearest of our strategies. The paper gives no other figures. */
  rows: { strategy: string; shares: Shares; isFiltered?: boolean }[];
}

/** The paper's own figures, on its own methods and models. */
export const PAPER_SETTINGS: PaperSetting[] = [
  {
    title: "CodeGen2 16B, 100 methods",
    rows: [
      { strategy: "baseline", shares: { correct: 0.04, line: 0.3, branch: 0.29 } },
      { strategy: "context", shares: { correct: 0.06, line: 0.42, branch: 0.35 } },
      { strategy: "constraints", shares: { correct: 0.17, line: 0.49, branch: 0.38 } },
      { strategy: "symprompt", shares: { correct: 0.26, line: 0.53, branch: 0.42 } },
    ],
  },
  {
    title: "CodeGen2 16B, 897 methods",
    rows: [
      { strategy: "baseline", shares: { pass: 0.12, call: 0.34, correct: 0.03, line: 0.38, branch: 0.4 } },
      { strategy: "symprompt", shares: { pass: 0.41, call: 0.49, correct: 0.15, line: 0.48, branch: 0.44 } },
      { strategy: "symprompt", shares: { line: 0.77, branch: 0.66 }, isFiltered: true },
      { strategy: "Pynguin", shares: { line: 0.72, branch: 0.64 } },
    ],
  },
  {
    title: "GPT-4, 100 methods",
    rows: [
      { strategy: "intent", shares: { correct: 0.09, line: 0.36, branch: 0.4 } },
      { strategy: "described", shares: { correct: 0.25, line: 0.74, branch: 0.74 } },
    ],
  },
];
