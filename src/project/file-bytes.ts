import { strFromU8, strToU8 } from "fflate";
import { orUndefined } from "../base/or-undefined";
import type { ProjectFile } from "./project";

/** A file that `bytesOf` gives back exactly. It is text, with its BOM and its line ends, if it is UTF-8. */
export function fileOfBytes(path: string, bytes: Uint8Array): ProjectFile {
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  const text = bytes.includes(0) ? undefined : orUndefined(() => decoder.decode(bytes));
  return text === undefined ? { path, text: "", base64: btoa(strFromU8(bytes, true)) } : { path, text };
}

export function bytesOf({ text, base64 }: ProjectFile): Uint8Array<ArrayBuffer> {
  return new Uint8Array(base64 === undefined ? strToU8(text) : strToU8(atob(base64), true));
}

/** What to write to disk. Text stays text, so that its writer can put a `coding:` line right. */
export function contentOf(file: ProjectFile): string | Uint8Array<ArrayBuffer> {
  return file.base64 === undefined && file.path.endsWith(".py") ? file.text : bytesOf(file);
}

/** How many characters it takes in a workspace. */
export function storedLength({ text, base64 = "" }: ProjectFile): number {
  return text.length + base64.length;
}
