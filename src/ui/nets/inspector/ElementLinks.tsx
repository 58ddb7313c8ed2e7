import type { ReactNode } from "react";
import { elementKey, type NetElement } from "../../../nets/net";
import { useApp } from "../../kit/app";
import { selectElements } from "../state/editor";

const MAX_LINKS = 300;

export function shortName(element: NetElement): string {
  if (element.kind === "invariant") return `invariant ${element.index + 1}`;
  if (element.kind !== "arc") return element.name;
  const { arc, place, transition } = element;
  if (arc === "output") return `${transition} → ${place}`;
  return arc === "input" ? `${place} → ${transition}` : `${place} → ${transition} (${arc})`;
}

/** The way to each element without a pointer. */
export function ElementLinks({ title, elements }: { title: string; elements: NetElement[] }): ReactNode {
  const app = useApp();
  if (elements.length === 0) return null;
  return (
    <div>
      <h3>{title}</h3>
      <ul className="net-chips" aria-label={title}>
        {elements.slice(0, MAX_LINKS).map((element) => (
          <li key={elementKey(element)}>
            <button type="button" onClick={() => selectElements(app, [element])}>
              {shortName(element)}
            </button>
          </li>
        ))}
        {elements.length > MAX_LINKS && <li className="aside">and {elements.length - MAX_LINKS} more</li>}
      </ul>
    </div>
  );
}

/** A place with a figure beside it. A click selects the place. */
export function PlaceRow({ name, figure }: { name: string; figure: ReactNode }): ReactNode {
  const app = useApp();
  return (
    <li>
      <button
        type="button"
        className="net-row"
        onClick={() => selectElements(app, [{ kind: "place", name }])}
      >
        <code>{name}</code> <code className="net-values">{figure}</code>
      </button>
    </li>
  );
}
