import type { Core, EventObject } from "cytoscape";
import { elementKey, type Net, type NetElement, type Point } from "../../../nets/net";
import { boundsOf, distance, overlap, shifted, snap } from "../drawing/geometry";
import { figurePlansOf } from "../drawing/net-scene";
import { addBend, connect, connectToNew } from "../editing/arcs";
import { elementsOf, isNode, type NodeElement, named, sameElement } from "../editing/elements";
import { addNode, addTokens, move } from "../editing/nodes";
import { nodesOf } from "../layout/positions";
import { useDrawn } from "../state/drawn";
import { isSelected, selectElements, toggleElement, useEditor } from "../state/editor";
import { edit } from "../state/edits";
import { useExcerpt } from "../state/excerpt";
import { useNetPanes } from "../state/panes";
import { tryToFire } from "../state/playing";

/** In screen pixels: a press that strays less than this is a click. */
const SLACK = 5;

interface Press {
  at: Point;
  element: NetElement | undefined;
  hasMoved: boolean;
}

function elementOf({ target, cy }: EventObject): NetElement | undefined {
  return target === cy ? undefined : elementsOf(useDrawn.getState().net).get(target.id());
}

function isAdding({ originalEvent }: EventObject): boolean {
  return originalEvent.shiftKey || originalEvent.ctrlKey || originalEvent.metaKey;
}

/** What dragging an element to this point does to the net. The node in hand lands on the grid. */
function dragged(net: Net, element: NetElement, from: Point, to: Point): Net {
  if (element.kind === "arc") return addBend(net, element, from, to);
  const start = (isNode(element) && named(nodesOf(net), element.name)?.position) || from;
  const end = snap(shifted(start, shifted(to, from, -1)));
  return move(net, useEditor.getState().selection, shifted(end, start, -1));
}

function startArc(from: NodeElement, at: Point): void {
  useEditor.setState({ loose: { from, to: { ...at } }, refusal: undefined });
}

function finishArc(from: NodeElement, end: NetElement | undefined, at: Point): void {
  const { arcStyle } = useEditor.getState();
  useEditor.setState({ loose: undefined });
  if (!isNode(end)) edit((net) => connectToNew(net, from, at, arcStyle));
  else if (!sameElement(from, end)) edit((net) => connect(net, from, end, arcStyle));
}

function onTap(event: EventObject): void {
  const { tool, loose } = useEditor.getState();
  const [element, at] = [elementOf(event), event.position];
  if (tool !== "fire" && tool !== "arc") useNetPanes.setState({ side: "inspector" });
  if (loose) finishArc(loose.from, element, at);
  else if (tool === "arc" && isNode(element)) startArc(element, at);
  else if (tool === "fire" && element?.kind === "transition") tryToFire(element.name);
  else if ((tool === "place" || tool === "transition") && !isNode(element))
    edit((net) => addNode(net, tool, at));
  else if (tool === "token" && element?.kind === "place") {
    selectElements([element]);
    edit((net) => addTokens(net, element.name, isAdding(event) ? -1 : 1));
  } else if (isNode(element) && event.originalEvent.detail === 2 && !isAdding(event))
    useEditor.setState({ prompt: { kind: "rename", node: element } });
  else if (!isAdding(event)) selectElements(element ? [element] : []);
  else if (element) toggleElement(element);
}

function selectWithin(corners: Point[], isAdded: boolean): void {
  const { net } = useDrawn.getState();
  const [area, elements] = [boundsOf(corners), elementsOf(net)];
  const kept = new Set(isAdded ? useEditor.getState().selection.map(elementKey) : []);
  for (const { figure } of figurePlansOf(net)) if (overlap(figure, area) > 0) kept.add(figure.id);
  selectElements([...kept].flatMap((key) => elements.get(key) ?? []));
}

/** Turns the pointer's doings into edits, by the tool in hand. */
export function watchGestures(view: Core): void {
  let press: Press | undefined;

  view.on("tapstart", (event) => {
    press = { at: { ...event.position }, element: elementOf(event), hasMoved: false };
  });

  view.on("tapdrag", ({ position }) => {
    const { tool, loose } = useEditor.getState();
    const element = press?.element;
    const starts = press && !press.hasMoved && distance(press.at, position) * view.zoom() > SLACK;
    if (press && starts) press.hasMoved = true;
    if (starts && tool === "arc" && isNode(element)) return startArc(element, position);
    if (loose) return useEditor.setState({ loose: { ...loose, to: { ...position } } });
    if (!press?.hasMoved || !element || useExcerpt.getState().net) return;
    if (starts && !isSelected(element)) selectElements([element]);
    useEditor.setState({ preview: dragged(useDrawn.getState().net, element, press.at, position) });
  });

  view.on("tapend", (event) => {
    const { loose, preview } = useEditor.getState();
    const ended = press;
    press = undefined;
    if (!ended) return;
    if (!ended.hasMoved) return onTap(event);
    const { x1, x2, y1, y2 } = view.extent();
    const { x, y } = event.position;
    if (loose && (x < x1 || x > x2 || y < y1 || y > y2)) useEditor.setState({ loose: undefined });
    else if (loose && ended.element) finishArc(loose.from, elementOf(event), event.position);
    else if (preview) edit(() => preview);
    else if (!ended.element && (!view.userPanningEnabled() || isAdding(event)))
      selectWithin([ended.at, event.position], isAdding(event));
  });

  // A second finger makes it a pinch.
  view.on("pinchzoom", () => {
    press = undefined;
    useEditor.setState({ preview: undefined });
  });
}
