import type { ReactNode } from "react";
import { counted } from "../../../base/text/plurals";
import { useApp, useValue } from "../../kit/app";
import { analysisAtom, STATE_LIMITS, useStateSpace } from "../state/analysis";
import { netAtom } from "../state/open-net";
import { AnalyseButton } from "./AnalyseButton";
import { Invariants } from "./Invariants";
import { Results, Summary } from "./Results";

export function AnalysisTab(): ReactNode {
  const app = useApp();
  const { maxStates, isRunning } = useValue(analysisAtom);
  const space = useStateSpace();
  const canRun = useValue(netAtom, ({ checked, isBehind }) => checked !== undefined && !isBehind);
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
              onChange={({ target }) => app.update(analysisAtom, { maxStates: Number(target.value) })}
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
