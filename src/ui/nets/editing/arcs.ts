import {
  type Arc,
  type ArcKind,
  arcElement,
  type Net,
  NetError,
  type Place,
  type Point,
  type Transition,
  withArcs,
} from "../../../nets/net";
import { distance, segmentsOf, snap } from "../drawing/geometry";
import {
  type ArcElement,
  arcAt,
  identifiersIn,
  type NodeElement,
  named,
  numbered,
  takenNames,
} from "./elements";
import { addNode, changeTransition, type Edited } from "./nodes";

/** A `flow` arc is an input or an output, by the way in which it is drawn. */
export type ArcStyle = "flow" | "read" | "inhibitor" | "reset";

export function changeArc(net: Net, element: ArcElement, change: Partial<Arc>): Net {
  const target = arcAt(net, element);
  return withArcs(net, (arc) => (arc === target ? { ...arc, ...change } : arc));
}

/** A token with a value is taken under a new name, and put out under the name of one of its type. */
function firstInscription(net: Net, { arcs, variables }: Transition, kind: ArcKind, { type }: Place): string {
  if (!type || kind === "inhibitor" || kind === "reset") return "";
  const alike = arcs.filter(
    (arc) => named(net.places, arc.place)?.type === type && /^[a-z]\w*$/.test(arc.inscription ?? ""),
  );
  const [taken, given] = [
    alike.filter((arc) => arc.kind !== "output"),
    alike.filter((arc) => arc.kind === "output"),
  ];
  const [these, those] = kind === "output" ? [taken, given] : [given, taken];
  const unpaired = these.find((arc) => those.every(({ inscription }) => inscription !== arc.inscription));
  const known = unpaired ?? (kind === "output" ? taken[0] : undefined);
  const used = new Set([
    ...takenNames(net),
    ...identifiersIn(variables, ...arcs.map(({ inscription }) => inscription)),
  ]);
  return known?.inscription ?? ["x", "y", "z"].find((name) => !used.has(name)) ?? numbered("x", used);
}

function refuseDouble(kind: ArcKind, place: string, transition: string): never {
  throw new NetError(`${transition} already has that ${kind} arc with ${place}. Select it to change it.`);
}

/** Drawing a plain arc again adds one to its weight. */
export function connect(net: Net, from: NodeElement, to: NodeElement, style: ArcStyle): Edited {
  const [placeEnd, transitionEnd] = from.kind === "place" ? [from, to] : [to, from];
  const [place, transition] = [named(net.places, placeEnd.name), named(net.transitions, transitionEnd.name)];
  if (!place || !transition)
    throw new NetError(`An arc joins a place and a transition, never two ${from.kind}s.`);
  const kind = style !== "flow" ? style : from.kind === "place" ? "input" : "output";
  const element: ArcElement = { kind: "arc", transition: transition.name, arc: kind, place: place.name };
  const existing = arcAt(net, element);
  if (!existing) {
    const arc: Arc = { kind, place: place.name, inscription: firstInscription(net, transition, kind, place) };
    return {
      net: changeTransition(net, transition.name, { arcs: [...transition.arcs, arc] }),
      selection: [element],
    };
  }
  const weight = existing.inscription || "1";
  if (place.type || style !== "flow" || !/^\d{1,15}$/.test(weight))
    refuseDouble(kind, place.name, transition.name);
  return { net: changeArc(net, element, { inscription: String(Number(weight) + 1) }), selection: [element] };
}

/** An arc that ends on nothing gets a node of the other kind to end on. */
export function connectToNew(net: Net, from: NodeElement, at: Point, style: ArcStyle): Edited {
  const added = addNode(net, from.kind === "place" ? "transition" : "place", at);
  const connected = connect(added.net, from, added.selection[0], style);
  return { ...connected, selection: added.selection };
}

export function changeArcKind(net: Net, element: ArcElement, kind: ArcKind): Edited {
  const arc = arcAt(net, element);
  if (!arc || kind === arc.kind) return net;
  if (arcAt(net, { ...element, arc: kind })) refuseDouble(kind, element.place, element.transition);
  const turnsRound = (kind === "output") !== (arc.kind === "output");
  const bends = turnsRound ? arc.bends?.toReversed() : arc.bends;
  return {
    net: changeArc(net, element, {
      kind,
      bends,
      inscription: kind === "reset" && !named(net.places, arc.place)?.type ? "" : arc.inscription,
    }),
    selection: [arcElement(element.transition, { ...arc, kind })],
  };
}

/** Adds a bend at `to`, in the stretch of the arc that passes nearest to `near`. */
export function addBend(net: Net, element: ArcElement, near: Point, to: Point): Net {
  const bends = arcAt(net, element)?.bends ?? [];
  const ends = [named(net.places, element.place), named(net.transitions, element.transition)];
  const [first = near, last = near] = (element.arc === "output" ? ends.toReversed() : ends).map(
    (end) => end?.position,
  );
  const detours = segmentsOf([first, ...bends, last]).map(
    ([a, b]) => distance(a, near) + distance(near, b) - distance(a, b),
  );
  return changeArc(net, element, {
    bends: bends.toSpliced(detours.indexOf(Math.min(...detours)), 0, snap(to)),
  });
}

/** With nowhere to go, the bend is removed. */
export function moveBend(net: Net, element: ArcElement, index: number, to: Point | undefined): Net {
  const bends = arcAt(net, element)?.bends?.toSpliced(index, 1, ...(to ? [snap(to)] : []));
  return changeArc(net, element, { bends });
}
