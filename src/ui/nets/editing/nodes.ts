import {
  arcElement,
  elementKey,
  type Net,
  type NetElement,
  NetError,
  type Place,
  type Point,
  type Transition,
} from "../../../nets/net";
import { renameInInvariant } from "../../../nets/rename";
import { shifted, snap } from "../drawing/geometry";
import { withPositions } from "../layout/positions";
import { type NodeElement, type NodeKind, named, nodeNames, numbered, takenNames } from "./elements";

// Every edit is a function from a net to a net. One that makes no sense throws a NetError.

/** An edit's result, with what should be selected after it if that changes. */
export type Edited = Net | { net: Net; selection: NetElement[] };

export function addNode(net: Net, kind: NodeKind, at: Point): { net: Net; selection: [NodeElement] } {
  const node = { name: numbered(kind === "place" ? "p" : "t", takenNames(net)), position: snap(at) };
  const added =
    kind === "place"
      ? { places: [...net.places, node] }
      : { transitions: [...net.transitions, { ...node, arcs: [] }] };
  return { net: { ...net, ...added }, selection: [{ kind, name: node.name }] };
}

export function changePlace(net: Net, name: string, change: Partial<Place>): Net {
  return {
    ...net,
    places: net.places.map((place) => (place.name === name ? { ...place, ...change } : place)),
  };
}

export function changeTransition(net: Net, name: string, change: Partial<Transition>): Net {
  const transitions = net.transitions.map((each) => (each.name === name ? { ...each, ...change } : each));
  return { ...net, transitions };
}

export function addTokens(net: Net, name: string, count: number): Net {
  const { type, tokens = "" } = named(net.places, name) ?? {};
  if (type) throw new NetError(`The tokens of ${name} have values. Write them in the inspector.`);
  if (!/^\d{0,15}$/.test(tokens))
    throw new NetError(`${name} starts with ${tokens} tokens. Change that in the inspector.`);
  return changePlace(net, name, { tokens: String(Math.max(0, Number(tokens) + count) || "") });
}

export function whyNotNamed(net: Net, oldName: string, name: string): string | undefined {
  if (name === "") return "A name cannot be empty.";
  return name !== oldName && takenNames(net).has(name) ? `The name ${name} is taken.` : undefined;
}

/** Arcs and invariants follow. */
export function rename(net: Net, { kind, name: oldName }: NodeElement, name: string): Edited {
  const refusal = whyNotNamed(net, oldName, name);
  if (refusal) throw new NetError(refusal);
  const selection = [{ kind, name }];
  if (kind === "transition") return { net: changeTransition(net, oldName, { name }), selection };
  const transitions = net.transitions.map((transition) => ({
    ...transition,
    arcs: transition.arcs.map((arc) => (arc.place === oldName ? { ...arc, place: name } : arc)),
  }));
  const invariants = net.invariants.map((invariant) => ({
    ...invariant,
    condition: renameInInvariant(invariant.condition, oldName, name),
  }));
  return { net: { ...changePlace(net, oldName, { name }), transitions, invariants }, selection };
}

/** An arc's bends go along when both of its ends do. */
export function move(net: Net, elements: NetElement[], by: Point): Net {
  const names = nodeNames(elements);
  const transitions = net.transitions.map((transition) => ({
    ...transition,
    arcs: transition.arcs.map((arc) =>
      names.has(transition.name) && names.has(arc.place)
        ? { ...arc, bends: arc.bends?.map((bend) => shifted(bend, by)) }
        : arc,
    ),
  }));
  return withPositions({ ...net, transitions }, ({ name, position }) =>
    position && names.has(name) ? shifted(position, by) : position,
  );
}

/** A node takes its arcs with it. */
export function remove(net: Net, elements: NetElement[]): Net {
  const [names, keys] = [nodeNames(elements), new Set(elements.map(elementKey))];
  return {
    ...net,
    places: net.places.filter(({ name }) => !names.has(name)),
    transitions: net.transitions
      .filter(({ name }) => !names.has(name))
      .map((transition) => ({
        ...transition,
        arcs: transition.arcs.filter(
          (arc) => !names.has(arc.place) && !keys.has(elementKey(arcElement(transition.name, arc))),
        ),
      })),
    invariants: net.invariants.filter((_, index) => !keys.has(elementKey({ kind: "invariant", index }))),
  };
}
