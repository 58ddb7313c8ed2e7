import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { UserError } from "../../base/errors";
import { decodeText } from "../../project/decode";
import type { ProjectFile } from "../../project/project";
import {
  DEFAULT_TOKIO,
  isRustFile,
  subjectPathOf,
  TOKIO_VERSION,
  usesTokio,
  withoutComments,
} from "../../races/backends/tokio/binding";
import type { RustBinding } from "../../races/search/types";
import { readBytes } from "../files";

export const TOKIO_PREFIX = "tokio@";

function readRust(file: string): string {
  return decodeText(file, readBytes(file));
}

/** Adds the files in that folder which the text names as `crate::NAME`, and those that they name. */
function addNeighbours(files: ProjectFile[], folder: string, text: string): void {
  for (const [, name] of withoutComments(text).matchAll(/\bcrate::(?:r#)?(\w+)/g)) {
    const path = `${name}.rs`;
    if (files.some((each) => each.path === path) || !existsSync(join(folder, path))) continue;
    const file = { path, text: readRust(join(folder, path)) };
    files.push(file);
    addNeighbours(files, folder, file.text);
  }
}

function withTokio(binding: RustBinding, subject: string): RustBinding {
  const tokio = subject.slice(TOKIO_PREFIX.length);
  if (!TOKIO_VERSION.test(tokio))
    throw new UserError(
      `${subject} names no version of Tokio. Write it like ${TOKIO_PREFIX}${DEFAULT_TOKIO}.`,
    );
  if (!usesTokio(binding))
    throw new UserError(`This adapter does not use Tokio, so it cannot test ${subject}.`);
  return { ...binding, tokio };
}

/** `adapter` is a file, or a built-in binding. `subject` is a file, or `tokio@VERSION`. */
export function loadRustBinding(adapter: string | RustBinding, subject?: string): RustBinding {
  const isFile = subject !== undefined && !subject.startsWith(TOKIO_PREFIX);
  if (isFile && !isRustFile(subject))
    throw new UserError(
      `The adapter is in Rust, so the subject must be a .rs file or ${TOKIO_PREFIX}VERSION.`,
    );
  const text = typeof adapter === "string" ? readRust(adapter) : adapter.adapter;
  const standIn = isFile ? { path: basename(subject), text: readRust(subject) } : undefined;
  const files = standIn ? [standIn] : [];
  if (isFile && standIn) addNeighbours(files, dirname(subject), standIn.text);
  // The module that a file stands in for is not compiled.
  const replaced = standIn && subjectPathOf(text);
  if (typeof adapter === "string")
    addNeighbours(files, dirname(adapter), replaced ? text.replace(replaced, "") : text);
  const binding = { adapter: text, files, subject: standIn?.path };
  return subject && !isFile ? withTokio(binding, subject) : binding;
}
