import type { Entry } from "./entry";

export const NET_EXAMPLES: Entry[] = [];
