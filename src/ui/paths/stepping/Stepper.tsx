import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import type { Graph } from "../../../paths/graph/types";
import type { RecordedStep } from "../../../paths/stepping/steps";
import { useApp, useValue } from "../../kit/app";
import { IconButton } from "../../kit/controls/Button";
import { revealInSource } from "../state/panes";
import { callProgressAtom, goToStep, positionAtom, replayAtom, stepsAtom } from "./state";

/** What happens at the step: how the call ends, or which way its decision goes. */
function StepSummary({ graph, step }: { graph: Graph; step: RecordedStep }): ReactNode {
  const { line, depth, event } = step;
  const isDecision = step.isFocal && graph.nodes[step.node ?? -1]?.kind === "decision";
  const condition = isDecision ? graph.edges[step.edges[step.taken] ?? -1]?.condition : undefined;
  return (
    <>
      Line {line}
      {depth > 1 && ` in ${step.function}, ${depth} calls deep,`}{" "}
      {event?.kind ?? (condition ? "finds" : "runs next")} <code>{event?.text ?? condition}</code>
    </>
  );
}

function Variables({ step }: { step: RecordedStep }): ReactNode {
  return (
    <ul className="variables" aria-label="Variables">
      {step.variables.map(({ name, value, isChanged }) => (
        <li key={name} data-changed={isChanged}>
          {isChanged && (
            <span role="img" aria-label="changed">
              ●{" "}
            </span>
          )}
          <code>
            <b>{name}</b> = {value}
          </code>
        </li>
      ))}
    </ul>
  );
}

/** Its children stand beside the controls, or alone if the call took no step. */
export function Stepper({ graph, children }: { graph: Graph; children: ReactNode }): ReactNode {
  const app = useApp();
  const replay = useValue(replayAtom);
  const steps = useValue(stepsAtom);
  const { index, last } = useValue(positionAtom);
  const progress = useValue(callProgressAtom);
  const slider = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (progress?.line) revealInSource(app, progress.line);
  }, [progress]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each new recording takes the focus
  useEffect(() => {
    if (replay && replay.call.kind !== "input") slider.current?.focus();
  }, [replay, steps]);
  if (!steps?.length) return children;

  const step = steps[index];
  const move = (label: string, to: number, icon: ReactNode): ReactNode => (
    <IconButton label={label} aria-disabled={to === index} onClick={() => goToStep(app, to)}>
      {icon}
    </IconButton>
  );
  const place = step ? `${index + 1} of ${steps.length}${replay?.recording.isCut ? "+" : ""}` : "End";
  return (
    <>
      <div className="stepper">
        {move("First step", 0, <ChevronFirst />)}
        {move("Step back", Math.max(0, index - 1), <ChevronLeft />)}
        {move("Step forward", Math.min(last, index + 1), <ChevronRight />)}
        {move("Last step", last, <ChevronLast />)}
        <input
          ref={slider}
          type="range"
          aria-label="Step"
          aria-valuetext={place}
          min={0}
          max={last}
          value={index}
          onChange={({ target }) => goToStep(app, target.valueAsNumber)}
        />
        <span className="aside">{place}</span>
        {children}
      </div>
      {step && <Variables step={step} />}
      <output aria-label="This step">
        {step ? (
          <StepSummary graph={graph} step={step} />
        ) : (
          `Only the first ${steps.length.toLocaleString("en")} steps are kept`
        )}
      </output>
    </>
  );
}
