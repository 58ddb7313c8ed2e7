import { existsSync, readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { UserError } from "../base/errors";
import { declaringUtf8 } from "../base/text/decode";
import { isNotebook, pythonPathOf, setAsideIn } from "../project/notebook";
import { readSource, whyNotImportable } from "../project/text-file";
import { writeAtomically } from "./atomic-write";

/** Each kind of file has a lower limit of its own. This one saves reading a film to find that out. */
const MAX_BYTES = 2 ** 30;

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  EISDIR: "it is a folder",
  ENOTDIR: "a part of its path is not a folder",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "it would be larger than the limit on a file's size",
  EROFS: "the disk is read-only",
  ELOOP: "its symbolic links form a loop",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
};

export function fileError(verb: string, path: string, error: unknown): UserError {
  const { code = "", message } = error as NodeJS.ErrnoException;
  return new UserError(`Cannot ${verb} ${path}: ${CAUSES[code] ?? message}.`);
}

export function readBytes(path: string): Uint8Array {
  try {
    if (statSync(path).size > MAX_BYTES) throw new Error("it is larger than 1 GB");
    return readFileSync(path);
  } catch (error) {
    throw fileError("read", path, error);
  }
}

export function readPython(path: string): string {
  return readSource({ path, bytes: readBytes(path) });
}

/** A link, or another case of its letters, can give one file two names. */
export function isSameFile(path: string, other: string): boolean {
  if (!existsSync(path) || !existsSync(other)) return false;
  const [a, b] = [statSync(path, { bigint: true }), statSync(other, { bigint: true })];
  return a.ino === 0n ? resolve(path) === resolve(other) : a.dev === b.dev && a.ino === b.ino;
}

/** Pathwise tests a tidied copy, but plain pytest would meet the file itself. */
export function warnIfNotImportable(path: string): void {
  const [from, to] = [path, pythonPathOf(path)].map((each) => (/\s/.test(each) ? `"${each}"` : each));
  const refusal = isNotebook(path)
    ? `${setAsideIn(readPython(path)) ?? ""} Plain Python cannot import a notebook.`.trim()
    : whyNotImportable({ path, bytes: readBytes(path) });
  const verb = isNotebook(path) ? "export" : "mend";
  if (refusal)
    console.error(`${refusal} Before you use plain pytest, ${verb} it with: pathwise tidy ${from} ${to}`);
}

export function refuseNotebook(out: string): void {
  if (isNotebook(out))
    throw new UserError(`${out} is a notebook, which Pathwise only reads. Name a .py file.`);
}

/** Writes the whole of it, or leaves the file as it was. Text is written as UTF-8. */
export function save(path: string, content: string | Uint8Array): void {
  refuseNotebook(path);
  try {
    writeAtomically(path, typeof content === "string" ? declaringUtf8(path, content) : content);
  } catch (error) {
    throw fileError("write", path, error);
  }
}
