import "./sharing.css";
import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { copyText } from "../../kit/transfer";

export function LinkRow({ link }: { link: string }): ReactNode {
  const [copied, setCopied] = useState<string>();
  return (
    <div className="link-row">
      <input aria-label="Link" readOnly value={link} onFocus={({ target }) => target.select()} />
      <button
        type="button"
        className="button"
        onClick={() => void copyText(link).then((done) => done && setCopied(link))}
      >
        {copied === link ? <Check /> : <Copy />} {copied === link ? "Copied" : "Copy"}
      </button>
    </div>
  );
}
