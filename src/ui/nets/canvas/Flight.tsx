import { type ReactNode, useLayoutEffect, useRef } from "react";
import type { TokenText } from "../../../nets/marking";
import { arcElement, elementKey } from "../../../nets/net";
import { lengthOf } from "../drawing/geometry";
import type { Arrow, Scene } from "../drawing/scene";
import { tokensInFlight } from "../drawing/tokens";
import type { FlightState } from "../state/playing";
import { TokenMarks } from "./Marks";

/** Tokens go to the transition in the first half of the time, and come from it in the second. */
function MovingTokens({
  arrow,
  tokens,
  milliseconds,
}: {
  arrow: Arrow;
  tokens: TokenText[];
  milliseconds: number;
}): ReactNode {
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
    const tokens = move.tokens.filter(({ count }) => count > 0);
    return (
      arrow &&
      tokens.length > 0 && (
        <MovingTokens key={arrow.id} arrow={arrow} tokens={tokens} milliseconds={milliseconds} />
      )
    );
  });
}
