import { create } from "zustand";
import { emptyNet, type Net } from "../../../nets/net";
import { showError } from "../../kit/messages";
import { named } from "../editing/elements";
import { arrangeAside, isSmall } from "../layout/arrange";
import { arrange } from "../layout/layered";
import { arranged, elementCount, filledIn, nodesOf, withPositions } from "../layout/positions";
import { sketchOf } from "../layout/sketching";
import { useNet } from "./open-net";

/** With more nodes and arcs than this, drawing would stall the page. */
const MAX_DRAWN = 2500;

interface Drawn {
  /** The net with a position for every node. Those that the text lacks go into it with the next canvas edit. */
  net: Net;
  /** The layout that is under way. */
  layout: AbortController | undefined;
}

export const useDrawn = create<Drawn>(() => ({ net: emptyNet(), layout: undefined }));

export function isDrawable(net: Net): boolean {
  return elementCount(net) <= MAX_DRAWN;
}

/** Gives nothing if it was stopped, as it is by any edit. */
export async function laidOut(net: Net): Promise<Net | undefined> {
  useDrawn.getState().layout?.abort();
  const layout = new AbortController();
  useDrawn.setState({ layout });
  try {
    return arranged(net, await arrangeAside(sketchOf(net), layout.signal));
  } catch (error) {
    if (!layout.signal.aborted) showError(error);
    return undefined;
  } finally {
    if (useDrawn.getState().layout === layout) useDrawn.setState({ layout: undefined });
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

function draw(net: Net, before: Net): void {
  const wasWaiting = useDrawn.getState().layout !== undefined;
  useDrawn.getState().layout?.abort();
  const kept = asBefore(net, before);
  const sketch = hasPositions(net) || !isDrawable(net) ? undefined : sketchOf(net);
  useDrawn.setState({ net: sketch && isSmall(sketch) ? arranged(net, arrange(sketch)) : filledIn(kept) });
  const isMostlyNew = nodesOf(kept).filter(({ position }) => !position).length > nodesOf(net).length / 2;
  if (sketch && !isSmall(sketch) && (isMostlyNew || wasWaiting))
    void laidOut(net).then((result) => result && useDrawn.setState({ net: result }));
}

draw(useNet.getState().net, emptyNet());
useNet.subscribe(({ id, net }, before) => {
  if (net !== before.net) draw(net, id === before.id ? useDrawn.getState().net : emptyNet());
});
