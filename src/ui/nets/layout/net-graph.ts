import type { Net } from "../../../nets/net";
import type { FigurePlan } from "../drawing/figures";
import { blockSize } from "../drawing/labels";
import { arrowPlansOf, figurePlansOf, inscriptionCount, isCrowded, tersePlansOf } from "../drawing/net-scene";
import type { LayoutGraph } from "./graph";
import { pack } from "./packed";
import { arranged, nodesOf } from "./positions";

/** The canvas of a small laptop. */
export const SCREEN = { width: 980, height: 390 };
/** More than this cannot be read at once however they lie, and layers are easier to find one's way in. */
const MAX_PACKED_NODES = 90;
/** Their arcs are all that there is to read, and need room between the nodes. */
const MAX_PACKED_PLAIN_NODES = 60;

function linksOf(net: Net, plans: FigurePlan[]): LayoutGraph["links"] {
  const indices = new Map(plans.map(({ figure }, index) => [figure, index]));
  return arrowPlansOf(net, plans).map(({ from, to, beside }) => ({
    from: indices.get(from) ?? 0,
    to: indices.get(to) ?? 0,
    ...blockSize(beside),
  }));
}

/** With room for names only. */
function packedGraphOf(net: Net): LayoutGraph {
  const plans = tersePlansOf(net);
  const nodes = plans.map(({ figure, beside }) => {
    const label = blockSize(beside);
    return {
      width: Math.max(figure.width, label.width),
      height: figure.height + label.height + 4,
      isStart: false,
    };
  });
  return { nodes, links: linksOf(net, plans) };
}

/** The flow starts at the marked places. */
export function layoutGraphOf(net: Net): LayoutGraph {
  if (isCrowded(net) && nodesOf(net).length <= MAX_PACKED_NODES)
    return { ...packedGraphOf(net), packInto: SCREEN };
  const plans = figurePlansOf(net);
  const nodes = plans.map(({ figure, beside }, index) => {
    const label = blockSize(beside);
    return {
      width: Math.max(figure.width, label.width),
      height: figure.height + 1.5 * label.height + 8,
      isStart: !["", "0"].includes(net.places[index]?.tokens ?? ""),
    };
  });
  // Rows leave no room for inscriptions, which a net that is not crowded must show.
  const mayPack = inscriptionCount(net) === 0 && nodes.length <= MAX_PACKED_PLAIN_NODES;
  const fallback = mayPack ? { ...packedGraphOf(net), packInto: SCREEN } : undefined;
  return { nodes, links: linksOf(net, plans), fallback };
}

/** The canvas of a small laptop, above a scenario or a race. */
export const STRIP = { width: 980, height: 200 };

/** Only these transitions and their places, laid out to be read in a strip of the screen. */
export function excerptOf(net: Net, names: string[]): Net {
  const transitions = net.transitions.filter(({ name }) => names.includes(name));
  const touched = new Set(transitions.flatMap(({ arcs }) => arcs.map(({ place }) => place)));
  const part = { ...net, transitions, places: net.places.filter(({ name }) => touched.has(name)) };
  return arranged(part, pack(packedGraphOf(part), STRIP));
}
