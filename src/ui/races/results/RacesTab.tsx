import type { ReactNode } from "react";
import { Empty } from "../../controls/Empty";
import { useNetPanes } from "../../nets/state/panes";
import { NoModel } from "../NoModel";
import { useReport, useSearch } from "../state/searching";
import { useWatched } from "../state/seen";
import { useSetup } from "../state/setup";
import { useShown } from "../state/shown";
import { Report } from "./Report";
import { RunPane } from "./RunPane";
import { SubjectSteps } from "./SubjectSteps";

function Invitation(): ReactNode {
  const hasAdapter = useSetup(({ binding }) => binding.adapter.trim() !== "");
  const isRunning = useSearch((search) => search.isRunning);
  if (hasAdapter)
    return (
      <Empty title={isRunning ? "Getting ready" : "Press Find races"}>
        Pathwise runs the net's scenarios against the subject, in many orders and ticks of the event loop. A
        run fails if no firing order of the net gives what it showed.
      </Empty>
    );
  return (
    <div className="race-invitation">
      <Empty title="There is no adapter yet">It performs each of the net's calls on a real class.</Empty>
      <button type="button" className="button" onClick={() => useNetPanes.setState({ lower: "adapter" })}>
        Go to the adapter
      </button>
    </div>
  );
}

export function RacesTab(): ReactNode {
  const hasModel = useSetup(({ model }) => model !== undefined);
  const recording = useSetup(({ races }) => races.shown?.recording);
  const { run, problem } = useShown();
  const last = useReport();
  const watched = useWatched();
  if (!hasModel) return <NoModel />;
  if (!last && !recording) return <Invitation />;
  return (
    <div className="race-columns">
      {last && <Report {...last} />}
      {run && recording && <RunPane run={run} recording={recording} />}
      {problem && recording && <Empty title="The recorded run no longer fits the net">{problem}</Empty>}
      {watched && (
        <SubjectSteps
          watched={watched}
          moments={run?.moments}
          mark={run?.moments.findLast(({ mark }) => mark <= (recording?.mark ?? 0))?.mark}
        />
      )}
    </div>
  );
}
