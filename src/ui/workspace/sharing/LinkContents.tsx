import "./sharing.css";
import type { ReactNode } from "react";
import { linkPartsOf } from "../../../workspace/links/contents";
import type { Workspace } from "../../../workspace/schema";

/** It is read from the link's own workspace, so it cannot say less than the link holds. */
export function LinkContents({ shared }: { shared: Workspace }): ReactNode {
  const parts = linkPartsOf(shared);
  if (parts.length === 0) return <p>The link holds none of your work.</p>;
  return (
    <div>
      <p>The link holds:</p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long list scrolls, also by keyboard */}
      <ul className="link-parts" aria-label="Contents" tabIndex={0}>
        {parts.map(({ id, name, details = [], within }) => (
          <li key={id} className={within && "within"}>
            {name}
            {details.map((detail) => (
              <small key={detail} className="aside">
                {detail}
              </small>
            ))}
          </li>
        ))}
      </ul>
    </div>
  );
}
