import { unzipSync } from "fflate";
import { baseName } from "../judge/project";
import { tidySource } from "../paths/syntax/tidy";
import { tryDecoding } from "../workspace/decode";
import type { Exercise } from "../workspace/exercise-schema";
import { type Dropped, isClutter } from "../workspace/intake";
import { fromFragment } from "../workspace/link";
import { readWorkspace, Unreadable, type Workspace } from "../workspace/schema";
import { hasExercise, settle } from "./exercise";

/** One row of the table: a student's work, a bare test file, or why a file is neither. */
export type HandIn = { file: string } & ({ exercise: Exercise } | { tests: string } | { problem: string });

const MAX_BYTES = 16 * 2 ** 20;
const MAX_INFLATED_BYTES = 512 * 2 ** 20;
const MAX_ENTRIES = 5000;
/** A platform's zip may hold a student's own. */
const MAX_ZIP_DEPTH = 2;

const LINK_START = /#v\d+\.(?=\w+\.)/g;
const SYSTEM_FILES = /(^|\/)(thumbs\.db|desktop\.ini)$/i;

function attempt(file: string, read: () => Workspace): HandIn {
  try {
    const workspace = read();
    return hasExercise(workspace)
      ? { file, exercise: settle(workspace) }
      : { file, problem: "This is a workspace with no exercise in it." };
  } catch (error) {
    if (error instanceof Unreadable) return { file, problem: error.message };
    throw error;
  }
}

/** A platform wraps a link in HTML, often twice over, and a form's export has one in each row. */
function readLinks(file: string, text: string): HandIn[] {
  const plain = text.replace(/<wbr\s*\/?>|&shy;|&#8203;|[\u00ad\u200b]/g, "").replaceAll("%23v", "#v");
  const starts = [...plain.matchAll(LINK_START)].map(({ index }) => index);
  const found = new Map<string, HandIn>();
  for (const [index, start] of starts.entries()) {
    const fragment = plain.slice(start, starts[index + 1]);
    const checksum = fragment.split(".", 3).join(".");
    const known = found.get(checksum);
    if (!known || "problem" in known)
      found.set(
        checksum,
        attempt(file, () => fromFragment(fragment)),
      );
  }
  const all = [...found.values()];
  return all.length > 1 ? all.map((each, index) => ({ ...each, file: `${file} (link ${index + 1})` })) : all;
}

/** Entry by entry, so that a damaged one costs only its own row. */
function readZip({ path, bytes }: Dropped, depth: number, budget: { bytes: number }): HandIn[] {
  const entries: { name: string; originalSize: number }[] = [];
  try {
    unzipSync(bytes, { filter: (entry) => entries.push(entry) < 0 });
  } catch {
    return [{ file: path, problem: "This zip is damaged or cut short." }];
  }
  if (entries.length > MAX_ENTRIES)
    return [{ file: path, problem: `This zip has over ${MAX_ENTRIES} files.` }];
  return entries.flatMap(({ name, originalSize }, position): HandIn[] => {
    const inner = name.replaceAll("\\", "/").replace(/^(\.\/)+/, "");
    const file = depth === 0 ? inner : `${path}/${inner}`;
    if (inner.endsWith("/") || inner === "" || isClutter(inner) || SYSTEM_FILES.test(inner)) return [];
    if (originalSize > Math.min(MAX_BYTES, budget.bytes))
      return [{ file, problem: "This file is too large." }];
    budget.bytes -= originalSize;
    let [seen, content] = [0, undefined as Uint8Array | undefined];
    try {
      [content] = Object.values(unzipSync(bytes, { filter: () => seen++ === position }));
    } catch {}
    // A student's own zip gets an allowance of its own, so that it cannot use up the class's.
    return content
      ? readFile({ path: file, bytes: content }, depth + 1, { bytes: 2 * MAX_BYTES })
      : [{ file, problem: "This file is damaged in the zip." }];
  });
}

function readFile(dropped: Dropped, depth: number, budget: { bytes: number }): HandIn[] {
  const { path: file, bytes } = dropped;
  if (/\.zip$/i.test(file) && depth < MAX_ZIP_DEPTH) {
    const inside = readZip(dropped, depth, budget);
    return inside.length > 0 ? inside : [{ file, problem: "This zip is empty." }];
  }
  if (bytes.length > MAX_BYTES) return [{ file, problem: "This file is too large." }];
  // A page that a platform saved may be in any encoding, and a link is ASCII.
  const text = tryDecoding(bytes) ?? new TextDecoder().decode(bytes);
  if (text.trim() === "") return [{ file, problem: "This file is empty." }];
  const json = text.trim().replace(/^```\w*\s|\s```$/g, "");
  if (/^\s*\{(?!\\rtf)/.test(json)) return [attempt(file, () => readWorkspace(json, "file"))];
  const links = readLinks(file, text);
  if (links.length > 0) return links;
  if (baseName(file).endsWith(".py")) return [{ file, tests: tidySource(text) }];
  return [{ file, problem: "This is not a hand-in: it is neither a Pathwise file nor text with a link." }];
}

/** Reads files, links in text, and zips of either. It never throws for what a student sent. */
export function readHandIns(dropped: Dropped[]): HandIn[] {
  return dropped
    .filter(({ path }) => !SYSTEM_FILES.test(path))
    .flatMap((each) => readFile(each, 0, { bytes: MAX_INFLATED_BYTES }));
}
