// biome-ignore-all lint/suspicious/noArrayIndexKey: marks have no state and no identity
import { memo, type ReactNode } from "react";
import { FONT_SIZES, type Text } from "../drawing/labels";
import { CHIP_RADIUS, type Tokens } from "../drawing/tokens";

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
      {tokens.chips.map(({ x, y, width, height }, index) => (
        <rect
          key={index}
          className="net-token"
          x={x - width / 2}
          y={y - height / 2}
          width={width}
          height={height}
          rx={CHIP_RADIUS}
        />
      ))}
      <Texts texts={tokens.texts} />
    </>
  );
}
