import { Unreadable } from "../base/errors";
import { baseName } from "../base/file-paths";
import type { Exercise } from "../workspace/exercise-schema";
import { asReceived, type OnUnknown, readWorkspace, type Workspace } from "../workspace/schema";
import { decodeText, tryDecoding } from "./decode";
import { bytesOf } from "./file-bytes";
import { isSafePath } from "./file-schema";
import type { ProjectFile } from "./project";
import { withFiles } from "./project";
import { type Dropped, filesThatFit, MAX_FILE_BYTES, readCompanion, readSource } from "./text-file";
import { listZip } from "./zip";

export type { Dropped };

export const MAX_TOTAL_BYTES = 24 * 2 ** 20;
export const MAX_FILES = 3000;

const CLUTTER =
  /(^|\/)(\.[^/]+|__pycache__|__MACOSX|node_modules|venv|[^/]+\.(dist|egg)-info)(\/|$)|\.py[co]$/;
export const COMPILED = /\.(so|pyd|dylib|dll)$/;

export type Intake =
  { kind: "workspace"; workspace: Workspace } | { kind: "files"; files: ProjectFile[]; leftOut: string[] };

export function isClutter(path: string): boolean {
  return CLUTTER.test(path);
}

/** Other XML is data for the code. */
export function isNetFile({ path, bytes }: Dropped): boolean {
  if (/\.(net|pnml|tapn)$/i.test(path)) return true;
  const start = new TextDecoder().decode(bytes.subarray(0, 4096)).replaceAll("\0", "");
  return /\.xml$/i.test(path) && /<(\w+:)?pnml\b/.test(start);
}

function tooMuch(): Unreadable {
  return new Unreadable(
    `That is more than Pathwise takes: at most ${MAX_FILES} files and 24 MB in all. Add only the package that you need.`,
  );
}

/** Sizes are checked before anything is inflated. `room` is shared by all the archives of one drop. */
function unzip(
  { path, bytes }: Dropped,
  leftOut: string[],
  room: { files: number; bytes: number },
): Dropped[] {
  const damaged = new Unreadable(`${baseName(path)} is damaged, or is not a zip archive.`);
  const entries = listZip(bytes)?.filter((entry) => !isClutter(entry.path));
  if (!entries) throw damaged;
  if (path.endsWith(".whl") && entries.some((entry) => COMPILED.test(entry.path))) {
    throw new Unreadable(
      `${baseName(path)} is a compiled package, which cannot run here. Only pure-Python wheels (py3-none-any) can.`,
    );
  }
  const small = entries.filter(({ size }) => size <= MAX_FILE_BYTES);
  room.files -= entries.length;
  room.bytes -= small.reduce((sum, { size }) => sum + size, 0);
  if (room.files < 0 || room.bytes < 0) throw tooMuch();
  leftOut.push(...entries.filter(({ size }) => size > MAX_FILE_BYTES).map((entry) => entry.path));
  return small.map((entry) => {
    const content = entry.read();
    if (!content) throw damaged;
    return { path: entry.path, bytes: content };
  });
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

/** Reads what was dropped on the page: files, the files of a folder, zips, wheels, or one workspace file. */
export function readDropped(given: Dropped[], onUnknown?: OnUnknown): Intake {
  const dropped = given.map(({ path, bytes }) => ({ path: path.replace(/\.py$/i, ".py"), bytes }));
  const [only, another] = dropped;
  if (only && !another && isWorkspaceFile(only)) {
    return {
      kind: "workspace",
      workspace: asReceived(readWorkspace(decodeText(only.path, only.bytes), "file", onUnknown)),
    };
  }
  if (only && !another && /\.(py|edges|ipynb)$/.test(only.path) && isSafePath(only.path)) {
    return {
      kind: "files",
      files: [{ path: only.path, text: readSource(only) }],
      leftOut: [],
    };
  }
  const leftOut: string[] = [];
  const room = { files: MAX_FILES, bytes: MAX_TOTAL_BYTES };
  const isArchive = (path: string): boolean => /^[^/]+\.(zip|whl)$/i.test(path);
  const entries = dropped
    .flatMap((each) => (isArchive(each.path) ? unzip(each, leftOut, room) : [each]))
    .filter(({ path }) => !isClutter(path));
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
      "There is no Python file in that. Drop a .py file, a folder, a zip, a wheel or a workspace file.",
    );
  // A file may come both loose and in a zip, and a workspace with a path twice could not be opened again.
  return { kind: "files", files: withFiles([], files), leftOut };
}

/** An author may also be adding a package to a task, which a zip with an `__init__.py` is taken for. */
export function isClassArchive({ path, bytes }: Dropped): boolean {
  return /\.zip$/i.test(path) && !listZip(bytes)?.some((entry) => baseName(entry.path) === "__init__.py");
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

/** Code with many decisions scores highest, and then tests, edge lists, other text and binary data. */
function scoreOf({ path, text, base64 }: ProjectFile): number {
  if (base64) return -4;
  if (!path.endsWith(".py")) return path.endsWith(".edges") ? -2 : -3;
  if (/^(test_.*|.*_test|conftest|setup|conf)\.py$/.test(baseName(path))) return -1;
  return text.match(/^[ \t]*(if|for|while|def) /gm)?.length ?? 0;
}

/** The file that a person would most likely want to see first. */
export function mainFile(files: ProjectFile[]): string {
  return files
    .map((file) => ({ path: file.path, score: scoreOf(file) }))
    .reduce((best, file) => (file.score > best.score ? file : best)).path;
}
