import { type ReactNode, useEffect, useRef } from "react";

interface RowProps {
  /** The row is the selection itself, or is lit by a selection made elsewhere. */
  state: "selected" | "related" | undefined;
  children: ReactNode;
}

/** An item of a list. A click anywhere on it goes to its `.row-pick` button. */
export function Row({ state, children }: RowProps): ReactNode {
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    const item = row.current;
    const list = item?.closest(".scroll");
    const first = list?.querySelector('li[data-state="selected"]') ?? list?.querySelector("li[data-state]");
    if (!state || !item || !list || first !== item) return;
    // Only the list may scroll: on a phone, scrollIntoView would move the whole page.
    const [inner, outer] = [item.getBoundingClientRect(), list.getBoundingClientRect()];
    list.scrollTop += Math.min(inner.top - outer.top, Math.max(0, inner.bottom - outer.bottom));
  }, [state]);
  return (
    <li ref={row} className="row" data-state={state}>
      {children}
    </li>
  );
}
