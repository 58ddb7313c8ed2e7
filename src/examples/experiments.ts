import { readWorkspace } from "../workspace/schema";
import type { Entry } from "./entry";

/** Each is a real run, as `npm run bench:llm -- --out` wrote it. */
export const EXPERIMENT_EXAMPLES: Entry[] = [
  {
    name: "symprompt",
    title: "Path prompts for SmolLM2 1.7B",
    shows: "A recorded run of every strategy, with each prompt and reply",
    load: async () =>
      readWorkspace((await import("./experiments/smollm2.pathwise.json?raw")).default, "example"),
  },
];
