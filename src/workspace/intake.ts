// Works out what a drop on the page holds.

import { Unreadable } from "../base/errors";
import { baseName } from "../base/file-paths";
import { decodeText, tryDecoding } from "../base/text/decode";
import type { Exercise } from "../classroom/schema";
import { MAX_ZIP_ENTRIES, readZip } from "../project/archive";
import { bytesOf } from "../project/file-bytes";
import { isSafePath } from "../project/file-schema";
import { COMPILED, isClutter, MAX_FILES, MAX_TOTAL_BYTES } from "../project/intake";
import { pythonPathOf } from "../project/notebook";
import { type ProjectFile, withFiles } from "../project/project";
import { type Dropped, filesThatFit, MAX_FILE_BYTES, readCompanion, readSource } from "../project/text-file";
import { asReceived, type OnUnknown, readWorkspace, type Workspace } from "./schema";

export type Intake =
  { kind: "workspace"; workspace: Workspace } | { kind: "files"; files: ProjectFile[]; leftOut: string[] };

/** Other XML is data for the code. */
export function isNetFile({ path, bytes }: Dropped): boolean {
  if (/\.(net|pnml|tapn)$/i.test(path)) return true;
  // The tag is ASCII, so it shows in any encoding once UTF-16's zeros are gone.
  const start = String.fromCharCode(...bytes.subarray(0, 4096).filter(Boolean));
  return /\.xml$/i.test(path) && /<(\w+:)?pnml\b/.test(start);
}

function tooMuch(): Unreadable {
  return new Unreadable(
    `That is more than Pathwise takes: at most ${MAX_FILES} files and 24 MB in all. Add only the package that you need.`,
  );
}

/** Sizes are checked before anything is inflated. `room` is shared by all the archives of one drop. */
async function unzip(
  { path, bytes }: Dropped,
  leftOut: string[],
  room: { files: number; bytes: number },
): Promise<Dropped[]> {
  const damaged = new Unreadable(`${baseName(path)} is damaged, or is not a zip archive.`);
  const all = await readZip(bytes);
  if (!all) throw damaged;
  if (all.length > MAX_ZIP_ENTRIES) throw tooMuch();
  const entries = all.filter((entry) => !isClutter(entry.path));
  if (path.endsWith(".whl") && entries.some((entry) => COMPILED.test(entry.path))) {
    throw new Unreadable(
      `${baseName(path)} is a compiled package. If it is built for WebAssembly, drop it alone. If not, install it by its name, under Packages in the file's menu.`,
    );
  }
  const small = entries.filter(({ size }) => size <= MAX_FILE_BYTES);
  room.files -= entries.length;
  room.bytes -= small.reduce((sum, { size }) => sum + size, 0);
  if (room.files < 0 || room.bytes < 0) throw tooMuch();
  leftOut.push(...entries.filter(({ size }) => size > MAX_FILE_BYTES).map((entry) => entry.path));
  const files: Dropped[] = [];
  for (const entry of small) {
    const content = await entry.read();
    if (!content) throw damaged;
    files.push({ path: entry.path, bytes: content });
  }
  return files;
}

