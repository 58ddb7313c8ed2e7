import { isScript } from "../../../paths/syntax/script";
import { tabAtom } from "../state/panes";
import "./stepping.css";
import { type ReactNode, useMemo } from "react";
import { flushSync } from "react-dom";
import type { Analysis } from "../../../paths/analysis";
import { picksPaths } from "../../../paths/criteria/names";
import { departure, matcherFor } from "../../../paths/trace/matcher";
import { walk } from "../../../paths/trace/walk";
import type { Recording } from "../../../runtime/protocol";
import { useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Empty } from "../../kit/controls/Empty";
import { focusAtom, shownCountAtom } from "../state/focus";
import { Stepper } from "./Stepper";
import { forgetReplay, type Replay, replayAtom } from "./state";
import { TryForm } from "./TryForm";

/** Which of the first `shown` paths the outermost call followed. */
function describePath(
  { graph, paths }: Analysis,
  { traces: [trace] }: Recording,
  shown: number,
): string | undefined {
  if (!trace) return "did not call this function";
  const taken = walk(graph, trace);
  if (taken.end.kind === "interrupted") return `interrupted at line ${taken.end.line}`;
  const path = paths.slice(0, shown).find(({ edges }) => !departure(matcherFor(graph, edges), taken));
  return path && `followed path ${path.id}`;
}

function Replaying({
  analysis,
  replay: { recording, call },
}: {
  analysis: Analysis;
  replay: Replay;
}): ReactNode {
  const shown = useValue(shownCountAtom, (count) => (picksPaths(analysis.criterion) ? count : 0));
  const { ending, output } = call.kind === "input" ? call : {};
  const note = useMemo(
    () => ending && describePath(analysis, recording, shown),
    [analysis, recording, ending, shown],
  );
  return (
    <div className="replay">
      <Stepper graph={analysis.graph}>
        {ending && (
          <output aria-label="Result">
            <strong className={ending.kind === "raises" || ending.kind === "stopped" ? "outcome" : undefined}>
              {ending.kind === "stopped" ? "Stopped, as it ran too long" : ending.kind}{" "}
              <code>{ending.text}</code>
            </strong>{" "}
            <span className="aside">{note}</span>
          </output>
        )}
      </Stepper>
      {output && (
        <section aria-label="Printed">
          <pre className="explanation">{output}</pre>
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

function CounterexampleHeading({ call }: { call: string }): ReactNode {
  const app = useApp();
  const leave = (): void => {
    forgetReplay(app);
    app.set(tabAtom, "bugs");
  };
  return (
    <div className="tool-row">
      <output aria-label="Result" className="stepped-test">
        <code>{call}</code>
      </output>
      <Button onClick={leave}>Back to the bug</Button>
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
      ) : replay?.call.kind === "counterexample" ? (
        <CounterexampleHeading call={replay.call.call} />
      ) : isScript(analysis.focal) ? (
        <p className="tool-row">A script takes no arguments to try. Step through one of its tests.</p>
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
