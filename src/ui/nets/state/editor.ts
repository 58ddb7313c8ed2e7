import { atom } from "jotai/vanilla";
import { elementKey, type Net, type NetElement, type Point } from "../../../nets/net";
import type { App } from "../../kit/app";
import { atomPer, atomWithLast, shallowAtom } from "../../kit/atoms";
import type { ArcStyle } from "../editing/arcs";
import { elementsOf, type NodeElement, sameElement } from "../editing/elements";
import { nodesOf } from "../layout/positions";
import { netKeyAtom } from "./documents";
import { readNetAtom } from "./open-net";
import { momentAtom } from "./playback";

// What the user is in the middle of on the canvas. None of it is saved.

export type Tool = "fire" | "select" | "place" | "transition" | "arc" | "token";

/** A whole net that is pasted into the blank one counts as newly opened, or the next click would add a place to it. */
const openingAtom = atomWithLast<{ key: string; nodes: number; times: number }>((get, last) => {
  const [key, nodes] = [get(netKeyAtom), nodesOf(get(readNetAtom)).length];
  const isNew = last?.key !== key || (last.nodes === 0 && nodes > 1);
  return { key, nodes, times: (last?.times ?? 0) + Number(isNew) };
});

export const toolAtom = atomPer<Tool>(
  atom((get) => get(openingAtom).times),
  (app) => (app.get(openingAtom).nodes === 0 ? "place" : "fire"),
);

export const arcStyleAtom = atom<ArcStyle>("flow");

/** Counts the requests to show the whole net. */
export const fitRequestsAtom = atom(0);

/** A gesture ends when the net or the tool changes. */
const gestureOwnerAtom = shallowAtom((get) => [get(readNetAtom), get(toolAtom)]);

/** The net as a drag would leave it. */
export const previewAtom = atomPer<Net | undefined>(gestureOwnerAtom, () => undefined);

/** An arc that has one end so far. */
export const looseArcAtom = atomPer<{ from: NodeElement; to: Point } | undefined>(
  gestureOwnerAtom,
  () => undefined,
);

/** Why the last edit was not made. */
export const refusalAtom = atomPer<string | undefined>(gestureOwnerAtom, () => undefined);

/** What has opened at a node: its name to edit, its bindings, or why it cannot fire. */
export const promptAtom = atomPer<{ kind: "rename" | "bindings" | "reasons"; node: NodeElement } | undefined>(
  shallowAtom((get) => [get(gestureOwnerAtom), get(momentAtom)]),
  () => undefined,
);

const chosenAtom = atomPer<NetElement[]>(netKeyAtom, () => []);

/** Those of the chosen elements that the net still has. */
export const selectionAtom = shallowAtom((get) => {
  const chosen = get(chosenAtom);
  const present = chosen.length > 0 ? elementsOf(get(readNetAtom)) : undefined;
  return chosen.filter((element) => present?.has(elementKey(element)));
});

export function selectElements(app: App, elements: NetElement[]): void {
  app.set(chosenAtom, elements);
  app.set(promptAtom, undefined);
  app.set(refusalAtom, undefined);
}

export function toggleElement(app: App, element: NetElement): void {
  const selection = app.get(selectionAtom);
  const others = selection.filter((each) => !sameElement(each, element));
  selectElements(app, others.length < selection.length ? others : [...others, element]);
}
