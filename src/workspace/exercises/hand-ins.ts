import { Unreadable } from "../../base/errors";
import { decodeText, tryDecoding } from "../../base/text/decode";
import { withoutFences } from "../../base/text/fences";
import { withPlainSpaces } from "../../base/text/spaces";
import type { HandIn } from "../../classroom/grading/matching";
import { byStudent } from "../../classroom/platforms/by-student";
import { isPlatformsOwn } from "../../classroom/platforms/platforms";
import { readZip } from "../../project/archive";
import { isClutter } from "../../project/intake";
import type { ProjectFile } from "../../project/project";
import type { Dropped } from "../../project/text-file";
import { tidySource } from "../../project/tidy/tidy";
import { nameFields } from "../json";
import { fromFragment } from "../links/link";
import { type OnUnknown, readWorkspace, type Workspace } from "../schema";
import { hasExercise, settle } from "./exercise";

const MAX_BYTES = 16 * 2 ** 20;
const MAX_INFLATED_BYTES = 512 * 2 ** 20;
const MAX_ENTRIES = 5000;
/** A platform's zip may hold a student's own. */
const MAX_ZIP_DEPTH = 2;

const LINK_START = /#v\d+\.(?=\w+\.)/g;
const SYSTEM_FILES = /(^|\/)(thumbs\.db|desktop\.ini)$/i;

function orProblem(file: string, read: () => HandIn): HandIn {
  try {
    return read();
  } catch (error) {
    if (error instanceof Unreadable) return { file, problem: error.message };
    throw error;
  }
}

function readStored(file: string, read: (onUnknown: OnUnknown) => Workspace): HandIn {
  return orProblem(file, () => {
    const found: { unknownFields?: string } = {};
    const workspace = read((fields) => Object.assign(found, { unknownFields: nameFields(fields) }));
    return hasExercise(workspace)
      ? { file, exercise: settle(workspace), ...found }
      : { file, problem: "This is a workspace with no exercise in it." };
  });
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
        readStored(file, (onUnknown) => fromFragment(fragment, onUnknown)),
      );
  }
  const all = [...found.values()];
  return all.length > 1 ? all.map((each, index) => ({ ...each, file: `${file} (link ${index + 1})` })) : all;
}

/** A damaged entry costs only its own row. */
async function readArchive(
  { path, bytes }: Dropped,
  depth: number,
  room: number,
  platforms: ProjectFile[],
): Promise<HandIn[]> {
  const all = await readZip(bytes);
  if (!all) return [{ file: path, problem: "This zip is damaged or cut short." }];
  if (all.length > MAX_ENTRIES) return [{ file: path, problem: `This zip has over ${MAX_ENTRIES} files.` }];
  const handIns: HandIn[] = [];
  let left = room;
  for (const entry of all.filter((each) => !isClutter(each.path) && !SYSTEM_FILES.test(each.path))) {
    const file = depth === 0 ? entry.path : `${path}/${entry.path}`;
    if (entry.size > Math.min(MAX_BYTES, left)) {
      handIns.push({ file, problem: "This file is too large." });
      continue;
    }
    left -= entry.size;
    const content = await entry.read();
    // A student's own zip gets an allowance of its own, so that it cannot use up the class's.
    if (content)
      handIns.push(...(await readFile({ path: file, bytes: content }, depth + 1, 2 * MAX_BYTES, platforms)));
    else handIns.push({ file, problem: "This file is damaged in the zip, or needs a password." });
  }
  return handIns.length > 0 ? handIns : [{ file: path, problem: "This zip is empty." }];
}

/** The files that a course platform has added are also put into `platforms`. */
async function readFile(
  dropped: Dropped,
  depth: number,
  room: number,
  platforms: ProjectFile[],
): Promise<HandIn[]> {
  const { path: file, bytes } = dropped;
  if (/\.zip$/i.test(file) && depth < MAX_ZIP_DEPTH) return readArchive(dropped, depth, room, platforms);
  if (bytes.length > MAX_BYTES) return [{ file, problem: "This file is too large." }];
  // A page that a platform saved may be in any encoding, and a link is ASCII. Code and JSON are decoded strictly.
  const text = tryDecoding(bytes) ?? new TextDecoder().decode(bytes);
  if (depth < MAX_ZIP_DEPTH && isPlatformsOwn(file)) platforms.push({ path: file, text });
  if (text.trim() === "") return [{ file, problem: "This file is empty." }];
  const json = withoutFences(withPlainSpaces(text.slice(0, 4000)), /^\s*\{/);
  if (/^\s*\{(?!\\rtf)/.test(json))
    return [readStored(file, (onUnknown) => readWorkspace(decodeText(file, bytes), "file", onUnknown))];
  const links = readLinks(file, text);
  // A test file may quote the exercise's own link, which holds no work.
  if (/\.py$/i.test(file) && !links.some((link) => "exercise" in link && link.exercise.student))
    return [
      orProblem(file, () => ({ file, files: [{ path: file, text: tidySource(decodeText(file, bytes)) }] })),
    ];
  if (links.length > 0) return links;
  return [{ file, problem: "This is not a hand-in: it is neither a Pathwise file nor text with a link." }];
}

/** Reads files, links in text, and zips of either. It never throws for what a student sent. */
export async function readHandIns(dropped: Dropped[]): Promise<HandIn[]> {
  const [handIns, platforms]: [HandIn[], ProjectFile[]] = [[], []];
  for (const each of dropped)
    if (!SYSTEM_FILES.test(each.path))
      handIns.push(...(await readFile(each, 0, MAX_INFLATED_BYTES, platforms)));
  return byStudent(handIns, platforms);
}
