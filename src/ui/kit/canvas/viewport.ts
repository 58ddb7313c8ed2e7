import type { Core, NodeCollection } from "cytoscape";
import { typeSize } from "../editor/type-size";

const MARGIN = 18;
const LARGEST_FIT = 1.15;
/** Below this the text cannot be read, so a larger graph is shown from its top, to be scrolled. */
const SMALLEST_READABLE = 0.78;
/** On an ordinary screen, a wide graph shrinks to this zoom. If it is still too wide, it is laid out in one column. */
const SMALLEST_WHOLE = 0.66;
/** Node names and back edges reach beyond the width that the layout counts. */
const OVERHANG = 0.9;
/** At a projector, the graph's type of 12 pixels is as large as the code's. */
const LECTURE_ZOOM = typeSize(true).fontSize / 12;
const ROOM_STEP = 10;
const PHONE_WIDTH = 480;

/** How much larger than usual the page's type is, as it is in a lecture. */
function typeScale(): number {
  return Math.max(1, Number.parseFloat(getComputedStyle(document.documentElement).fontSize) / 16);
}

function isPresenting(): boolean {
  return "presenting" in document.documentElement.dataset;
}

function readableZoom(scale: number): number {
  return isPresenting() ? LECTURE_ZOOM : SMALLEST_READABLE * scale ** 1.3;
}

/** In a lecture or on a phone, little of the graph is in view. */
function isCloseUp(): boolean {
  return isPresenting() || innerWidth <= PHONE_WIDTH;
}

/** How wide a graph can be and still be read whole. */
export function roomIn(view: Core): number {
  const zoom = isCloseUp() ? readableZoom(typeScale()) : SMALLEST_WHOLE;
  // The width is rounded, so that dragging a pane's edge seldom lays the graph out again.
  const steps = Math.floor((view.width() - 2 * MARGIN) / zoom / ROOM_STEP);
  return steps > 0 ? steps * ROOM_STEP : Infinity;
}

/** Moves a graph that is whole from side to side out from under the zoom buttons, and shrinks it if it must. */
function clearButtons(view: Core): void {
  const buttons = view.container()?.parentElement?.querySelector<HTMLElement>(".zoom-buttons");
  const { x1, x2, y1 } = view.elements().renderedBoundingBox();
  if (!buttons || x2 > view.width()) return;
  const { offsetLeft, offsetTop } = buttons;
  const boxes = view.nodes().map((node) => node.renderedBoundingBox());
  if (!boxes.some((box) => box.x2 > offsetLeft && box.y2 > offsetTop && box.y1 < view.height())) return;
  zoomBy(view, Math.min(1, (offsetLeft - MARGIN) / (x2 - x1)), { x: x2, y: y1 });
  view.panBy({ x: offsetLeft - MARGIN / 4 - x2, y: 0 });
}

export function fit(view: Core, atAnyCost = false): void {
  if (view.nodes().empty() || view.width() === 0) return;
  const { x1, y1, w, h } = view.elements().boundingBox();
  const [width, height] = [view.width(), view.height()];
  const scale = typeScale();
  const whole = Math.min(LARGEST_FIT * scale ** 1.5, (width - 2 * MARGIN) / w, (height - 2 * MARGIN) / h);
  // Off a projector, larger type is not worth cutting off the graph's side for.
  const readable = readableZoom(scale);
  const across = (width - 2 * MARGIN) / w;
  const floor = across < OVERHANG * SMALLEST_WHOLE ? SMALLEST_READABLE : Math.min(readable, across);
  const zoom = atAnyCost ? whole : Math.max(whole, isPresenting() ? readable : floor);
  view.viewport({
    zoom,
    pan: {
      x: Math.max(MARGIN, (width - w * zoom) / 2) - x1 * zoom,
      y: Math.max(MARGIN, (height - h * zoom) / 3) - y1 * zoom,
    },
  });
  // In a lecture they are hidden until pointed at.
  if (!isPresenting()) clearButtons(view);
}

export function zoomBy(
  view: Core,
  factor: number,
  about = { x: view.width() / 2, y: view.height() / 2 },
): void {
  view.zoom({ level: view.zoom() * factor, renderedPosition: about });
}

/** Pans only as far as it takes to bring the elements into view. */
export function bringIntoView(view: Core, elements: NodeCollection): void {
  if (elements.empty()) return;
  const { x1, x2, y1, y2 } = elements.renderedBoundingBox();
  const shift = (start: number, end: number, size: number): number =>
    start < 0 ? MARGIN - start : end > size ? size - MARGIN - end : 0;
  view.panBy({ x: shift(x1, x2, view.width()), y: shift(y1, y2, view.height()) });
}

/** Shows all of a route if it can still be read then, and otherwise its end, which tells it from the others. */
export function showRoute(view: Core, route: NodeCollection, end: NodeCollection): void {
  if (route.empty() || view.width() === 0) return;
  const { w, h } = route.boundingBox();
  const whole = Math.min((view.width() - 2 * MARGIN) / w, (view.height() - 2 * MARGIN) / h);
  const fits = whole >= Math.min(view.zoom(), isPresenting() ? LECTURE_ZOOM : SMALLEST_WHOLE);
  if (fits && whole < view.zoom()) zoomBy(view, whole / view.zoom());
  bringIntoView(view, fits ? route : end);
}

/** The wheel scrolls, as it does in the panes on either side. With Ctrl, or a pinch, it zooms. */
export function onWheel(view: Core, event: WheelEvent): void {
  event.preventDefault();
  event.stopPropagation();
  const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 20;
  if (event.ctrlKey || event.metaKey)
    zoomBy(view, Math.exp(-Math.sign(event.deltaY) * Math.min(0.2, Math.abs(event.deltaY * scale) / 100)), {
      x: event.offsetX,
      y: event.offsetY,
    });
  else view.panBy({ x: -event.deltaX * scale, y: -event.deltaY * scale });
}

/** Whether panning that way would bring more of the graph into view. */
export function goesOn(view: Core, towards: "top" | "bottom"): boolean {
  const { y1, y2 } = view.elements().renderedBoundingBox();
  return towards === "top" ? y1 < 0 : y2 > view.height();
}
