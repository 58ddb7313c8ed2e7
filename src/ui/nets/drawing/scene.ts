import type { ArrowPlan, FigurePlan, Scene } from "./figures";
import { boundsOf, grown } from "./geometry";
import { belowNode, besideLine, besideNode, stacked, type Text } from "./labels";
import { Obstacles } from "./obstacles";
import { MAX_CAREFUL_ARCS, routesOf } from "./routes";

/** A terse scene is fitted to its nodes, so its faint arcs may stray only this far into the margin. */
export const STRAY = 20;

function labelling(of: string, texts: Text[]): Text[] {
  return texts.map((text) => ({ ...text, of }));
}

/** Routes the arrows, and finds each label a free spot. */
export function composed(figurePlans: FigurePlan[], arrowPlans: ArrowPlan[], isTerse = false): Scene {
  const figures = figurePlans.map(({ figure }) => figure);
  const lines = routesOf(figures, arrowPlans, isTerse ? grown(boundsOf(figures), STRAY) : undefined);
  const arrows = arrowPlans.map((plan, index) => ({ ...plan, line: lines[index] ?? [] }));
  const obstacles = new Obstacles(figures.map((figure) => grown(figure, 1)));
  if (!isTerse && arrows.length <= MAX_CAREFUL_ARCS) for (const line of lines) obstacles.addLine(line);
  // An arrow's label must stay by its arrow to be understood, so it chooses first.
  const texts = [
    ...arrows.flatMap(({ id, beside, line }) => labelling(id, besideLine(beside, line, obstacles))),
    ...figurePlans.flatMap(({ figure, inside, beside }) =>
      labelling(figure.id, [
        ...stacked(inside, figure),
        ...(isTerse ? belowNode : besideNode)(beside, figure, obstacles),
      ]),
    ),
  ];
  return {
    figures: new Map(figures.map((figure) => [figure.id, figure])),
    arrows: new Map(arrows.map((arrow) => [arrow.id, arrow])),
    texts,
    bounds: boundsOf([...figures, ...texts, ...(isTerse ? [] : lines.flat())]),
    isTerse,
  };
}

export function hasClashingLabels({ figures, texts }: Scene): boolean {
  const obstacles = new Obstacles([...figures.values()]);
  return texts.some((text) => {
    if (text.role === "transition") return false;
    const isCovering = obstacles.areaUnder(text) > 0.01;
    obstacles.addBox(text);
    return isCovering;
  });
}
