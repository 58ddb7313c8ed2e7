import type { Watched } from "../../../races/backends/tasks/python";
import { useValue } from "../../kit/app";
import { searchAtom } from "./searching";
import { setupAtom } from "./setup";

/** What the subject, as it is now, did in this tab: in the recorded run on show, or else in a search's sample. */
export function useWatched(): Watched | undefined {
  const revision = useValue(setupAtom, (setup) => setup.revision);
  const trace = useValue(setupAtom, ({ races }) => races.shown?.recording?.trace);
  return useValue(searchAtom, ({ seen }) =>
    seen?.revision === revision && seen.trace === trace ? seen.watched : undefined,
  );
}
