import { groupBy } from "../../../base/collections";
import type { Edge } from "../../../paths/graph/types";
import type { Box, Drawing } from "./drawing";

// The graph is laid out as its code is: top to bottom, with branches indented. So it stays
// narrow however long the function, and an edit moves only what lies below it.

const INDENT = 38;
const SIDE_GAP = 54;
export const ROW_GAP = 30;

export interface Placed extends Box {
  row: number;
  left: number;
  right: number;
  top: number;
  bottom: number;
}

export interface Row {
  /** The second, if there is one, is a branch short enough to stand beside its decision. */
  boxes: Placed[];
  top: number;
  bottom: number;
}

function arrowsBy(arrows: Edge[], side: "from" | "to"): (id: number) => Edge[] {
  const groups = groupBy(arrows, (arrow) => arrow[side]);
  return (id) => groups.get(id) ?? [];
}

/** Of a node's successors, the one that comes last in the code keeps its indentation. The others are indented. */
function depthsOf({ boxes, arrows }: Drawing): Map<number, number> {
  const forward = arrows.filter(({ back }) => !back);
  const leaving = arrowsBy(forward, "from");
  const depths = new Map<number, number>();
  for (const { id } of boxes) {
    // An exception or a loop's body leads off the main line even if nothing else goes on from its node.
    const ordinary = leaving(id).filter(({ kind, enters }) => kind !== "exception" && enters === undefined);
    const main = Math.max(...ordinary.map(({ to }) => to));
    for (const { to } of leaving(id)) {
      const depth = (depths.get(id) ?? 0) + (to === main ? 0 : 1);
      depths.set(to, Math.min(depth, depths.get(to) ?? depth));
    }
  }
  return depths;
}

function rowsOf(drawing: Drawing, depthOf: (id: number) => number): Box[][] {
  const [leaving, arriving] = [arrowsBy(drawing.arrows, "from"), arrowsBy(drawing.arrows, "to")];
  const rows = new Map<number, Box[]>();
  for (const box of drawing.boxes) {
    const [arrow, another] = arriving(box.id);
    const onward = leaving(box.id);
    const isWholeBranch =
      onward.length <= 1 && onward.every(({ to, back }) => back || arriving(to).length > 1);
    const beside =
      arrow && !another && isWholeBranch && depthOf(box.id) > depthOf(arrow.from)
        ? rows.get(arrow.from)
        : undefined;
    if (beside?.length === 1) beside.push(box);
    else rows.set(box.id, [box]);
  }
  return [...rows.values()];
}

/** In one column, no branch stands beside its decision. */
export function place(drawing: Drawing, inOneColumn = false): Row[] {
  const depths = depthsOf(drawing);
  const leftOf = (id: number): number => (depths.get(id) ?? 0) * INDENT;
  const rows = inOneColumn ? drawing.boxes.map((box) => [box]) : rowsOf(drawing, leftOf);

  // Side boxes in neighbouring rows line up.
  const sideLefts = rows.map(([main, side]) => (main && side ? leftOf(main.id) + main.width + SIDE_GAP : 0));
  for (const order of [[...rows.keys()], [...rows.keys()].reverse()]) {
    let before = 0;
    for (const index of order) {
      before = sideLefts[index] ? Math.max(before, sideLefts[index]) : 0;
      sideLefts[index] = before;
    }
  }

  let top = 0;
  return rows.map((boxes, row) => {
    const height = Math.max(...boxes.map((box) => box.height));
    const placed = boxes.map((box, index): Placed => {
      const left = index === 0 ? leftOf(box.id) : (sideLefts[row] ?? 0);
      const boxTop = top + (height - box.height) / 2;
      return { ...box, row, left, right: left + box.width, top: boxTop, bottom: boxTop + box.height };
    });
    const result = { boxes: placed, top, bottom: top + height };
    top += height + ROW_GAP;
    return result;
  });
}
