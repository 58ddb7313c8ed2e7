import { Plus, Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { counted } from "../../../base/text/plurals";
import { describeStep } from "../../../nets/net";
import { useApp, useValue } from "../../kit/app";
import { IconButton } from "../../kit/controls/IconButton";
import { useSlots } from "../slots";
import { playbackAtom } from "../state/playback";
import { loadRun, removeRun, seek } from "../state/playing";
import { stepsOf } from "./timeline";

/** A long run is listed only about the step on show. The slider reaches the rest. */
const REACH = 60;

export function TimelineList(): ReactNode {
  const app = useApp();
  const { timeline, firings, moment } = useValue(playbackAtom);
  const { RunActions } = useSlots();
  const { runs, run, step } = timeline;
  const steps = stepsOf(timeline);
  const first = Math.max(0, step - REACH);
  const numbers = [...steps.keys(), steps.length].slice(first, step + REACH);
  const list = useRef<HTMLOListElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: it follows the current step
  useEffect(() => {
    const [outer, item] = [list.current, list.current?.querySelector<HTMLElement>("[aria-current=true]")];
    if (!outer || !item) return;
    outer.scrollTop = Math.min(
      item.offsetTop - 8,
      Math.max(outer.scrollTop, item.offsetTop + item.offsetHeight + 8 - outer.clientHeight),
    );
  }, [timeline]);
  return (
    <section className="pane" aria-label="Timeline">
      <div className="net-subbar">
        <h2>Timeline</h2>
        {(runs.length > 1 || runs[run]?.name) && (
          <select
            aria-label="Run on show"
            value={run}
            onChange={({ target }) => seek(app, Number.MAX_SAFE_INTEGER, Number(target.value))}
          >
            {[...runs.entries()].map(([index, { name, steps }]) => (
              <option key={index} value={index}>
                {name ?? `Run ${index + 1}`}, {counted(steps.length, "step")}
              </option>
            ))}
          </select>
        )}
        <span className="spacer" />
        <RunActions />
        <IconButton label="New run" disabled={steps.length === 0} onClick={() => loadRun(app, { steps: [] })}>
          <Plus />
        </IconButton>
        <IconButton label="Remove this run" disabled={steps.length === 0} onClick={() => removeRun(app)}>
          <Trash2 />
        </IconButton>
      </div>
      <ol ref={list} className="scroll net-chips net-steps" aria-label="Steps">
        {numbers.map((number) => {
          const each = steps[number - 1];
          return (
            <li key={number}>
              <button
                type="button"
                aria-current={number === step}
                data-ahead={number > step}
                disabled={number > firings.length}
                onClick={() => seek(app, number)}
              >
                {each && <small>{number}</small>} {each ? describeStep(each) : "start"}
              </button>
            </li>
          );
        })}
      </ol>
      <p className="aside net-foot">
        {moment && firings.length < steps.length
          ? `Step ${firings.length + 1} no longer fires on this net.`
          : step < steps.length
            ? "Fire something else here to start a branch. This run is kept."
            : steps.length === 0 && "Fire a transition, or press Play for a random run."}
      </p>
    </section>
  );
}
