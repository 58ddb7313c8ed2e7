import { atom } from "jotai/vanilla";
import type { Net } from "../../../nets/net";
import type { App } from "../../kit/app";
import { atomWithLast } from "../../kit/atoms";
import { showError } from "../../kit/messages";
import { named } from "../editing/elements";
import { arrangeInWorker, isSmall } from "../layout/arrange";
import { arrange } from "../layout/layered";
import { layoutGraphOf } from "../layout/net-graph";
import { arranged, elementCount, filledIn, nodesOf, withPositions } from "../layout/positions";
import { netKeyAtom } from "./documents";
import { readNetAtom } from "./open-net";

/** With more nodes and arcs than this, drawing would stall the page. */
const MAX_DRAWN = 2500;

export function isDrawable(net: Net): boolean {
  return elementCount(net) <= MAX_DRAWN;
}

/** Stops the layout that is under way, if there is one. */
export const layoutAtom = atom<AbortController | undefined>(undefined);

/** What the worker made of a large net that came with no positions. */
const firstLayoutAtom = atom<{ source: Net; net: Net } | undefined>(undefined);

/** A node stays where it was drawn, also while its name is being retyped. */
function asBefore(net: Net, before: Net): Net {
  const [nodes, earlier] = [nodesOf(net), nodesOf(before)];
  const known = new Map(earlier.map(({ name, position }) => [name, position]));
  return withPositions(net, ({ name, position }, index) => {
    const previous = earlier[index];
    return (
      position ??
      known.get(name) ??
      (previous && !named(nodes, previous.name) ? previous.position : undefined)
    );
  });
}

const drawingAtom = atomWithLast<{ key: string; net: Net; needsLayout?: boolean }>((get, last) => {
  const [key, source, layout] = [get(netKeyAtom), get(readNetAtom), get(firstLayoutAtom)];
  if (layout?.source === source) return { key, net: layout.net };
  const hasPositions = nodesOf(source).some(({ position }) => position);
  const graph = hasPositions || !isDrawable(source) ? undefined : layoutGraphOf(source);
  if (graph && isSmall(graph)) return { key, net: arranged(source, arrange(graph)) };
  const before = last?.key === key ? last : undefined;
  const kept = before ? asBefore(source, before.net) : source;
  const isMostlyNew = nodesOf(kept).filter(({ position }) => !position).length > nodesOf(kept).length / 2;
  return { key, net: filledIn(kept), needsLayout: graph && (isMostlyNew || before?.needsLayout) };
});

/** The net with a position for every node. Those that the text lacks go into it with the next canvas edit. */
export const drawnAtom = atom((get) => get(drawingAtom).net);

/** The open net, for as long as it is drawn with makeshift positions. */
export const awaitingLayoutAtom = atom((get) =>
  get(drawingAtom).needsLayout ? get(readNetAtom) : undefined,
);

/** Gives nothing if it was stopped, as it is by any edit. */
export async function laidOut(app: App, net: Net): Promise<Net | undefined> {
  app.get(layoutAtom)?.abort();
  const layout = new AbortController();
  const stopWatching = app.watch(readNetAtom, () => layout.abort());
  app.set(layoutAtom, layout);
  try {
    return arranged(net, await arrangeInWorker(layoutGraphOf(net), layout.signal));
  } catch (error) {
    if (!layout.signal.aborted) showError(app, error);
    return undefined;
  } finally {
    stopWatching();
    if (app.get(layoutAtom) === layout) app.set(layoutAtom, undefined);
  }
}

/** If the user stops it, the makeshift positions stay. */
export async function layOutFirst(app: App, source: Net): Promise<void> {
  const net = (await laidOut(app, source)) ?? app.get(drawnAtom);
  if (app.get(readNetAtom) === source) app.set(firstLayoutAtom, { source, net });
}
