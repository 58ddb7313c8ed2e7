import type { Watched } from "../../../races/backends/tasks/python";
import { useSearch } from "./searching";
import { useSetup } from "./setup";

/** What the subject, as it is now, did in this tab: in the recorded run on show, or else in a search's sample. */
export function useWatched(): Watched | undefined {
  const revision = useSetup((setup) => setup.revision);
  const trace = useSetup(({ races }) => races.shown?.recording?.trace);
  return useSearch(({ seen }) =>
    seen?.revision === revision && seen.trace === trace ? seen.watched : undefined,
  );
}
