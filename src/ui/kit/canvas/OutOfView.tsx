import type { Core } from "cytoscape";
import { ArrowDown, ArrowLeft, ArrowRight, ArrowUp } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";

const SIDES = [
  { side: "above", Arrow: ArrowUp, x: 0, y: 1 },
  { side: "below", Arrow: ArrowDown, x: 0, y: -1 },
  { side: "to the left", Arrow: ArrowLeft, x: 1, y: 0 },
  { side: "to the right", Arrow: ArrowRight, x: -1, y: 0 },
];

/** A press moves by this share of the view, so that some of the last picture stays. */
const PAGE = 0.7;
/** A node that is cut by no more pixels than this can still be read. */
const SLACK = 8;

/** For each of the sides, how many nodes are not wholly in view. */
function countsOf(view: Core): number[] {
  const [zoom, { x1, x2, y1, y2 }] = [view.zoom(), view.extent()];
  const counts = [0, 0, 0, 0];
  view.nodes().forEach((node) => {
    if (node.hasClass("name")) return;
    const [{ x, y }, across, down] = [node.position(), node.width() / 2, node.height() / 2];
    const cuts = [y1 - y + down, y + down - y2, x1 - x + across, x + across - x2];
    const side = cuts.findIndex((cut) => cut * zoom > SLACK);
    if (side >= 0) counts[side] = (counts[side] ?? 0) + 1;
  });
  return counts;
}

/** Shows that a picture goes on past its edges, and leads there. */
export function OutOfView({ view, onSteer }: { view: Core; onSteer: () => void }): ReactNode {
  const [counts, setCounts] = useState<number[]>([]);
  useEffect(() => {
    const count = (): void => {
      const now = countsOf(view);
      setCounts((old) => (`${old}` === `${now}` ? old : now));
    };
    view.on("render", count);
    return () => void view.off("render", count);
  }, [view]);
  return SIDES.map(({ side, Arrow, x, y }, index) => {
    const pan = (): void => {
      onSteer();
      view.panBy({ x: x * PAGE * view.width(), y: y * PAGE * view.height() });
    };
    return counts[index] ? (
      <button
        key={side}
        type="button"
        className="out-of-view"
        data-side={side}
        aria-label={`${counts[index]} more ${side}`}
        onClick={pan}
      >
        <Arrow /> {counts[index]} more
      </button>
    ) : null;
  });
}
