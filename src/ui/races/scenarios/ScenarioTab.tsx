import { Ban } from "lucide-react";
import { lazy, type ReactNode, Suspense } from "react";
import type { BrokenCondition, Scenario } from "../../../races/scenarios/scenario";
import { useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Empty } from "../../kit/controls/Empty";
import { stepsOf } from "../../nets/play/timeline";
import { netPanesAtom } from "../../nets/state/panes";
import { playbackAtom } from "../../nets/state/playback";
import { useNetRules } from "../../nets/state/rules";
import { isBusyAtom } from "../../workspace/jobs";
import { isWritingAtom, LOADING } from "../llm/views";
import { downloadScenarios } from "../results/download";
import { findRaces } from "../state/searching";
import { setupAtom } from "../state/setup";
import { sameSteps, seekEvent, shownAtom, stepsThatFire } from "../state/shown";
import { Tokens } from "../Tokens";
import { FAMILY_WORDS } from "../wording";
import { ScenarioGraph } from "./ScenarioGraph";

const LlmTestPane = lazy(() => import("../llm/LlmTestPane"));

function Edges({ kind, scenario }: { kind: "cause" | "conflict"; scenario: Scenario }): ReactNode {
  const [title, edges] = kind === "cause" ? ["Causes", scenario.causes] : ["Conflicts", scenario.conflicts];
  const event = (id: number): ReactNode => (
    <>
      {id} <code>{scenario.events[id - 1]?.label}</code>
    </>
  );
  return (
    <details className="race-edges" open={kind === "conflict"}>
      <summary>
        {title}: {edges.length} <span className={`race-key race-key-${kind}`} />
      </summary>
      <ul aria-label={title}>
        {edges.map(({ from, to, place }) => (
          <li key={`${from} ${to}`}>
            {event(from)} {kind === "cause" ? "before" : "and"} {event(to)}
            {place && <small>{`, ${kind === "cause" ? "by" : "over"} ${place}`}</small>}
          </li>
        ))}
      </ul>
    </details>
  );
}

function Violation({ condition, refusals }: BrokenCondition): ReactNode {
  return (
    <p className="with-icon race-callout" data-tone="bad">
      <Ban />
      <span>
        <b>The last event breaks one condition:</b> {condition.replace(/\.$/, "")}.
        {refusals.length > 0 && ` The API must answer ${refusals.join(" or ")}.`}
      </span>
    </p>
  );
}

export function ScenarioTab(): ReactNode {
  const app = useApp();
  const { scenario, problem } = useValue(shownAtom);
  const { timeline, firings, moment } = useValue(playbackAtom);
  const isBusy = useValue(isBusyAtom);
  const { canSearch, hasAdapter, backend } = useValue(setupAtom);
  const isWriting = useValue(isWritingAtom);
  const { hidesSearch } = useNetRules();
  if (problem)
    return <Empty title="This scenario no longer fits the net">{problem} Undo, or pick another.</Empty>;
  if (!scenario)
    return (
      <Empty title="No scenario is open">
        Pick one under Scenarios, or play a run and make a scenario of it.
      </Empty>
    );
  const mayWrite = canSearch && !hidesSearch && !backend.usesThreads;
  if (isWriting && mayWrite)
    return (
      <Suspense fallback={LOADING}>
        <LlmTestPane scenario={scenario} />
      </Suspense>
    );
  const isOnNet = sameSteps(stepsOf(timeline), stepsThatFire(scenario));
  const [testLabel, test] = !hasAdapter
    ? ["Write an adapter to test it", () => app.update(netPanesAtom, { lower: "adapter" })]
    : backend.isSandboxed
      ? ["Test this scenario", () => findRaces(app, scenario)]
      : ["Download its project", () => downloadScenarios(app, [scenario], 0)];
  const { name, meaning } = FAMILY_WORDS[scenario.family];
  return (
    <div className="race-columns race-scenario">
      <div className="pane">
        <div className="race-canvas">
          <ScenarioGraph scenario={scenario} step={isOnNet ? timeline.step : 0} />
        </div>
        {moment && isOnNet && (
          <div className="race-foot">
            <Tokens
              marking={moment.marking}
              before={firings[timeline.step - 2]?.marking ?? moment.checked.initial}
            />
          </div>
        )}
      </div>
      <section className="scroll race-notes" aria-label="About the scenario">
        <h2>{scenario.title}</h2>
        <p className="aside">
          {name}. {meaning}
        </p>
        {scenario.broken && <Violation {...scenario.broken} />}
        <div className="race-actions">
          <Button disabled={hasAdapter && (isBusy || !canSearch)} onClick={test}>
            {testLabel}
          </Button>
          {mayWrite && (
            <Button onClick={() => app.set(isWritingAtom, true)}>Write its test with an LLM</Button>
          )}
          {!isOnNet && <Button onClick={() => seekEvent(app, scenario, 0)}>Put it on the net</Button>}
        </div>
        <Edges kind="conflict" scenario={scenario} />
        <Edges kind="cause" scenario={scenario} />
      </section>
    </div>
  );
}
