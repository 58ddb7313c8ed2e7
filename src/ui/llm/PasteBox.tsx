import { type ReactNode, useState } from "react";
import { useValue } from "../kit/app";
import { isBusyAtom } from "../workspace/jobs";

export function PasteBox({
  isAnswered,
  onUse,
}: {
  isAnswered: boolean;
  onUse: (reply: string) => void;
}): ReactNode {
  const [reply, setReply] = useState("");
  const isBusy = useValue(isBusyAtom);
  const form = (
    <div className="paste-box">
      <textarea
        aria-label="Pasted reply"
        placeholder="No key? Copy the prompt into any chat, and paste its reply here."
        rows={reply ? 5 : 1}
        spellCheck={false}
        value={reply}
        onChange={({ target }) => setReply(target.value)}
      />
      <button
        type="button"
        className="button"
        disabled={isBusy || !reply.trim()}
        onClick={() => onUse(reply)}
      >
        Use this reply
      </button>
    </div>
  );
  if (!isAnswered) return form;
  return (
    <details>
      <summary>Paste another reply</summary>
      {form}
    </details>
  );
}
