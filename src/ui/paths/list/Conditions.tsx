import type { ReactNode } from "react";

/** A long route shows its last conditions, which tell it from its neighbours, until it is chosen. */
const SHOWN_CONDITIONS = 5;

export function Conditions({ texts, isWhole }: { texts: string[]; isWhole: boolean }): ReactNode {
  const hidden = isWhole || texts.length <= SHOWN_CONDITIONS + 1 ? 0 : texts.length - SHOWN_CONDITIONS;
  return (
    <>
      {hidden > 0 && <small>{hidden} earlier conditions, then</small>}
      {texts.slice(hidden).map((text, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a route can take the same edge twice
        <code key={index}>{text} </code>
      ))}
    </>
  );
}
