import { Unreadable } from "../base/errors";
import { decodeText, encodingFaultOf, tryDecoding } from "../base/text/decode";
import { listed } from "../base/text/plurals";
import { fileOfBytes, storedLength } from "./file-bytes";
import { isSafePath } from "./file-schema";
import { isNotebook, MAX_NOTEBOOK_BYTES, pythonPathOf, readNotebook } from "./notebook";
import { isEdgesFile, type ProjectFile } from "./project";
import { tidy, tidySource } from "./tidy/tidy";

export const MAX_FILE_BYTES = 2 * 2 ** 20;

export interface Dropped {
  path: string;
  bytes: Uint8Array;
}

/** Python, a notebook's code, or an edge list, that was asked for by name. */
export function readSource({ path, bytes }: Dropped): string {
  const limit = isNotebook(path) ? MAX_NOTEBOOK_BYTES : MAX_FILE_BYTES;
  if (bytes.length > limit)
    throw new Unreadable(
      `${path} is larger than ${limit / 2 ** 20} MB, the most that Pathwise takes in one file.`,
    );
  const text = decodeText(path, bytes);
  if (isNotebook(path))
    return readSource({
      path: pythonPathOf(path),
      bytes: new TextEncoder().encode(readNotebook(path, text)),
    });
  return isEdgesFile(path) ? text : tidySource(text);
}

/**
 * A file that came along with others; nothing if it is too large, or its path is unsafe. Data keeps its bytes. So
 * does Python that cannot be decoded, which Python itself then judges if it is imported.
 */
export function readCompanion({ path, bytes }: Dropped): ProjectFile | undefined {
  if (bytes.length > MAX_FILE_BYTES || !isSafePath(path)) return undefined;
  const text = path.endsWith(".py") || isEdgesFile(path) ? tryDecoding(bytes) : undefined;
  if (text === undefined) return fileOfBytes(path, bytes);
  return { path, text: isEdgesFile(path) ? text : tidySource(text) };
}

/** Those that fit in `room` characters, in their order. The largest data files give way first. */
export function filesThatFit(files: ProjectFile[], room: number): ProjectFile[] {
  const weightOf = (file: ProjectFile): number => storedLength(file) * (file.path.endsWith(".py") ? 0 : 1);
  let used = 0;
  const fitting = new Set(
    files
      .toSorted((one, other) => weightOf(one) - weightOf(other))
      .filter((file) => {
        used += storedLength(file);
        return used <= room;
      }),
  );
  return files.filter((file) => fitting.has(file));
}

/** Says why Python itself would refuse a file that Pathwise reads, if it would. */
export function whyNotImportable({ path, bytes }: Dropped): string | undefined {
  const text = bytes.length <= MAX_FILE_BYTES ? tryDecoding(bytes) : undefined;
  if (text === undefined) return undefined;
  const causes = [encodingFaultOf(bytes) ?? [], tidy(text).mended].flat();
  if (causes.length === 0) return undefined;
  return `${path} has ${listed(causes)}, so plain Python cannot import it.`;
}
