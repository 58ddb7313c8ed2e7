import type { Core, EventObject } from "cytoscape";
import { elementKey, type Net, type NetElement, type Point } from "../../../nets/net";
import type { App } from "../../kit/app";
import { boundsOf, distance, overlap, shifted, snap } from "../drawing/geometry";
import { figurePlansOf } from "../drawing/net-scene";
import { addBend, connect, connectToNew } from "../editing/arcs";
import { elementsOf, isNode, type NodeElement, named, sameElement } from "../editing/elements";
import { addNode, addTokens, move } from "../editing/nodes";
import { nodesOf } from "../layout/positions";
import { drawnAtom } from "../state/drawn";
import {
  arcStyleAtom,
  looseArcAtom,
  previewAtom,
  promptAtom,
  refusalAtom,
  selectElements,
  selectionAtom,
  toggleElement,
  toolAtom,
} from "../state/editor";
import { edit } from "../state/edits";
import { excerptAtom } from "../state/excerpt";
import { netPanesAtom } from "../state/panes";
import { tryToFire } from "../state/playing";

/** In screen pixels: a press that strays less than this is a click. */
const SLACK = 5;

interface Press {
  at: Point;
  element: NetElement | undefined;
  hasMoved: boolean;
}

function elementOf(app: App, { target, cy }: EventObject): NetElement | undefined {
  return target === cy ? undefined : elementsOf(app.get(drawnAtom)).get(target.id());
}

function isAdding({ originalEvent }: EventObject): boolean {
  return originalEvent.shiftKey || originalEvent.ctrlKey || originalEvent.metaKey;
}

/** What dragging an element to this point does to the net. The dragged node lands on the grid. */
function dragged(app: App, element: NetElement, from: Point, to: Point): Net {
  const net = app.get(drawnAtom);
  if (element.kind === "arc") return addBend(net, element, from, to);
  const start = (isNode(element) && named(nodesOf(net), element.name)?.position) || from;
  const end = snap(shifted(start, shifted(to, from, -1)));
  return move(net, app.get(selectionAtom), shifted(end, start, -1));
}

function startArc(app: App, from: NodeElement, at: Point): void {
  app.set(refusalAtom, undefined);
  app.set(looseArcAtom, { from, to: { ...at } });
}

function finishArc(app: App, from: NodeElement, end: NetElement | undefined, at: Point): void {
  const arcStyle = app.get(arcStyleAtom);
  app.set(looseArcAtom, undefined);
  if (!isNode(end)) edit(app, (net) => connectToNew(net, from, at, arcStyle));
  else if (!sameElement(from, end)) edit(app, (net) => connect(net, from, end, arcStyle));
}

function onTap(app: App, event: EventObject): void {
  const [tool, loose] = [app.get(toolAtom), app.get(looseArcAtom)];
  const [element, at] = [elementOf(app, event), event.position];
  if (tool !== "fire" && tool !== "arc") app.update(netPanesAtom, { side: "inspector" });
  if (loose) finishArc(app, loose.from, element, at);
  else if (tool === "arc" && isNode(element)) startArc(app, element, at);
  else if (tool === "fire" && element?.kind === "transition") tryToFire(app, element.name);
  else if ((tool === "place" || tool === "transition") && !isNode(element))
    edit(app, (net) => addNode(net, tool, at));
  else if (tool === "token" && element?.kind === "place") {
    selectElements(app, [element]);
    edit(app, (net) => addTokens(net, element.name, isAdding(event) ? -1 : 1));
  } else if (isNode(element) && event.originalEvent.detail === 2 && !isAdding(event))
    app.set(promptAtom, { kind: "rename", node: element });
  else if (!isAdding(event)) selectElements(app, element ? [element] : []);
  else if (element) toggleElement(app, element);
}

function selectWithin(app: App, corners: Point[], isAdded: boolean): void {
  const net = app.get(drawnAtom);
  const [area, elements] = [boundsOf(corners), elementsOf(net)];
  const kept = new Set(isAdded ? app.get(selectionAtom).map(elementKey) : []);
  for (const { figure } of figurePlansOf(net)) if (overlap(figure, area) > 0) kept.add(figure.id);
  const selection = [...kept].flatMap((key) => elements.get(key) ?? []);
  selectElements(app, selection);
}

/** Turns clicks and drags into edits, according to the chosen tool. */
export function watchGestures(app: App, view: Core): void {
  let press: Press | undefined;

  view.on("tapstart", (event) => {
    press = { at: { ...event.position }, element: elementOf(app, event), hasMoved: false };
  });

  view.on("tapdrag", ({ position }) => {
    const [tool, loose] = [app.get(toolAtom), app.get(looseArcAtom)];
    const element = press?.element;
    const starts = press && !press.hasMoved && distance(press.at, position) * view.zoom() > SLACK;
    if (press && starts) press.hasMoved = true;
    if (starts && tool === "arc" && isNode(element)) return startArc(app, element, position);
    if (loose) return app.set(looseArcAtom, { ...loose, to: { ...position } });
    if (!press?.hasMoved || !element || app.get(excerptAtom)) return;
    if (starts && !app.get(selectionAtom).some((each) => sameElement(each, element)))
      selectElements(app, [element]);
    app.set(previewAtom, dragged(app, element, press.at, position));
  });

  view.on("tapend", (event) => {
    const [loose, preview] = [app.get(looseArcAtom), app.get(previewAtom)];
    const ended = press;
    press = undefined;
    if (!ended) return;
    if (!ended.hasMoved) return onTap(app, event);
    const { x1, x2, y1, y2 } = view.extent();
    const { x, y } = event.position;
    if (loose && (x < x1 || x > x2 || y < y1 || y > y2)) app.set(looseArcAtom, undefined);
    else if (loose && ended.element) finishArc(app, loose.from, elementOf(app, event), event.position);
    else if (preview) edit(app, () => preview);
    else if (!ended.element && (!view.userPanningEnabled() || isAdding(event)))
      selectWithin(app, [ended.at, event.position], isAdding(event));
  });

  // A second finger makes it a pinch.
  view.on("pinchzoom", () => {
    press = undefined;
    app.set(previewAtom, undefined);
  });
}
