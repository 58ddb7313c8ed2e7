import "./panes.css";
import type { ReactNode } from "react";

export interface NamedPane {
  name: string;
  content: ReactNode;
}

interface OnePaneProps {
  panes: (NamedPane | false)[];
  /** Without such a pane, the first is shown. */
  shown: string | undefined;
  onShow: (name: string) => void;
  /** It stays under the thumb, whichever pane is shown. */
  dock: ReactNode;
}

/** A view on a phone. The panes that are not shown stay mounted, and keep their scroll and zoom. */
export function OnePane({ panes, shown, onShow, dock }: OnePaneProps): ReactNode {
  const offered = panes.filter((pane) => pane !== false);
  const current = offered.find(({ name }) => name === shown) ?? offered[0];
  return (
    <div className="one-pane">
      {offered.length > 1 && (
        <nav className="tabs pane-names" aria-label="Panes">
          {offered.map(({ name }) => (
            <button
              key={name}
              type="button"
              className="tab"
              aria-current={name === current?.name}
              onClick={() => onShow(name)}
            >
              {name}
            </button>
          ))}
        </nav>
      )}
      {offered.map((pane) => (
        <div key={pane.name} className="fill" hidden={pane !== current}>
          {pane.content}
        </div>
      ))}
      <div className="dock">{dock}</div>
    </div>
  );
}
