import { type ReactNode, useState } from "react";
import { counted } from "../../../base/text/plurals";
import { isFinal } from "../../../nets/marking";
import { describeStep } from "../../../nets/net";
import type { StateSpace } from "../../../nets/search/state-space";
import { useApp, useValue } from "../../kit/app";
import { Select } from "../../kit/controls/Select";
import { jobAtom } from "../../workspace/jobs";
import { ElementLinks, PlaceRow } from "../inspector/ElementLinks";
import { maxStatesAtom, STATE_LIMITS, stateSpaceAtom } from "../state/analysis";
import { canRunAtom, netAtom } from "../state/open-net";
import { netPanesAtom } from "../state/panes";
import { AnalyseButton, FoundRun, Verdict } from "./controls";
import { Invariants } from "./Invariants";

const FIRST_DEADLOCKS = 3;

const WHY_STOPPED = {
  states: "The search reached its limit of states.",
  memory: "The search ran out of memory.",
  unbounded: "There is no end to the states.",
  error: "The net ran into an error.",
};

function Deadlocks({ space: { dead, deadlocks, complete } }: { space: StateSpace }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const checked = useValue(netAtom, (net) => net.checked);
  if (dead === 0)
    return (
      <Verdict tone={complete ? "good" : "unknown"}>
        {complete ? "No deadlock" : "No deadlock so far"}
      </Verdict>
    );
  const shown = showsAll ? deadlocks : deadlocks.slice(0, FIRST_DEADLOCKS);
  const finals = new Set(
    deadlocks.filter(({ marking }) => checked && isFinal(checked, marking)).map(({ marking }) => marking),
  );
  return (
    <>
      <Verdict tone={finals.size < dead ? "bad" : complete ? "good" : "unknown"}>
        {complete || "At least "}
        {counted(dead, "deadlock")}
        {finals.size === dead && (dead === 1 ? ", the final marking" : ", the final markings")}
      </Verdict>
      <ol className="net-findings" aria-label="Deadlocks">
        {[...shown.entries()].map(([index, { marking, run }]) => (
          <li key={index}>
            <code title={marking}>
              {marking}
              {finals.has(marking) && " (final)"}
            </code>
            <FoundRun name={`Deadlock ${index + 1}`} steps={run} />
          </li>
        ))}
      </ol>
      {shown.length < deadlocks.length && (
        <button type="button" className="text-link" onClick={() => setShowsAll(true)}>
          List {deadlocks.length < dead ? "the nearest" : "all"} {deadlocks.length}
        </button>
      )}
    </>
  );
}

function DeadTransitions({ space: { deadTransitions, complete } }: { space: StateSpace }): ReactNode {
  const count = deadTransitions.length;
  if (count === 0) return <Verdict tone="good">Every transition can fire</Verdict>;
  return (
    <>
      <Verdict tone={complete ? "bad" : "unknown"}>
        {complete ? counted(count, "dead transition") : `${counted(count, "transition")} not enabled so far`}
      </Verdict>
      <ElementLinks
        title="Never enabled"
        elements={deadTransitions.map((name) => ({ kind: "transition", name }))}
      />
    </>
  );
}

function Bounds({ space: { bounds, complete, unbounded } }: { space: StateSpace }): ReactNode {
  const most = bounds.reduce((largest, { max }) => Math.max(largest, max), 0);
  if (unbounded) {
    const { prefix, loop, places } = unbounded;
    return (
      <>
        <Verdict tone="bad">Unbounded: {places.join(", ")}</Verdict>
        <div className="net-findings">
          <p>
            {prefix.length > 0 ? `After ${counted(prefix.length, "step")}, ` : "From the start, "}
            <code>{loop.map(describeStep).join(", ")}</code> can fire again and again, and leaves more tokens
            each time.
          </p>
          <FoundRun name="The loop, three times" steps={[...prefix, ...loop, ...loop, ...loop]} />
        </div>
      </>
    );
  }
  return (
    <>
      <Verdict tone={complete ? "good" : "unknown"}>
        {complete ? (most <= 1 ? "Safe" : "Bounded") : "So far"}: at most {counted(most, "token")} in a place
      </Verdict>
      <details>
        <summary>The bound of each place</summary>
        <ul aria-label="Bounds">
          {bounds.map(({ place, max }) => (
            <PlaceRow key={place} name={place} figure={complete ? max : `${max} or more`} />
          ))}
        </ul>
      </details>
    </>
  );
}

function Summary({ space }: { space: StateSpace }): ReactNode {
  const { states, edges, complete, stopped } = space;
  return (
    <>
      <strong>
        {counted(states, "state")}, {counted(edges, "edge")}
      </strong>{" "}
      <span className={complete ? "badge good" : "badge caution"}>
        {complete ? "complete" : "incomplete"}
      </span>{" "}
      {!complete && <small>{stopped ? WHY_STOPPED[stopped] : "The search was stopped."}</small>}
    </>
  );
}

function Results({ space }: { space: StateSpace }): ReactNode {
  const app = useApp();
  const { error, graph } = space;
  return (
    <>
      {graph && (
        <button
          type="button"
          className="text-link"
          onClick={() => app.update(netPanesAtom, { lower: "graph" })}
        >
          Show the reachability graph
        </button>
      )}
      {error && (
        <>
          <Verdict tone="bad">{error.message}</Verdict>
          <FoundRun name="The error" steps={error.run} />
        </>
      )}
      <Deadlocks space={space} />
      <DeadTransitions space={space} />
      <Bounds space={space} />
    </>
  );
}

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
            <Select
              className="spacer"
              aria-label="Limit"
              value={maxStates}
              options={STATE_LIMITS}
              labelOf={(limit) => `Up to ${limit.toLocaleString("en", { notation: "compact" })} states`}
              onChange={(limit) => app.set(maxStatesAtom, limit)}
            />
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
