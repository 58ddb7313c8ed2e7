// What leaves the page: copied text and downloads.

import { declaringUtf8 } from "../../base/text/decode";
import { workspaceFileName } from "../../workspace/naming";
import { type Workspace, writeWorkspaceFile } from "../../workspace/schema";

/** A site on plain http has no `navigator.clipboard`, and a frame may be refused it. Both may still copy on a click. */
export async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {}
  const supply = (event: ClipboardEvent): void => {
    event.preventDefault();
    event.stopPropagation();
    event.clipboardData?.setData("text/plain", text);
  };
  addEventListener("copy", supply, true);
  const done = document.execCommand("copy");
  removeEventListener("copy", supply, true);
  return done;
}

export function download(name: string, content: BlobPart): void {
  const part = typeof content === "string" ? declaringUtf8(name, content) : content;
  const href = URL.createObjectURL(new Blob([part], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

export function downloadWorkspace(workspace: Workspace): void {
  download(workspaceFileName(workspace), writeWorkspaceFile(workspace));
}
