import type { ComponentProps, ReactNode } from "react";

/** Unlike a bare `<button>`, it does not submit its form. */
export function Button({
  look,
  ...rest
}: { look?: "primary" | "quiet" } & ComponentProps<"button">): ReactNode {
  return <button type="button" className={look ? `button ${look}` : "button"} {...rest} />;
}
