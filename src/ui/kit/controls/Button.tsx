import type { ComponentProps, ReactNode } from "react";

/** Unlike a bare `<button>`, it does not submit its form. */
export function Button({
  look,
  ...rest
}: { look?: "primary" | "quiet" } & ComponentProps<"button">): ReactNode {
  return <button type="button" className={look ? `button ${look}` : "button"} {...rest} />;
}

export function TextLink(props: ComponentProps<"button">): ReactNode {
  return <button type="button" className="text-link" {...props} />;
}

/** The number at the start of a `Row`, which picks the row. */
export function RowNumber({ noun, ...rest }: { noun: string } & ComponentProps<"button">): ReactNode {
  return (
    <button type="button" className="row-pick number" aria-label={`${noun} ${rest.children}`} {...rest} />
  );
}

export function IconButton({ label, ...rest }: { label: string } & ComponentProps<"button">): ReactNode {
  return <button type="button" className="button quiet icon" aria-label={label} title={label} {...rest} />;
}
