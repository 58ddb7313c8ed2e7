import { CircleX } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import type { Moment } from "../../../races/oracle/timeline";
import { MAIN_TASK } from "../../../races/scenarios/build";
import type { Scenario } from "../../../races/scenarios/scenario";
import { useApp } from "../../kit/app";
import { type ShownRun, seekEntry } from "../state/shown";

/** For each moment, the lanes whose call began before it and has not ended. */
function openLanes(moments: Moment[], { events }: Scenario): Set<string | undefined>[] {
  const open = new Map<number | undefined, string | undefined>();
  return moments.map(({ kind, event = 0, lane }) => {
    const before = new Set(open.values());
    if (kind === "start" && events[event - 1]?.kind === "call") open.set(event, lane);
    if (kind === "end") open.delete(event);
    return before;
  });
}

function showCurrentRow(frame: HTMLElement): void {
  const row = frame.querySelector<HTMLElement>("[data-current=true]");
  const cell = row?.querySelector("button")?.parentElement;
  if (!row || !cell) return;
  const [above, below] = [row.offsetTop - 2 * row.offsetHeight, row.offsetTop + 2 * row.offsetHeight];
  frame.scrollLeft = Math.max(0, cell.offsetLeft + cell.offsetWidth - frame.clientWidth);
  frame.scrollTop = Math.min(above, Math.max(frame.scrollTop, below - frame.clientHeight));
}

function MomentButton({ moment, isCurrent }: { moment: Moment; isCurrent: boolean }): ReactNode {
  const app = useApp();
  const { kind, event, text, isFault, entryIndex } = moment;
  return (
    <button
      type="button"
      aria-current={isCurrent}
      data-kind={kind}
      onClick={() => seekEntry(app, entryIndex)}
    >
      {isFault && <CircleX role="img" aria-label="The fault:" aria-hidden={false} />}
      {kind === "start" && <small>{event}</small>} <code>{text}</code>
    </button>
  );
}

/** Time runs downwards. A bar in a lane is a call that is still blocked. */
export function Lanes({ lanes, moments, scenario, at }: ShownRun & { at: number }): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: it follows the current row
  useEffect(() => {
    const outer = frame.current;
    if (!outer) return;
    // An observer is called once at the start, too.
    const resizes = new ResizeObserver(() => showCurrentRow(outer));
    resizes.observe(outer);
    return () => resizes.disconnect();
  }, [at, moments]);
  const columns = [...new Set([MAIN_TASK, ...lanes])];
  const open = openLanes(moments, scenario);
  return (
    <div ref={frame} className="scroll race-lanes">
      <table aria-label="Timeline of the tasks">
        <thead>
          <tr>
            <th scope="col">Tick</th>
            {columns.map((lane) => (
              <th key={lane} scope="col">
                {lane}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {moments.map((moment, index) => {
            const isCurrent = moment.entryIndex === at;
            const isNewTick = moment.tick !== moments[index - 1]?.tick;
            const own = moment.lane ?? columns[0];
            return (
              <tr
                key={moment.entryIndex}
                data-current={isCurrent}
                data-fault={moment.isFault}
                data-new-tick={isNewTick}
              >
                <td>{isNewTick && moment.tick}</td>
                {columns.map((lane) => (
                  <td key={lane} data-blocked={open[index]?.has(lane)}>
                    {lane === own && <MomentButton moment={moment} isCurrent={isCurrent} />}
                  </td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
