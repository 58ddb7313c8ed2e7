import type { ReactNode } from "react";
import { describeTokens, type Marking, tokensIn } from "../../nets/marking";
import { useValue } from "../kit/app";
import { checkedAtom } from "./state/setup";

/** A large net is drawn too small to read its tokens. The places that differ from `before` are marked. */
export function Tokens({ marking, before }: { marking: Marking; before: Marking | undefined }): ReactNode {
  const checked = useValue(checkedAtom);
  if (!checked) return null;
  const textIn = (marking: Marking, place: string): string =>
    describeTokens(tokensIn(checked, marking, place).filter(({ count }) => count > 0));
  return (
    <ul className="race-tokens" aria-label="Tokens at this step">
      {checked.source.places.map(({ name }) => {
        const text = textIn(marking, name);
        const isChanged = before !== undefined && text !== textIn(before, name);
        if (!text && !isChanged) return null;
        return (
          <li key={name} data-changed={isChanged}>
            {isChanged && (
              <span role="img" aria-label="changed">
                ●{" "}
              </span>
            )}
            <code>
              <b>{name}</b> {text || "empty"}
            </code>
          </li>
        );
      })}
    </ul>
  );
}
