import "./sharing.css";
import type { ReactNode } from "react";
import { CopyButton } from "../../kit/controls/CopyButton";

export function LinkRow({ link }: { link: string }): ReactNode {
  return (
    <div className="link-row">
      <input aria-label="Link" readOnly value={link} onFocus={({ target }) => target.select()} />
      <CopyButton text={link} noun="link" />
    </div>
  );
}
