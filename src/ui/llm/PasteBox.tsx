import { type ReactNode, useState } from "react";
import { useApp, useValue } from "../kit/app";
import { atomPer } from "../kit/atoms";
import { Button } from "../kit/controls/Button";
import { isBusyAtom } from "../workspace/jobs";
import { openCountAtom } from "../workspace/workspace";

/** What has been pasted and not yet used, by the box's id. It outlasts the box, which goes with its tab. */
const pastedAtom = atomPer<Record<string, string>>(openCountAtom, () => ({}));

interface PasteBoxProps {
  /** It names the prompt and any reply that it has, so that the box is empty once a new reply is in. */
  id: string;
  isAnswered: boolean;
  onUse: (reply: string) => void;
}

export function PasteBox({ id, isAnswered, onUse }: PasteBoxProps): ReactNode {
  const app = useApp();
  const reply = useValue(pastedAtom, (pasted) => pasted[id] ?? "");
  const [startsOpen] = useState(reply !== "");
  const isBusy = useValue(isBusyAtom);
  const form = (
    <div className="paste-box">
      <textarea
        aria-label="Pasted reply"
        placeholder="No key? Copy the prompt into any chat, and paste its reply here."
        rows={reply ? 5 : 1}
        spellCheck={false}
        value={reply}
        onChange={({ target }) => app.update(pastedAtom, { [id]: target.value })}
      />
      <Button disabled={isBusy || !reply.trim()} onClick={() => onUse(reply)}>
        Use this reply
      </Button>
    </div>
  );
  if (!isAnswered) return form;
  return (
    <details open={startsOpen}>
      <summary>Paste another reply</summary>
      {form}
    </details>
  );
}
