import type { ReactNode } from "react";
import { counted } from "../../../base/text/plurals";
import { useApp, useValue } from "../../kit/app";
import { jobAtom } from "../../workspace/jobs";
import { maxStatesAtom, STATE_LIMITS, stateSpaceAtom } from "../state/analysis";
import { canRunAtom } from "../state/open-net";
import { AnalyseButton } from "./AnalyseButton";
import { Invariants } from "./Invariants";
import { Results, Summary } from "./Results";

export function AnalysisTab(): ReactNode {
  const app = useApp();
  const maxStates = useValue(maxStatesAtom);
  const isRunning = useValue(jobAtom, (job) => job?.owner === "analysis");
  const space = useValue(stateSpaceAtom);
  const canRun = useValue(canRunAtom);
  return (
    <>
      <div className="net-form">
        <div className="net-buttons">
          <AnalyseButton />
          {!isRunning && (
            <select
              className="spacer"
              aria-label="Limit"
              value={maxStates}
              onChange={({ target }) => app.set(maxStatesAtom, Number(target.value))}
            >
              {STATE_LIMITS.map((limit) => (
                <option key={limit} value={limit}>
                  Up to {counted(limit, "state")}
                </option>
              ))}
            </select>
          )}
        </div>
        <p role="status" aria-label="Analysis">
          {space ? (
            <Summary space={space} />
          ) : (
            <span className="aside">
              {canRun
                ? "Visits every marking that the net can reach, to find deadlocks, dead transitions, bounds and broken invariants."
                : "Mend the mistake that is named under the net first."}
            </span>
          )}
        </p>
        {space && <Results space={space} />}
      </div>
      <Invariants space={space} />
    </>
  );
}
