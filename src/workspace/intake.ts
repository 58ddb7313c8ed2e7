import { unzipSync } from "fflate";
import { baseName } from "../judge/project";
import { tidySource } from "../paths/syntax/tidy";
import type { ProjectFile } from "../sandbox/protocol";
import { decodeText, tryDecoding } from "./decode";
import { asReceived, isSafePath, readWorkspace, Unreadable, type Workspace } from "./schema";

export const MAX_FILE_BYTES = 2 * 2 ** 20;
export const MAX_TOTAL_BYTES = 24 * 2 ** 20;
export const MAX_FILES = 3000;

const CLUTTER =
  /(^|\/)(\.[^/]+|__pycache__|__MACOSX|node_modules|venv|[^/]+\.(dist|egg)-info)(\/|$)|\.py[co]$/;
const COMPILED = /\.(so|pyd|dylib|dll)$/;

export interface Dropped {
  path: string;
  bytes: Uint8Array;
}

export type Intake =
  { kind: "workspace"; workspace: Workspace } | { kind: "files"; files: ProjectFile[]; leftOut: string[] };

export function isClutter(path: string): boolean {
  return CLUTTER.test(path);
}

export function isTestFile(path: string): boolean {
  return /^(test_.*|.*_test|conftest)\.py$/.test(baseName(path));
}

/** Other XML is data for the code. */
export function isNetFile({ path, bytes }: Dropped): boolean {
  if (/\.(net|pnml)$/i.test(path)) return true;
  const start = new TextDecoder().decode(bytes.subarray(0, 4096)).replaceAll("\0", "");
  return /\.xml$/i.test(path) && /<(\w+:)?pnml\b/.test(start);
}

function tooMuch(): Unreadable {
  return new Unreadable(
    `That is more than Pathwise takes: at most ${MAX_FILES} files and 24 MB in all. Add only the package that you need.`,
  );
}

/** Some Windows tools write backslashes into a zip. */
function withSlashes(name: string): string {
  return name.replaceAll("\\", "/");
}

/** Sizes are checked before anything is inflated. */
function unzip({ path, bytes }: Dropped, leftOut: string[]): Dropped[] {
  let [count, total] = [0, 0];
  try {
    const entries = unzipSync(bytes, {
      filter: ({ name: stored, originalSize }) => {
        const name = withSlashes(stored);
        if (name.endsWith("/") || isClutter(name)) return false;
        if (path.endsWith(".whl") && COMPILED.test(name)) {
          throw new Unreadable(
            `${baseName(path)} is a compiled package, which cannot run here. Only pure-Python wheels (py3-none-any) can.`,
          );
        }
        if (originalSize > MAX_FILE_BYTES) leftOut.push(name);
        else [count, total] = [count + 1, total + originalSize];
        if (count > MAX_FILES || total > MAX_TOTAL_BYTES) throw tooMuch();
        return originalSize <= MAX_FILE_BYTES;
      },
    });
    return Object.entries(entries).map(([name, content]) => ({
      path: withSlashes(name),
      bytes: content,
    }));
  } catch (error) {
    throw error instanceof Unreadable
      ? error
      : new Unreadable(`${baseName(path)} is damaged, or is not a zip archive.`);
  }
}

export function readSource(path: string, bytes: Uint8Array): string {
  if (bytes.length > MAX_FILE_BYTES)
    throw new Unreadable(`${path} is larger than 2 MB, the most that Pathwise takes in one file.`);
  return tidySource(decodeText(path, bytes));
}

/** A file that came along with others; nothing if it is not text, or is too large. */
export function readCompanion({ path, bytes }: Dropped): ProjectFile | undefined {
  const text = bytes.length <= MAX_FILE_BYTES && isSafePath(path) ? tryDecoding(bytes) : undefined;
  return text === undefined ? undefined : { path, text: path.endsWith(".py") ? tidySource(text) : text };
}

/** Any other JSON is data for the code. A workspace file may have been renamed, or cut short. */
function isWorkspaceFile({ path, bytes }: Dropped): boolean {
  if (/pathwise.*\.json$/i.test(baseName(path))) return true;
  const text = path.endsWith(".py") ? "" : (tryDecoding(bytes) ?? "");
  return (
    /^\s*\{/.test(text) &&
    ["version", "files", "source"].every((key) => text.includes(`"${key}"`)) &&
    /"path"\s*:/.test(text)
  );
}

/** Reads what was dropped on the page: files, the files of a folder, zips, wheels, or one workspace file. */
export function readDropped(dropped: Dropped[]): Intake {
  const [only, another] = dropped;
  if (only && !another && isWorkspaceFile(only)) {
    return {
      kind: "workspace",
      workspace: asReceived(readWorkspace(decodeText(only.path, only.bytes), "file")),
    };
  }
  if (only && !another && only.path.endsWith(".py") && isSafePath(only.path)) {
    return {
      kind: "files",
      files: [{ path: only.path, text: readSource(only.path, only.bytes) }],
      leftOut: [],
    };
  }
  const leftOut: string[] = [];
  const isArchive = (path: string): boolean => /^[^/]+\.(zip|whl)$/i.test(path);
  const entries = dropped
    .flatMap((each) => (isArchive(each.path) ? unzip(each, leftOut) : [each]))
    .filter(({ path }) => !isClutter(path));
  const files: ProjectFile[] = [];
  for (const entry of entries) {
    const file = readCompanion(entry);
    if (file) files.push(file);
    else leftOut.push(entry.path);
  }
  if (files.length > MAX_FILES || files.reduce((sum, { text }) => sum + text.length, 0) > MAX_TOTAL_BYTES)
    throw tooMuch();
  if (files.length === 0)
    throw new Unreadable(
      "There is no Python file in that. Drop a .py file, a folder, a zip, a wheel or a workspace file.",
    );
  return { kind: "files", files, leftOut };
}
