// biome-ignore-all lint/suspicious/noArrayIndexKey: marks have no state and no identity

import { memo, type ReactNode, useLayoutEffect, useRef } from "react";
import type { TokenText } from "../../../nets/marking";
import type { Point } from "../../../nets/net";
import { arcElement, elementKey } from "../../../nets/net";
import type { Arrow, Figure, Scene } from "../drawing/figures";
import { along, distance, fromCorner, lengthOf } from "../drawing/geometry";
import { FONT_SIZES, type Text } from "../drawing/labels";
import { CHIP_RADIUS, type Tokens, tokensInFlight } from "../drawing/tokens";
import type { FlightState } from "../state/playing";

export const Texts = memo(
  ({ texts }: { texts: Text[] }): ReactNode =>
    texts.map(({ text, role, x, y }, index) => (
      <text
        key={index}
        className={`net-${role}`}
        x={x}
        y={y + 0.34 * FONT_SIZES[role]}
        fontSize={FONT_SIZES[role]}
      >
        {text}
      </text>
    )),
);

export function TokenMarks({ tokens }: { tokens: Tokens }): ReactNode {
  return (
    <>
      {tokens.chips.map((chip, index) => (
        <rect key={index} className="net-token" {...fromCorner(chip)} rx={CHIP_RADIUS} />
      ))}
      <Texts texts={tokens.texts} />
    </>
  );
}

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
    if (!at) return null;
    return (
      <g key={id} className={`net-badge ${kind}`} transform={`translate(${at.x} ${at.y})`}>
        <circle r={7} />
        <path d={GLYPHS[kind]} />
      </g>
    );
  });
}

type MovingProps = { arrow: Arrow; tokens: TokenText[]; milliseconds: number };

/** Tokens go to the transition in the first half of the time, and come from it in the second. */
function MovingTokens({ arrow, tokens, milliseconds }: MovingProps): ReactNode {
  const group = useRef<SVGGElement>(null);
  const { kind, from, to, line } = arrow;
  // biome-ignore lint/correctness/useExhaustiveDependencies: a token keeps to the course on which it set out
  useLayoutEffect(() => {
    const points = kind === "output" ? [...line, to] : [from, ...line];
    const frames = points.map(({ x, y }, index) => ({
      transform: `translate(${x}px, ${y}px)`,
      opacity: 1,
      offset: lengthOf(points.slice(0, index + 1)) / (lengthOf(points) || 1),
    }));
    const duration = milliseconds / 2;
    const timing = kind === "output" ? ({ delay: duration, fill: "forwards" } as const) : {};
    group.current?.animate(frames, { duration, easing: "ease-in-out", ...timing });
  }, []);
  return (
    <g ref={group} className="net-traveller">
      <TokenMarks tokens={tokensInFlight(tokens)} />
    </g>
  );
}

export function Flight({ scene, firing, milliseconds }: FlightState & { scene: Scene }): ReactNode {
  return firing.moves.map((move) => {
    const arrow = scene.arrows.get(elementKey(arcElement(firing.step.transition, move)));
    if (!arrow || move.tokens.length === 0) return null;
    return <MovingTokens key={arrow.id} arrow={arrow} tokens={move.tokens} milliseconds={milliseconds} />;
  });
}
