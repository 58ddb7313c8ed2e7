import type { ReactNode } from "react";
import { useApp, useValue } from "../../kit/app";
import { Empty } from "../../kit/controls/Empty";
import { netPanesAtom } from "../../nets/state/panes";
import { useNetRules } from "../../nets/state/rules";
import { NoModel } from "../NoModel";
import { OutputBox } from "../rust/OutputBox";
import { RustSteps } from "../rust/RustSteps";
import { searchAtom, useReport } from "../state/searching";
import { useWatched } from "../state/seen";
import { setupAtom } from "../state/setup";
import { shownAtom } from "../state/shown";
import { Report } from "./Report";
import { RunPane } from "./RunPane";
import { SubjectSteps } from "./SubjectSteps";

function Invitation(): ReactNode {
  const app = useApp();
  const hasAdapter = useValue(setupAtom, ({ binding }) => binding.adapter.trim() !== "");
  const isRunning = useValue(searchAtom, (search) => search.isRunning);
  const { hidesSearch } = useNetRules();
  const button = hidesSearch ? "Test this scenario, in the Scenario tab" : "Find races";
  const isRust = useValue(setupAtom, ({ language }) => language === "rust");
  if (hasAdapter && isRust) return <RustSteps />;
  if (hasAdapter)
    return (
      <Empty title={isRunning ? "Getting ready" : `Press ${button}`}>
        Pathwise runs the net's scenarios against the subject, in many orders and ticks of the event loop. A
        run fails if no firing order of the net gives what it showed.
      </Empty>
    );
  return (
    <div className="race-invitation">
      <Empty title="There is no adapter yet">It performs each of the net's calls on a real class.</Empty>
      <button type="button" className="button" onClick={() => app.update(netPanesAtom, { lower: "adapter" })}>
        Go to the adapter
      </button>
    </div>
  );
}

export function RacesTab(): ReactNode {
  const hasModel = useValue(setupAtom, ({ model }) => model !== undefined);
  const recording = useValue(setupAtom, ({ races }) => races.shown?.recording);
  const { run, problem } = useValue(shownAtom);
  const last = useReport();
  const watched = useWatched();
  const isRust = useValue(setupAtom, ({ language }) => language === "rust");
  if (!hasModel) return <NoModel />;
  if (!last && !recording) return <Invitation />;
  return (
    <div className="race-columns">
      {last && <Report {...last} />}
      {run && recording && <RunPane run={run} recording={recording} />}
      {problem && recording && <Empty title="The recorded run no longer fits the net">{problem}</Empty>}
      {isRust && (
        <section className="scroll race-notes race-more" aria-label="Another output">
          <OutputBox />
        </section>
      )}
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
