import { Ban } from "lucide-react";
import { type ReactNode, useEffect, useId, useMemo, useRef } from "react";
import type { Scenario } from "../../../races/scenarios/scenario";
import { useApp } from "../../kit/app";
import { seekEvent } from "../state/shown";
import { captionOf, pictureOf } from "./layout";

/** The picture scales with its type, which grows at a projector and shrinks a little to fit. */
function em(pixels: number): string {
  return `${pixels / 16}em`;
}

/** `step` events have fired. */
export function ScenarioGraph({ scenario, step }: { scenario: Scenario; step: number }): ReactNode {
  const app = useApp();
  const { width, height, boxes, causes, conflicts } = useMemo(() => pictureOf(scenario), [scenario]);
  const arrow = useId();
  const graph = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // Only its frame may scroll: on a phone, scrollIntoView would move the whole page.
    const frame = graph.current?.parentElement;
    const item = graph.current?.querySelectorAll("li")[Math.min(Math.max(step, 1), boxes.length) - 1];
    if (frame && item)
      frame.scrollTo(item.offsetLeft - frame.clientWidth / 2, item.offsetTop - frame.clientHeight / 2);
  }, [step, boxes]);
  return (
    <div
      ref={graph}
      className="race-graph"
      style={{ width: em(width), height: em(height), fontSize: `clamp(0.8rem, ${1590 / width}cqw, 1rem)` }}
    >
      <svg viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
        <marker id={arrow} viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
          <path d="M0,0 8,4 0,8z" />
        </marker>
        {conflicts.map(({ from, to, path }) => (
          <path
            key={`${from} ${to}`}
            className="race-conflict"
            d={path}
            data-lit={from === step || to === step}
          />
        ))}
        {causes.map(({ from, to, path, place, label }) => (
          <g key={`${from} ${to}`}>
            <path className="race-cause" d={path} markerEnd={`url(#${arrow})`} />
            <text x={label.x} y={label.y}>
              {place}
            </text>
          </g>
        ))}
      </svg>
      <ol aria-label="Events">
        {boxes.map(({ event, x, y, width, height }) => {
          const isBroken = scenario.broken !== undefined && event.id === boxes.length;
          return (
            <li key={event.id} style={{ left: em(x), top: em(y), width: em(width), height: em(height) }}>
              <button
                type="button"
                title={event.label}
                aria-current={event.id === step}
                data-ahead={event.id > step}
                data-kind={isBroken ? "broken" : event.kind}
                onClick={() => seekEvent(app, scenario, event.id)}
              >
                <b>{isBroken ? <Ban /> : event.id}</b> <code>{event.label}</code>{" "}
                <small>{captionOf(scenario, event)}</small>
              </button>
            </li>
          );
        })}
      </ol>
    </div>
  );
}
