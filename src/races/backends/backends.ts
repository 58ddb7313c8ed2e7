import type { RaceBackend } from "./backend";
import { TASKS } from "./tasks/backend";
import { THREADS } from "./threads/backend";
import { TOKIO } from "./tokio/backend";

/** Each key is what a workspace stores as `language`. */
export const BACKENDS = {
  python: TASKS,
  threads: THREADS,
  rust: TOKIO,
} satisfies Record<string, RaceBackend>;

export type BackendName = keyof typeof BACKENDS;

export const DEFAULT_LANGUAGE: BackendName = "python";

export function backendOf({ language = DEFAULT_LANGUAGE }: { language?: BackendName } = {}): RaceBackend {
  return BACKENDS[language];
}
