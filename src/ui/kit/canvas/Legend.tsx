import type { ReactNode } from "react";
import { Button } from "../controls/Button";
import { Popup } from "../controls/Popup";

export type LegendEntry = [sample: ReactNode, meaning: string];

/** A shape as the canvas draws it. `look` names its colours in `canvas.css`. */
export function Sample({ look, children }: { look?: string; children: ReactNode }): ReactNode {
  return (
    <svg viewBox="0 0 44 22" className="sample" data-look={look} aria-hidden="true">
      {children}
    </svg>
  );
}

export function Legend({ sections }: { sections: Record<string, LegendEntry[]> }): ReactNode {
  const trigger = <Button className="button quiet legend-button">Legend</Button>;
  return (
    <Popup trigger={trigger} label="Legend" className="popup legend">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it may scroll */}
      <div tabIndex={0}>
        {Object.entries(sections).map(([heading, entries]) => (
          <section key={heading}>
            <h3>{heading}</h3>
            {entries.map(([sample, meaning]) => (
              <p key={meaning}>
                <span>{sample}</span> {meaning}
              </p>
            ))}
          </section>
        ))}
      </div>
    </Popup>
  );
}
