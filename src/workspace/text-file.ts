import { isEdgesFile } from "../paths/bare/read";
import { tidy, tidySource } from "../paths/syntax/tidy";
import type { ProjectFile } from "../sandbox/protocol";
import { wideEncodingOf } from "../text/encoding";
import { decodeText, tryDecoding } from "./decode";
import { isSafePath } from "./file-schema";
import { Unreadable } from "./schema";

export const MAX_FILE_BYTES = 2 * 2 ** 20;

export interface Dropped {
  path: string;
  bytes: Uint8Array;
}

/** Python, or an edge list, that was asked for by name. */
export function readSource({ path, bytes }: Dropped): string {
  if (bytes.length > MAX_FILE_BYTES)
    throw new Unreadable(`${path} is larger than 2 MB, the most that Pathwise takes in one file.`);
  const text = decodeText(path, bytes);
  if (/\.ipynb$/i.test(path))
    throw new Unreadable(`${path} is a notebook. Export it as a Python script, or paste the function.`);
  return isEdgesFile(path) ? text : tidySource(text);
}

/** A file that came along with others; nothing if it is not text, or is too large. */
export function readCompanion({ path, bytes }: Dropped): ProjectFile | undefined {
  const text = bytes.length <= MAX_FILE_BYTES && isSafePath(path) ? tryDecoding(bytes) : undefined;
  return text === undefined ? undefined : { path, text: path.endsWith(".py") ? tidySource(text) : text };
}

/** Says why Python itself would refuse a file that Pathwise reads, if it would. */
export function whyNotImportable({ path, bytes }: Dropped): string | undefined {
  const text = bytes.length <= MAX_FILE_BYTES ? tryDecoding(bytes) : undefined;
  if (text === undefined) return undefined;
  const causes = [...(wideEncodingOf(bytes) ? ["the encoding UTF-16"] : []), ...tidy(text).mended];
  if (causes.length === 0) return undefined;
  return `${path} has ${new Intl.ListFormat("en-GB").format(causes)}, so plain Python cannot import it.`;
}
