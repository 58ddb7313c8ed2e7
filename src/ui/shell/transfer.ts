import { type Dropped, isClutter, MAX_FILES, MAX_TOTAL_BYTES } from "../../workspace/intake";
import { workspaceFileName } from "../../workspace/naming";
import { Unreadable, type Workspace, writeWorkspaceFile } from "../../workspace/schema";

async function read(files: { path: string; file: File }[]): Promise<Dropped[]> {
  if (files.length > MAX_FILES || files.reduce((sum, { file }) => sum + file.size, 0) > 4 * MAX_TOTAL_BYTES) {
    throw new Unreadable("That is more than Pathwise takes. Add only the package that you need.");
  }
  return Promise.all(
    files.map(async ({ path, file }) => ({ path, bytes: new Uint8Array(await file.arrayBuffer()) })),
  );
}

export function readChosen(files: File[]): Promise<Dropped[]> {
  return read(
    files
      .map((file) => ({ path: file.webkitRelativePath || file.name, file }))
      .filter(({ path }) => !isClutter(path)),
  );
}

async function filesBelow(entry: FileSystemEntry): Promise<{ path: string; file: File }[]> {
  const path = entry.fullPath.replace(/^\//, "");
  if (isClutter(path)) return [];
  if (entry.isFile)
    return [
      {
        path,
        file: await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
      },
    ];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: { path: string; file: File }[] = [];
  while (found.length <= MAX_FILES) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) break;
    found.push(...(await Promise.all(batch.map(filesBelow))).flat());
  }
  return found;
}

/** It must be called within the drop event, after which the items are gone. */
export async function readDrop({ items, files }: DataTransfer): Promise<Dropped[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory)) return readChosen([...files]);
  return read((await Promise.all(entries.map(filesBelow))).flat());
}

export function chooseFiles(wholeFolder: boolean, onChosen: (dropped: Promise<Dropped[]>) => void): void {
  const input = Object.assign(document.createElement("input"), {
    type: "file",
    multiple: true,
    webkitdirectory: wholeFolder,
  });
  input.addEventListener("change", () => onChosen(readChosen([...(input.files ?? [])])));
  input.click();
}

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
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

export function downloadWorkspace(workspace: Workspace): void {
  download(workspaceFileName(workspace), writeWorkspaceFile(workspace));
}
