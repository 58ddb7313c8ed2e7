// Reads the files that a user drops or chooses.

import { Unreadable } from "../../base/errors";
import { holdsOnlyClutter, isClutter, MAX_FILES, MAX_TOTAL_BYTES } from "../../project/intake";
import type { Dropped } from "../../project/text-file";

async function read(files: { path: string; file: File }[]): Promise<Dropped[]> {
  if (files.length > MAX_FILES || files.reduce((sum, { file }) => sum + file.size, 0) > 4 * MAX_TOTAL_BYTES) {
    throw new Unreadable("That is more than Pathwise takes. Add only the package that you need.");
  }
  return Promise.all(
    files.map(async ({ path, file }) => ({ path, bytes: new Uint8Array(await file.arrayBuffer()) })),
  );
}

function readChosen(files: File[]): Promise<Dropped[]> {
  return read(
    files
      .map((file) => ({ path: file.webkitRelativePath || file.name, file }))
      .filter(({ path }) => !isClutter(path)),
  );
}

async function filesBelow(entry: FileSystemEntry): Promise<{ path: string; file: File }[]> {
  const path = entry.fullPath.replace(/^\//, "");
  if (entry.isDirectory ? holdsOnlyClutter(path) : isClutter(path)) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path, file }];
  }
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
