import cytoscape, { type Core, type CytoscapeOptions } from "cytoscape";
import { shareSwipes } from "../controls/swipes";
import { drawSmallGraphsDirectly } from "./direct";
import { restWhenStill } from "./rest";
import { goesOn, onWheel } from "./viewport";

interface MountOptions extends CytoscapeOptions {
  /** The user has panned or zoomed. */
  onSteer: () => void;
  onResize: (view: Core) => void;
  /** While it holds, a swipe never scrolls the page. */
  keepsSwipe?: (view: Core) => boolean;
}

/** Makes a view that pans and zooms, and follows its element's size. `destroy()` takes away all of it. */
export function mountView(
  element: HTMLElement,
  { onSteer, onResize, keepsSwipe, ...options }: MountOptions,
): Core {
  const fixed = { autoungrabify: true, autounselectify: true, boxSelectionEnabled: false };
  const view = cytoscape({ container: element, maxZoom: 3, ...fixed, ...options });
  drawSmallGraphsDirectly(view);
  restWhenStill(view);
  const listeners = new AbortController();
  const { signal } = listeners;
  view.on("dragpan pinchzoom", onSteer);
  const turnWheel = (event: WheelEvent): void => {
    onSteer();
    onWheel(view, event);
  };
  element.parentElement?.addEventListener("wheel", turnWheel, { capture: true, passive: false, signal });
  // Cytoscape remembers where it is on the page, and does not notice a message that pushes it along.
  element.addEventListener("pointerenter", () => view.resize(), { signal });
  shareSwipes(element, (towards) => keepsSwipe?.(view) || goesOn(view, towards));
  const resizes = new ResizeObserver(() => onResize(view.resize()));
  resizes.observe(element);
  return view.on("destroy", () => {
    listeners.abort();
    resizes.disconnect();
  });
}
