import "./stepping.css";
import { type ReactNode, useMemo } from "react";
import { flushSync } from "react-dom";
import type { Analysis } from "../../../paths/analysis";
import { picksPaths } from "../../../paths/criteria/names";
import { departure, matcherFor } from "../../../paths/trace/matcher";
import { walk } from "../../../paths/trace/walk";
import type { Happening } from "../../../runtime/protocol";
import { useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Empty } from "../../kit/controls/Empty";
import { focusAtom, shownCountAtom } from "../state/focus";
import { Stepper } from "./Stepper";
import { forgetReplay, type Replay, replayAtom, stepsAtom } from "./state";
import { TryForm } from "./TryForm";

/** Which of the paths on show the outermost call followed. */
function usePathNote({ graph, paths, criterion }: Analysis, { recording }: Replay): string | undefined {
  const shown = useValue(shownCountAtom, (count) => (picksPaths(criterion) ? count : 0));
  return useMemo(() => {
    const [trace] = recording.traces;
    if (!trace) return "did not call this function";
    const taken = walk(graph, trace);
    if (taken.end.kind === "interrupted") return `interrupted at line ${taken.end.line}`;
    const path = paths.slice(0, shown).find(({ edges }) => !departure(matcherFor(graph, edges), taken));
    return path && `followed path ${path.id}`;
  }, [graph, paths, shown, recording]);
}

interface ReplayProps {
  analysis: Analysis;
  replay: Replay;
}

function Ending({ analysis, replay, ending }: ReplayProps & { ending: Happening }): ReactNode {
  const { kind, text } = ending;
  const note = usePathNote(analysis, replay);
  return (
    <output aria-label="Result">
      <strong className={kind === "raises" || kind === "stopped" ? "outcome" : undefined}>
        {kind === "stopped" ? "Stopped, as it ran too long" : kind} <code>{text}</code>
      </strong>{" "}
      <span className="aside">{note}</span>
    </output>
  );
}

function Replaying({ analysis, replay }: ReplayProps): ReactNode {
  const { graph } = analysis;
  const { recording, call } = replay;
  const steps = useValue(stepsAtom) ?? [];
  const ending = call.kind === "input" && <Ending analysis={analysis} replay={replay} ending={call.ending} />;
  return (
    <div className="replay">
      {steps.length > 0 ? (
        <Stepper graph={graph} steps={steps} isCut={recording.isCut} takesFocus={call.kind === "test"}>
          {ending}
        </Stepper>
      ) : (
        ending
      )}
      {call.kind === "input" && call.output && (
        <section aria-label="Printed">
          <pre className="explanation">{call.output}</pre>
        </section>
      )}
    </div>
  );
}

function TestHeading({ name, outcome, differs }: Extract<Replay["call"], { kind: "test" }>): ReactNode {
  const app = useApp();
  const leave = (): void => {
    flushSync(() => forgetReplay(app));
    document.querySelector<HTMLElement>(".typed-call input, .typed-call + button")?.focus();
  };
  return (
    <div className="tool-row">
      <output aria-label="Result" className="stepped-test">
        <code>{name}</code> <span className={`outcome ${outcome}`}>{outcome}</span>
        {differs && <span className="aside"> this time, and went another way than in its result</span>}
      </output>
      <Button onClick={leave}>Try an input</Button>
    </div>
  );
}

export function StepPane(): ReactNode {
  const analysis = useValue(focusAtom, (focus) => focus.analysis);
  const replay = useValue(replayAtom);
  if (!analysis) return <Empty title="No function to try">Paste or type a def into the source.</Empty>;
  return (
    <div className="scroll">
      {replay?.call.kind === "test" ? (
        <TestHeading {...replay.call} />
      ) : (
        <TryForm key={analysis.focal.name} analysis={analysis} />
      )}
      {replay ? (
        <Replaying analysis={analysis} replay={replay} />
      ) : (
        <Empty title="Watch one call">
          Type arguments and press Enter to see their path. To step through a test, press the footprints
          beside its result.
        </Empty>
      )}
    </div>
  );
}
