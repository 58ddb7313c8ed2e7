import type { TokenText } from "../../nets/marking";
import type { Invariant } from "../../nets/net";

export function invariantName(invariant: Invariant | undefined): string {
  return invariant?.name || (invariant?.condition ?? "");
}

export function describeTokens(tokens: TokenText[]): string {
  return tokens
    .map(({ text, count }) => (text === "" ? count : count > 1 ? `${count} of ${text}` : text))
    .join(", ");
}
