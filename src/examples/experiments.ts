import type { Entry } from "./entry";

export const EXPERIMENT_EXAMPLES: Entry[] = [];
