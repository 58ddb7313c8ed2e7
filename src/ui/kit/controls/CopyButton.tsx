import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useApp } from "../app";
import { showError } from "../messages";
import { copyText } from "../transfer";
import { Button } from "./Button";

/** `noun` says what the text is. With `isNamed`, the button says so too, and keeps its words once pressed. */
export function CopyButton({
  text,
  noun,
  isNamed,
  onCopied,
}: {
  text: string;
  noun: string;
  isNamed?: boolean;
  onCopied?: () => void;
}): ReactNode {
  const app = useApp();
  const [copied, setCopied] = useState<string>();
  const copy = async (): Promise<void> => {
    if (!(await copyText(text)))
      return showError(app, `The browser would not copy it. Select the ${noun} and copy it yourself.`);
    setCopied(text);
    onCopied?.();
  };
  return (
    <Button onClick={copy}>
      {copied === text ? <Check /> : <Copy />}{" "}
      {isNamed ? `Copy ${noun}` : copied === text ? "Copied" : "Copy"}
    </Button>
  );
}
