import { type Arc, arcElement, elementKey, type Net, type Place, type Transition } from "../../../nets/net";
import type { ArrowPlan, FigurePlan, Scene } from "./figures";
import { ORIGIN } from "./geometry";
import { blockSize, shortened, type TextRow, wrapped } from "./labels";
import { composed, hasClashingLabels } from "./scene";

/** With more inscriptions, guards and variables than this, a net cannot show them all on a laptop. */
const MOST_INSCRIPTIONS = 30;

export function placeId(name: string): string {
  return elementKey({ kind: "place", name });
}

export function transitionId(name: string): string {
  return elementKey({ kind: "transition", name });
}

export function detailsOfPlace({ type, capacity, final }: Place): (string | undefined)[] {
  return [type, capacity && `capacity ${capacity}`, final && `final ${final}`];
}

export function detailsOfTransition({ silent, variables, guard }: Transition): (string | undefined)[] {
  return [silent && "silent", variables && `with ${variables}`, guard && `if ${guard}`];
}

/** A place with values is a pill, with room to show them. */
function placePlan(place: Place): FigurePlan {
  const { name, type, position = ORIGIN } = place;
  const width = !type ? 44 : !/tuple|list|str/.test(type) ? 96 : type.length > 16 ? 164 : 130;
  const height = type ? 52 : 44;
  return {
    figure: { id: placeId(name), kind: "place", ...position, width, height, radius: height / 2 },
    inside: [],
    beside: [
      ...wrapped(name, "name", 18),
      ...detailsOfPlace(place).flatMap((text): TextRow[] =>
        text ? [{ text: shortened(text, 28), role: "detail" }] : [],
      ),
    ],
  };
}

function transitionPlan(transition: Transition): FigurePlan {
  const { name, position = ORIGIN } = transition;
  const inside = wrapped(name, "transition", 12);
  const { width, height } = blockSize(inside);
  const size = { width: Math.max(44, width + 18), height: Math.max(32, height + 12) };
  return {
    figure: { id: transitionId(name), kind: "transition", ...position, ...size, radius: 3 },
    inside,
    beside: detailsOfTransition(transition).flatMap((text) => wrapped(text ?? "", "detail", 24)),
  };
}

function arcLabel({ kind, inscription = "" }: Arc, isPlain: boolean): TextRow[] {
  if (kind === "reset")
    return [{ text: "reset", role: "detail" }, ...wrapped(inscription, "inscription", 20)];
  return isPlain && inscription === "1" ? [] : wrapped(inscription, "inscription", 20);
}

/** In the order of `[...places, ...transitions]`. */
export function figurePlansOf(net: Net): FigurePlan[] {
  return [...net.places.map(placePlan), ...net.transitions.map(transitionPlan)];
}

export function arrowPlansOf(net: Net, plans: FigurePlan[]): ArrowPlan[] {
  const figures = new Map(plans.map(({ figure }) => [figure.id, figure]));
  const plain = new Set(net.places.filter(({ type }) => !type).map(({ name }) => name));
  return net.transitions.flatMap(({ name, arcs }) =>
    arcs.flatMap((arc) => {
      const [place, transition] = [figures.get(placeId(arc.place)), figures.get(transitionId(name))];
      if (!place || !transition) return [];
      const [from, to] = arc.kind === "output" ? [transition, place] : [place, transition];
      const id = elementKey(arcElement(name, arc));
      const { kind, bends = [] } = arc;
      return { id, kind, from, to, bends, beside: arcLabel(arc, plain.has(arc.place)) };
    }),
  );
}

/** Counts guards, variables and arcs that carry values. */
export function inscriptionCount({ places, transitions }: Net): number {
  const typed = new Set(places.filter(({ type }) => type).map(({ name }) => name));
  const pieces = transitions.flatMap(({ variables, guard, arcs }) => [
    variables,
    guard,
    ...arcs.map(({ place }) => typed.has(place)),
  ]);
  return pieces.filter(Boolean).length;
}

export function isCrowded(net: Net): boolean {
  return inscriptionCount(net) > MOST_INSCRIPTIONS;
}

export function tersePlansOf(net: Net): FigurePlan[] {
  return figurePlansOf(net).map((plan) => ({
    ...plan,
    beside: plan.beside.filter(({ role }) => role === "name"),
  }));
}

export function terseSceneOf(net: Net): Scene {
  const plans = tersePlansOf(net);
  const arrows = arrowPlansOf(net, plans).map((plan) => ({ ...plan, beside: [] }));
  return composed(plans, arrows, true);
}

export function fullSceneOf(net: Net): Scene {
  const plans = figurePlansOf(net);
  return composed(plans, arrowPlansOf(net, plans));
}

/** A crowded net keeps its inscriptions only if all of them find room. */
export function sceneOf(net: Net): Scene {
  const full = fullSceneOf(net);
  return isCrowded(net) && hasClashingLabels(full) ? terseSceneOf(net) : full;
}
