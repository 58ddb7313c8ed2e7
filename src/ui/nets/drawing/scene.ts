import {
  type Arc,
  type ArcKind,
  arcElement,
  elementKey,
  type Net,
  type Place,
  type Transition,
} from "../../../nets/net";
import { type Box, boundsOf, grown, type Outline, type Point } from "./geometry";
import {
  besideLine,
  besideNode,
  blockSize,
  type Row,
  shortened,
  stacked,
  type Text,
  wrapped,
} from "./labels";
import { Obstacles } from "./obstacles";
import { MAX_CAREFUL_ARCS, routesOf } from "./routes";

export interface Figure extends Outline {
  id: string;
  kind: "place" | "transition" | "state";
}

export interface Arrow {
  id: string;
  kind: ArcKind;
  from: Figure;
  to: Figure;
  line: Point[];
}

/** Where everything is. The canvas and the exported pictures both draw from it. */
export interface Scene {
  figures: Map<string, Figure>;
  arrows: Map<string, Arrow>;
  texts: Text[];
  bounds: Box;
}

export interface FigurePlan {
  figure: Figure;
  inside: Row[];
  beside: Row[];
}

export interface ArrowPlan extends Omit<Arrow, "line"> {
  bends: Point[];
  beside: Row[];
}

const ORIGIN = { x: 0, y: 0 };

/** Routes the arrows, and finds each label a free spot. */
export function composed(figurePlans: FigurePlan[], arrowPlans: ArrowPlan[]): Scene {
  const figures = figurePlans.map(({ figure }) => figure);
  const lines = routesOf(figures, arrowPlans);
  const arrows = arrowPlans.map((plan, index) => ({ ...plan, line: lines[index] ?? [] }));
  const obstacles = new Obstacles(figures.map((figure) => grown(figure, 1)));
  if (arrows.length <= MAX_CAREFUL_ARCS) for (const line of lines) obstacles.addLine(line);
  // An arrow's label must stay by its arrow to be understood, so it chooses first.
  const texts = [
    ...arrows.flatMap(({ beside, line }) => besideLine(beside, line, obstacles)),
    ...figurePlans.flatMap(({ figure, inside, beside }) => [
      ...stacked(inside, figure),
      ...besideNode(beside, figure, obstacles),
    ]),
  ];
  return {
    figures: new Map(figures.map((figure) => [figure.id, figure])),
    arrows: new Map(arrows.map((arrow) => [arrow.id, arrow])),
    texts,
    bounds: boundsOf([...figures, ...texts, ...lines.flat()]),
  };
}

export function placeId(name: string): string {
  return elementKey({ kind: "place", name });
}

export function transitionId(name: string): string {
  return elementKey({ kind: "transition", name });
}

/** A place with values is a pill, with room to show them. */
function placePlan({ name, type, capacity, position = ORIGIN }: Place): FigurePlan {
  const width = !type ? 44 : !/tuple|list|str/.test(type) ? 96 : type.length > 16 ? 164 : 130;
  const height = type ? 52 : 44;
  const details = [type, capacity && `capacity ${capacity}`];
  return {
    figure: { id: placeId(name), kind: "place", ...position, width, height, radius: height / 2 },
    inside: [],
    beside: [
      ...wrapped(name, "name", 18),
      ...details.flatMap((text): Row[] => (text ? [{ text: shortened(text, 28), role: "detail" }] : [])),
    ],
  };
}

function transitionPlan({ name, variables, guard, position = ORIGIN }: Transition): FigurePlan {
  const inside = wrapped(name, "transition", 12);
  const { width, height } = blockSize(inside);
  const size = { width: Math.max(44, width + 18), height: Math.max(32, height + 12) };
  return {
    figure: { id: transitionId(name), kind: "transition", ...position, ...size, radius: 3 },
    inside,
    beside: [variables && `with ${variables}`, guard && `if ${guard}`].flatMap((text) =>
      wrapped(text ?? "", "detail", 24),
    ),
  };
}

function arcLabel({ kind, inscription = "" }: Arc, isPlain: boolean): Row[] {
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
      return {
        id,
        kind: arc.kind,
        from,
        to,
        bends: arc.bends ?? [],
        beside: arcLabel(arc, plain.has(arc.place)),
      };
    }),
  );
}

export function sceneOf(net: Net): Scene {
  const plans = figurePlansOf(net);
  return composed(plans, arrowPlansOf(net, plans));
}
