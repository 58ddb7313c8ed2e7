import { type Arc, arcElement, elementKey, type Net, type NetElement } from "../../../nets/net";

export type NodeKind = "place" | "transition";
export type NodeElement = { kind: NodeKind; name: string };
export type ArcElement = Extract<NetElement, { kind: "arc" }>;

export function isNode(element: NetElement | undefined): element is NodeElement {
  return element?.kind === "place" || element?.kind === "transition";
}

export function sameElement(one: NetElement, other: NetElement): boolean {
  return elementKey(one) === elementKey(other);
}

/** All that the canvas shows, by key. */
export function elementsOf({ places, transitions }: Net): Map<string, NetElement> {
  const all = [
    ...places.map(({ name }): NetElement => ({ kind: "place", name })),
    ...transitions.map(({ name }): NetElement => ({ kind: "transition", name })),
    ...transitions.flatMap(({ name, arcs }) => arcs.map((arc) => arcElement(name, arc))),
  ];
  return new Map(all.map((element) => [elementKey(element), element]));
}

export function nodeNames(elements: NetElement[]): Set<string> {
  return new Set(elements.filter(isNode).map(({ name }) => name));
}

export function named<T extends { name: string }>(nodes: T[], name: string): T | undefined {
  return nodes.find((node) => node.name === name);
}

export function arcAt(net: Net, { transition, arc, place }: ArcElement): Arc | undefined {
  return named(net.transitions, transition)?.arcs.find((each) => each.kind === arc && each.place === place);
}

/** Invariants name places beside constants and types, so those are taken too. */
export function takenNames({ declarations, places, transitions }: Net): Set<string> {
  return new Set([...declarations, ...places, ...transitions].map(({ name }) => name));
}

export function numbered(stem: string, taken: Set<string>, first = 1): string {
  let number = first;
  while (taken.has(`${stem}${number}`)) number++;
  return `${stem}${number}`;
}

export function identifiersIn(...sources: (string | undefined)[]): string[] {
  return sources.join(" ").match(/[\p{ID_Start}_]\p{ID_Continue}*/gu) ?? [];
}
