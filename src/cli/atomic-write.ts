import { randomUUID } from "node:crypto";
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  lstatSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";

// write-file-atomic takes a short write for a whole one, so on a full disk it would still cut the file.

/** These name an open stream, even where the shell has pointed it at a file. */
const STREAM = /^\/(dev\/(std(out|err)|fd\/\d+)|proc\/self\/fd\/\d+)$/;

/** Where symbolic links lead, even if nothing is there yet. */
function targetOf(path: string): string {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
    ? targetOf(resolve(realpathSync.native(dirname(path)), readlinkSync(path)))
    : path;
}

function copyPermissions({ uid, gid, mode }: Stats, path: string): void {
  try {
    chownSync(path, -1, gid);
    chownSync(path, uid, -1);
  } catch {
    // Only root may give a file away.
  }
  chmodSync(path, mode);
}

/** Writes beside the file and then renames, so that a failure leaves the file as it was. */
export function writeAtomically(path: string, content: string | Uint8Array): void {
  const old = statSync(path, { throwIfNoEntry: false });
  if (old && (!old.isFile() || STREAM.test(path))) {
    writeFileSync(path, content);
    return;
  }
  // A rename would replace even a read-only file.
  if (old) accessSync(path, constants.W_OK);
  const target = targetOf(path);
  const temporary = join(dirname(target), `.pathwise-${randomUUID()}.tmp`);
  mkdirSync(dirname(target), { recursive: true });
  try {
    writeFileSync(temporary, content, { flag: "wx", flush: true, mode: old?.mode });
    if (old) copyPermissions(old, temporary);
    renameSync(temporary, target);
  } finally {
    rmSync(temporary, { force: true });
  }
}
