import { CircleX } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { isLine } from "../../../races/oracle/story";
import type { Moment } from "../../../races/oracle/timeline";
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
  const line = isLine(moment) ? moment : undefined;
  const waiting = line?.waitsFor && (line.waitsFor === true ? "waits" : `waits for ${line.waitsFor}`);
  return (
    <button
      type="button"
      aria-current={isCurrent}
      data-kind={kind}
      onClick={() => seekEntry(app, entryIndex)}
    >
      {isFault && <CircleX role="img" aria-label="The fault:" aria-hidden={false} />}
      {(kind === "start" || line) && <small>{line?.line ?? event}</small>} <code title={text}>{text}</code>
      {(waiting || line?.part) && <i>{waiting || line?.part}</i>}
      {line?.changes.map((change) => (
        <mark key={change} title={change}>
          → {change}
        </mark>
      ))}
    </button>
  );
}

/** Time runs downwards. A bar in a lane is a call that is still blocked. */
export function Lanes({
  lanes: columns,
  moments,
  scenario,
  showsLines,
  at,
  usesThreads,
}: ShownRun & { at: number; usesThreads?: boolean }): ReactNode {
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
  const open = openLanes(moments, scenario);
  return (
    <div ref={frame} className="scroll race-lanes">
      <table aria-label={`Timeline of the ${usesThreads ? "threads" : "tasks"}`} data-lines={showsLines}>
        <thead>
          <tr>
            {!usesThreads && (
              <th scope="col" className="race-tick">
                Tick
              </th>
            )}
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
            const isNewTick = !usesThreads && moment.tick !== moments[index - 1]?.tick;
            const own = moment.lane ?? columns[0];
            return (
              <tr
                key={moment.entryIndex}
                data-current={isCurrent}
                data-fault={moment.isFault}
                data-new-tick={isNewTick}
              >
                {!usesThreads && <td className="race-tick">{isNewTick && moment.tick}</td>}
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
