import { tidySource } from "../../../project/tidy/tidy";
import type { App } from "../../kit/app";
import { clearMessages, showError } from "../../kit/messages";
import { typeOver } from "../../workspace/undo";
import { noteText } from "../../workspace/undo-text";
import { currentWorkspace, select, textOf, writeFile } from "../../workspace/workspace";
import { nameAfterPaste } from "./paste-name";

export function afterPaste(app: App, replaced: string): void {
  clearMessages(app);
  select(app, undefined);
  nameAfterPaste(app, replaced);
}

/** Monaco offers no way to paste by touch. */
export async function pasteOverSource(app: App): Promise<void> {
  const pasted = await navigator.clipboard?.readText().catch(() => undefined);
  if (pasted === undefined)
    return showError(
      app,
      "The browser would not hand over the clipboard. Allow that, or open a file from the Workspace menu.",
    );
  if (!pasted.trim()) return showError(app, "The clipboard holds no text. Copy your code first.");
  const { source } = currentWorkspace(app);
  const [before, after] = [textOf(currentWorkspace(app), source), tidySource(pasted.replace(/\r\n?/g, "\n"))];
  noteText(app, source, before, after);
  typeOver(app, source, before, after, () => writeFile(app, source, after));
  afterPaste(app, before);
}
