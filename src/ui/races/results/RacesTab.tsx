import type { ReactNode } from "react";
import { useApp, useValue } from "../../kit/app";
import { Empty } from "../../kit/controls/Empty";
import { netPanesAtom } from "../../nets/state/panes";
import { useNetRules } from "../../nets/state/rules";
import { CargoSteps, OutputBox } from "../cargo/OutputBox";
import { Invitation } from "../Invitation";
import { NoModel } from "../NoModel";
import { lineTraceAtom, searchAtom } from "../state/results";
import { isSearchingAtom } from "../state/searching";
import { setupAtom } from "../state/setup";
import { recordingAtom, shownAtom } from "../state/shown";
import { Report } from "./Report";
import { RunPane } from "./RunPane";
import { SubjectSteps } from "./SubjectSteps";

function NextStep(): ReactNode {
  const app = useApp();
  const { hasAdapter, backend } = useValue(setupAtom);
  const isSearching = useValue(isSearchingAtom);
  const button = useNetRules().hidesSearch ? "Test this scenario, in the Scenario tab" : "Find races";
  const openAdapter = () => app.update(netPanesAtom, { lower: "adapter" });
  if (!hasAdapter)
    return (
      <Invitation title="There is no adapter yet" action="Go to the adapter" onClick={openAdapter}>
        It performs each of the net's calls on a real class.
      </Invitation>
    );
  if (!backend.isSandboxed) return <CargoSteps />;
  return (
    <Empty title={isSearching ? "Getting ready" : `Press ${button}`}>
      Pathwise runs the net's scenarios against the subject,{" "}
      {backend.usesThreads
        ? "with threads switching at many steps"
        : "in many orders and ticks of the event loop"}
      . A run fails if no firing order of the net gives what it showed.
    </Empty>
  );
}

export function RacesTab(): ReactNode {
  const { model, backend } = useValue(setupAtom);
  const recording = useValue(recordingAtom);
  const { run, problem } = useValue(shownAtom);
  const search = useValue(searchAtom);
  const traced = useValue(lineTraceAtom);
  if (!model) return <NoModel />;
  if (!search && !recording) return <NextStep />;
  const index = run?.moments.findLastIndex(({ entryIndex }) => entryIndex <= (recording?.mark ?? 0)) ?? -1;
  return (
    <div className="race-columns">
      {search && <Report {...search} />}
      {run && <RunPane run={run} index={Math.max(0, index)} />}
      {problem && recording && <Empty title="The recorded run no longer fits the net">{problem}</Empty>}
      {!backend.isSandboxed && (
        <section className="scroll race-notes race-more" aria-label="Another output">
          <OutputBox />
        </section>
      )}
      <SubjectSteps traced={traced} run={run} at={run?.moments[index]?.entryIndex} />
    </div>
  );
}
