import type { ReactNode } from "react";
import { along, distance, type Point } from "../drawing/geometry";
import type { Figure, Scene } from "../drawing/scene";

const GLYPHS = { enabled: "M-2 -3.4 3.6 0-2 3.4z", wrong: "M-1 -4h2v5h-2zM-1 2.2h2v2h-2z" };

type Badge = keyof typeof GLYPHS;

const SIDES = [-1, 1];

/** The first corner that hides no arrow's head. */
function freeCorner(figure: Figure, { arrows }: Scene): Point | undefined {
  const { x, y, width, height, radius } = figure;
  const heads = [...arrows.values()].flatMap(({ to, line }) => (to === figure ? line.slice(-1) : []));
  const corners = SIDES.flatMap((dy) =>
    SIDES.map((dx) => ({
      x: x + dx * (width / 2 - 0.3 * radius),
      y: y + dy * (height / 2 - 0.3 * radius),
    })),
  );
  return corners.find((corner) => heads.every((head) => distance(corner, head) > 14)) ?? corners[0];
}

/** A glyph at each of these elements, so that their state does not rest on colour. */
export function Badges({ scene, ids, kind }: { scene: Scene; ids: string[]; kind: Badge }): ReactNode {
  return [...new Set(ids)].map((id) => {
    const [figure, arrow] = [scene.figures.get(id), scene.arrows.get(id)];
    const at = figure ? freeCorner(figure, scene) : arrow && along(arrow.line, 0.2).point;
    return (
      at && (
        <g key={id} className={`net-badge ${kind}`} transform={`translate(${at.x} ${at.y})`}>
          <circle r={7} />
          <path d={GLYPHS[kind]} />
        </g>
      )
    );
  });
}
