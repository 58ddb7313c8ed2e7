import "./sharing.css";
import type { ReactNode } from "react";
import { CopyButton } from "../../kit/controls/CopyButton";

export function LinkRow({ link, onCopied }: { link: string; onCopied?: () => void }): ReactNode {
  return (
    <div className="link-row">
      <input
        aria-label="Link"
        readOnly
        value={link}
        onFocus={({ target }) => target.select()}
        onCopy={onCopied}
      />
      <CopyButton text={link} noun="link" onCopied={onCopied} />
    </div>
  );
}
