import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { UserError } from "../../base/errors";
import { decodeText } from "../../base/text/decode";
import { builtInRace } from "../../examples/races";
import type { ProjectFile } from "../../project/project";
import {
  DEFAULT_TOKIO,
  isRustFile,
  subjectPathOf,
  TOKIO_VERSION,
  usesTokio,
  withoutComments,
} from "../../races/backends/tokio/binding";
import type { SubjectBinding } from "../../races/search/types";
import { readBytes } from "../files";
import { adapterBeside, type TargetFlags } from "./flags";

const TOKIO_PREFIX = "tokio@";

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

function withTokio(binding: SubjectBinding, subject: string): SubjectBinding {
  const tokio = subject.slice(TOKIO_PREFIX.length);
  if (!TOKIO_VERSION.test(tokio))
    throw new UserError(
      `${subject} names no version of Tokio. Write it like ${TOKIO_PREFIX}${DEFAULT_TOKIO}.`,
    );
  if (!usesTokio(binding))
    throw new UserError(`This adapter does not use Tokio, so it cannot test ${subject}.`);
  return { ...binding, tokio };
}

/** The subject is a file, or `tokio@VERSION`. */
export function loadRustBinding(net: string, flags: TargetFlags): SubjectBinding {
  const { subject } = flags;
  const builtIn = builtInRace(net)?.binding;
  const file = flags.adapter || (builtIn ? undefined : adapterBeside(net, ".rs"));
  const subjectFile = subject?.startsWith(TOKIO_PREFIX) ? undefined : subject;
  if (flags.variant) throw new UserError(`${net} has no variants in Rust.`);
  if (file && !existsSync(file))
    throw new UserError(
      `There is no adapter ${file}. Write one as docs/rust.md shows, or name it with --adapter.`,
    );
  if (subjectFile && !isRustFile(subjectFile))
    throw new UserError(
      `The adapter is in Rust, so the subject must be a .rs file or ${TOKIO_PREFIX}VERSION.`,
    );
  const adapter = file ? readRust(file) : (builtIn?.adapter ?? "");
  const files: ProjectFile[] = [];
  if (subjectFile) {
    const text = readRust(subjectFile);
    files.push({ path: basename(subjectFile), text });
    addNeighbours(files, dirname(subjectFile), text);
  }
  // The module that a file stands in for is not compiled.
  const replaced = subjectFile && subjectPathOf(adapter);
  if (file) addNeighbours(files, dirname(file), replaced ? adapter.replace(replaced, "") : adapter);
  const own = { adapter, files, subject: subjectFile && basename(subjectFile) };
  const binding = subject && !subjectFile ? withTokio(own, subject) : own;
  // Rust has no sandbox, so only what comes with Pathwise runs unasked.
  const untrusted = file || subjectFile || (flags.with === "llm" && "What the LLM writes");
  if (untrusted && !flags.runNative)
    throw new UserError(
      `${untrusted} is Rust, which runs outside the sandbox with all your rights. Add --run-native to allow that.`,
    );
  return binding;
}
