// fflate, which links use, checks no checksum when it reads a zip. zip.js does, and is fetched only when needed.

import { bytesOf } from "./file-bytes";
import type { ProjectFile } from "./project";

export interface ZipEntry {
  /** With slashes, though some Windows tools write backslashes. */
  path: string;
  /** Once inflated. Reading never gives more. */
  size: number;
  /** Inflates it. Nothing if it is damaged, encrypted, or packed by another method than deflate. */
  read(): Promise<Uint8Array | undefined>;
}

/** The list stops one after this, since a small archive can name more files than memory holds. */
export const MAX_ZIP_ENTRIES = 65_535;

const loadZipJs = () => import("@zip.js/zip.js/lib/zip-core-custom.js");

/** The files, without inflating any. Nothing if the archive is damaged. */
export async function readZip(bytes: Uint8Array): Promise<ZipEntry[] | undefined> {
  const { ZipReader, Uint8ArrayReader } = await loadZipJs();
  const reader = new ZipReader(new Uint8ArrayReader(bytes), {
    useWebWorkers: false,
    checkCrc32: true,
    // Callers leave out an unsafe path, and keep the other files.
    filenameValidation: "tolerant",
    normalizeFilename: (name) => name.replaceAll("\\", "/").replace(/^(\.\/)+/, ""),
  });
  const entries: ZipEntry[] = [];
  try {
    for await (const entry of reader.getEntriesGenerator()) {
      if (entry.directory || entry.filename === "") continue;
      // No file grows by much when it is deflated, so one that claims to has a false size.
      const isFalse = entry.compressedSize > 1.25 * entry.uncompressedSize + 1024;
      const read = () =>
        entry.arrayBuffer().then(
          (buffer) => new Uint8Array(buffer),
          () => undefined,
        );
      entries.push({ path: entry.filename, size: isFalse ? Infinity : entry.uncompressedSize, read });
      if (entries.length > MAX_ZIP_ENTRIES) break;
    }
  } catch {
    return undefined;
  }
  return entries;
}

export async function writeZip(files: ProjectFile[]): Promise<Uint8Array<ArrayBuffer>> {
  const { ZipWriter, Uint8ArrayReader, Uint8ArrayWriter } = await loadZipJs();
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, dataDescriptor: false });
  for (const file of files) await writer.add(file.path, new Uint8ArrayReader(bytesOf(file)));
  return writer.close();
}
