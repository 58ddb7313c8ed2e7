import { Unreadable } from "../base/errors";
import { withoutFences } from "../base/text/fences";
import { withPlainSpaces } from "../base/text/spaces";
import { tryDecoding } from "../project/decode";
import { type Dropped, isClutter } from "../project/intake";
import { tidySource } from "../project/tidy/tidy";
import { listZip } from "../project/zip";
import type { Exercise } from "../workspace/exercise-schema";
import { fromFragment } from "../workspace/links/link";
import { type OnUnknown, readWorkspace, type Workspace } from "../workspace/schema";
import { hasExercise, settle } from "./exercise";

/** One row of the table: a student's work, a bare test file, or why a file is neither. */
export type HandIn = { file: string } & (
  | {
      exercise: Exercise;
      /** The fields that only a newer release knows, if it has any. */
      unknown?: string[];
    }
  | { tests: string }
  | { problem: string }
);

const MAX_BYTES = 16 * 2 ** 20;
const MAX_INFLATED_BYTES = 512 * 2 ** 20;
const MAX_ENTRIES = 5000;
/** A platform's zip may hold a student's own. */
const MAX_ZIP_DEPTH = 2;

const LINK_START = /#v\d+\.(?=\w+\.)/g;
const SYSTEM_FILES = /(^|\/)(thumbs\.db|desktop\.ini)$/i;

function attempt(file: string, read: (onUnknown: OnUnknown) => Workspace): HandIn {
  try {
    const found: { unknown?: string[] } = {};
    const workspace = read((unknown) => Object.assign(found, { unknown }));
    return hasExercise(workspace)
      ? { file, exercise: settle(workspace), ...found }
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
        attempt(file, (onUnknown) => fromFragment(fragment, onUnknown)),
      );
  }
  const all = [...found.values()];
  return all.length > 1 ? all.map((each, index) => ({ ...each, file: `${file} (link ${index + 1})` })) : all;
}

/** A damaged entry costs only its own row. */
function readZip({ path, bytes }: Dropped, depth: number, room: number): HandIn[] {
  const all = listZip(bytes);
  if (!all) return [{ file: path, problem: "This zip is damaged or cut short." }];
  if (all.length > MAX_ENTRIES) return [{ file: path, problem: `This zip has over ${MAX_ENTRIES} files.` }];
  const entries = all.filter((entry) => !isClutter(entry.path) && !SYSTEM_FILES.test(entry.path));
  let left = room;
  return entries.flatMap((entry): HandIn[] => {
    const file = depth === 0 ? entry.path : `${path}/${entry.path}`;
    if (entry.size > Math.min(MAX_BYTES, left)) return [{ file, problem: "This file is too large." }];
    left -= entry.size;
    const content = entry.read();
    // A student's own zip gets an allowance of its own, so that it cannot use up the class's.
    return content
      ? readFile({ path: file, bytes: content }, depth + 1, 2 * MAX_BYTES)
      : [{ file, problem: "This file is damaged in the zip, or needs a password." }];
  });
}

function readFile(dropped: Dropped, depth: number, room: number): HandIn[] {
  const { path: file, bytes } = dropped;
  if (/\.zip$/i.test(file) && depth < MAX_ZIP_DEPTH) {
    const inside = readZip(dropped, depth, room);
    return inside.length > 0 ? inside : [{ file, problem: "This zip is empty." }];
  }
  if (bytes.length > MAX_BYTES) return [{ file, problem: "This file is too large." }];
  // A page that a platform saved may be in any encoding, and a link is ASCII.
  const text = tryDecoding(bytes) ?? new TextDecoder().decode(bytes);
  if (text.trim() === "") return [{ file, problem: "This file is empty." }];
  const json = withoutFences(withPlainSpaces(text.slice(0, 4000)), /^\s*\{/);
  if (/^\s*\{(?!\\rtf)/.test(json))
    return [attempt(file, (onUnknown) => readWorkspace(text, "file", onUnknown))];
  const links = readLinks(file, text);
  // A test file may quote the exercise's own link, which holds no work.
  if (/\.py$/i.test(file) && !links.some((link) => "exercise" in link && link.exercise.student))
    return [{ file, tests: tidySource(text) }];
  if (links.length > 0) return links;
  return [{ file, problem: "This is not a hand-in: it is neither a Pathwise file nor text with a link." }];
}

/** Reads files, links in text, and zips of either. It never throws for what a student sent. */
export function readHandIns(dropped: Dropped[]): HandIn[] {
  return dropped
    .filter(({ path }) => !SYSTEM_FILES.test(path))
    .flatMap((each) => readFile(each, 0, MAX_INFLATED_BYTES));
}