/** Any other JSON is data for the code. A workspace file may have been renamed, or cut short. */
export function isWorkspaceFile({ path, bytes }: Dropped): boolean {
  if (/pathwise.*\.json$/i.test(baseName(path))) return true;
  const text = path.endsWith(".py") ? "" : (tryDecoding(bytes) ?? "");
  return (
    /^[ \t]*\{/m.test(text.slice(0, 2000)) &&
    ["version", "files", "source"].every((key) => text.includes(`"${key}"`)) &&
    /"path"\s*:/.test(text)
  );
}

/** Another program's file may have that name. */
export function isExerciseSettings({ path, bytes }: Dropped): boolean {
  return /^([^/]+\/)?exercise\.yaml$/.test(path) && /^tasks:/m.test(tryDecoding(bytes) ?? "");
}

/** A notebook among other files stays data if it cannot be read, or if its code is there already. */
function withNotebooksOpened(entries: Dropped[]): Dropped[] {
  const paths = new Set(entries.map(({ path }) => path));
  return entries.map((entry) => {
    const path = pythonPathOf(entry.path);
    try {
      return paths.has(path) ? entry : { path, bytes: new TextEncoder().encode(readSource(entry)) };
    } catch (error) {
      if (error instanceof Unreadable) return entry;
      throw error;
    }
  });
}

/** Reads what was dropped on the page: files, the files of a folder, zips, wheels, or one workspace file. */
export async function readDropped(given: Dropped[], onUnknown?: OnUnknown): Promise<Intake> {
  const dropped = given.map(({ path, bytes }) => ({
    path: path.replace(/\.(py|ipynb)$/i, (ending) => ending.toLowerCase()),
    bytes,
  }));
  const only = dropped.length === 1 ? dropped[0] : undefined;
  if (only && isWorkspaceFile(only)) {
    const workspace = readWorkspace(decodeText(only.path, only.bytes), "file", onUnknown);
    return { kind: "workspace", workspace: asReceived(workspace) };
  }
  if (only && /\.(py|edges|ipynb)$/.test(only.path) && isSafePath(only.path))
    return { kind: "files", files: [{ path: pythonPathOf(only.path), text: readSource(only) }], leftOut: [] };
  const leftOut: string[] = [];
  const room = { files: MAX_FILES, bytes: MAX_TOTAL_BYTES };
  const unpacked: Dropped[] = [];
  for (const each of dropped)
    unpacked.push(...(/^[^/]+\.(zip|whl)$/i.test(each.path) ? await unzip(each, leftOut, room) : [each]));
  if (unpacked.some(isExerciseSettings)) {
    const { readExerciseFolder } = await import("./exercises/folder/read");
    return { kind: "workspace", workspace: readExerciseFolder(unpacked).workspace };
  }
  const entries = withNotebooksOpened(unpacked.filter(({ path }) => !isClutter(path)));
  const read = entries.flatMap((entry) => (COMPILED.test(entry.path) ? [] : (readCompanion(entry) ?? [])));
  if (read.length > MAX_FILES || read.reduce((sum, { text }) => sum + text.length, 0) > MAX_TOTAL_BYTES)
    throw tooMuch();
  const files = filesThatFit(read, MAX_TOTAL_BYTES);
  const taken = new Set(files.map(({ path }) => path));
  leftOut.push(...entries.map(({ path }) => path).filter((path) => !taken.has(path)));
  if (files.length === 0 && leftOut[0] && !COMPILED.test(leftOut[0]) && isSafePath(leftOut[0]))
    throw new Unreadable(`${leftOut[0]} is larger than 2 MB, the most that Pathwise takes in one file.`);
  if (files.length === 0)
    throw new Unreadable(
      "There is no Python file in that. Drop a .py file, a notebook, a folder, a zip, a wheel or a workspace file.",
    );
  // A file may come both loose and in a zip, and a workspace with a path twice could not be opened again.
  return { kind: "files", files: withFiles([], files), leftOut };
}

/** An author may also be adding a package to a task, which a zip with an `__init__.py` is taken for. */
export async function hasClassArchive(files: Dropped[]): Promise<boolean> {
  for (const { bytes } of files.filter(({ path }) => /\.zip$/i.test(path)))
    if (!(await readZip(bytes))?.some(({ path }) => /^(__init__\.py|exercise\.yaml)$/.test(baseName(path))))
      return true;
  return false;
}

/** One hand-in alone opens as its student left it, unless the author of the `open` exercise drops it. */
export function areHandIns(intake: Intake, open: Exercise | undefined): boolean {
  if (intake.kind === "workspace") return Boolean(open?.isAuthor && intake.workspace.exercise?.student);
  return intake.files.some((file) => {
    const text = file.base64 === undefined ? file.text : (tryDecoding(bytesOf(file)) ?? "");
    return file.path.endsWith(".json")
      ? text.includes('"exercise":') && text.includes('"student":')
      : open !== undefined && /#v\d+\.\w+\.\w+\./.test(text);
  });
}
