import { atom } from "jotai/vanilla";
import { emptyNet, type Net } from "../../../nets/net";
import type { App } from "../../kit/app";
import { showError } from "../../kit/messages";
import { named } from "../editing/elements";
import { arrangeAside, isSmall } from "../layout/arrange";
import { arrange } from "../layout/layered";
import { arranged, elementCount, filledIn, nodesOf, withPositions } from "../layout/positions";
import { sketchOf } from "../layout/sketching";
import { netAtom } from "./open-net";

/** With more nodes and arcs than this, drawing would stall the page. */
const MAX_DRAWN = 2500;

interface Drawn {
  /** The net with a position for every node. Those that the text lacks go into it with the next canvas edit. */
  net: Net;
  /** The layout that is under way. */
  layout: AbortController | undefined;
}

export const drawnAtom = atom<Drawn>({ net: emptyNet(), layout: undefined });

export function isDrawable(net: Net): boolean {
  return elementCount(net) <= MAX_DRAWN;
}

/** Gives nothing if it was stopped, as it is by any edit. */
export async function laidOut(app: App, net: Net): Promise<Net | undefined> {
  app.get(drawnAtom).layout?.abort();
  const layout = new AbortController();
  app.update(drawnAtom, { layout });
  try {
    return arranged(net, await arrangeAside(sketchOf(net), layout.signal));
  } catch (error) {
    if (!layout.signal.aborted) showError(app, error);
    return undefined;
  } finally {
    if (app.get(drawnAtom).layout === layout) app.update(drawnAtom, { layout: undefined });
  }
}

/** A node stays where it was drawn, also while its name is being retyped. */
function asBefore(net: Net, before: Net): Net {
  const [nodes, earlier] = [nodesOf(net), nodesOf(before)];
  const known = new Map(earlier.map(({ name, position }) => [name, position]));
  return withPositions(net, ({ name, position }, index) => {
    const forerunner = earlier[index];
    return (
      position ??
      known.get(name) ??
      (forerunner && !named(nodes, forerunner.name) ? forerunner.position : undefined)
    );
  });
}

function hasPositions(net: Net): boolean {
  return nodesOf(net).some(({ position }) => position);
}

function draw(app: App, net: Net, before: Net): void {
  const wasWaiting = app.get(drawnAtom).layout !== undefined;
  app.get(drawnAtom).layout?.abort();
  const kept = asBefore(net, before);
  const sketch = hasPositions(net) || !isDrawable(net) ? undefined : sketchOf(net);
  app.update(drawnAtom, { net: sketch && isSmall(sketch) ? arranged(net, arrange(sketch)) : filledIn(kept) });
  const isMostlyNew = nodesOf(kept).filter(({ position }) => !position).length > nodesOf(net).length / 2;
  if (sketch && !isSmall(sketch) && (isMostlyNew || wasWaiting))
    void laidOut(app, net).then((result) => result && app.update(drawnAtom, { net: result }));
}

export function startDrawn(app: App): void {
  draw(app, app.get(netAtom).net, emptyNet());
  app.watch(netAtom, ({ id, net }, before) => {
    if (net !== before.net) draw(app, net, id === before.id ? app.get(drawnAtom).net : emptyNet());
  });
}
