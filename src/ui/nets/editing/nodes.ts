import {
  arcElement,
  elementKey,
  type Net,
  type NetElement,
  NetError,
  type Place,
  type Point,
  type Transition,
  withArcs,
} from "../../../nets/net";
import { renameInInvariant } from "../../../nets/rename";
import { shifted, snap } from "../drawing/geometry";
import { withBends, withPositions } from "../layout/positions";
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
  const joined = withArcs(net, (arc) => (arc.place === oldName ? { ...arc, place: name } : arc));
  const invariants = net.invariants.map((invariant) => ({
    ...invariant,
    condition: renameInInvariant(invariant.condition, oldName, name),
  }));
  return { net: { ...changePlace(joined, oldName, { name }), invariants }, selection };
}

/** An arc's bends go along when both of its ends do. */
export function move(net: Net, elements: NetElement[], by: Point): Net {
  const names = nodeNames(elements);
  const bent = withBends(net, ({ place, bends }, { name }) =>
    names.has(name) && names.has(place) ? bends?.map((bend) => shifted(bend, by)) : bends,
  );
  return withPositions(bent, ({ name, position }) =>
    position && names.has(name) ? shifted(position, by) : position,
  );
}

/** The nodes that pass the test, with the arcs among them. */
export function withOnlyNodes(net: Net, isKept: (name: string) => boolean): Net {
  const places = net.places.filter(({ name }) => isKept(name));
  const transitions = net.transitions.filter(({ name }) => isKept(name));
  return withArcs({ ...net, places, transitions }, (arc) => (isKept(arc.place) ? arc : undefined));
}

/** A node takes its arcs with it. */
export function remove(net: Net, elements: NetElement[]): Net {
  const [names, keys] = [nodeNames(elements), new Set(elements.map(elementKey))];
  const invariants = net.invariants.filter((_, index) => !keys.has(elementKey({ kind: "invariant", index })));
  const rest = withOnlyNodes({ ...net, invariants }, (name) => !names.has(name));
  return withArcs(rest, (arc, { name }) => (keys.has(elementKey(arcElement(name, arc))) ? undefined : arc));
}
