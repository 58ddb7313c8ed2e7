import type { ReactNode } from "react";

/** Shows what stands between backticks as code. */
export function withCode(text: string): ReactNode[] {
  // biome-ignore lint/suspicious/noArrayIndexKey: the pieces of one sentence never move
  return text.split("`").map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece));
}

/** The properties of a field into which code is typed. */
export const AS_CODE = {
  spellCheck: false,
  autoComplete: "off",
  autoCapitalize: "off",
  className: "code-field",
};
