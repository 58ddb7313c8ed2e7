import { getOrInsert } from "../../base/collections";
import { baseName } from "../../base/file-paths";
import { listed } from "../../base/text/plurals";
import { type ProjectFile, withFiles } from "../../project/project";
import type { HandIn, Origin } from "../grading/matching";
import type { Submission } from "./platform";
import { isPlatformsOwn, PLATFORM_NAMES, PLATFORMS, type PlatformName } from "./platforms";

// A platform's zip has several files and attempts of each student, who must get one row.

interface Sent extends Submission {
  platform: PlatformName;
  handIn: HandIn;
}

/** Work that was handed in from the page comes first, and what cannot be read last. */
function worthOf({ handIn }: Sent): number {
  if ("exercise" in handIn) return handIn.exercise.student ? 4 : 2;
  return "files" in handIn ? 3 : Number(!isPlatformsOwn(handIn.file));
}

const { compare } = new Intl.Collator("en", { numeric: true });

function lastAttemptOf(all: Sent[]): HandIn {
  const attempts = [...new Set(all.map(({ attempt }) => attempt))];
  const sent = all
    .filter(({ attempt }) => attempt === Math.max(...attempts))
    .sort((a, b) => worthOf(a) - worthOf(b) || compare(a.handIn.file, b.handIn.file));
  const best = sent.at(-1) as Sent;
  const { platform, id, name, feedbackPath, handIn } = best;
  const rivals = sent.filter((each) => each !== best && worthOf(each) === worthOf(best));
  const isRepeat = (each: Sent): boolean =>
    "files" in handIn
      ? sent.findLast(({ file }) => file === each.file) !== each
      : !isSameWork(each.handIn, handIn);
  const passedOver = rivals.filter(isRepeat).map((each) => baseName(each.handIn.file));
  const notes = [
    ...(attempts.length > 1 ? [`This is the last of ${attempts.length} attempts.`] : []),
    ...(passedOver.length > 0 && !("problem" in handIn)
      ? [`Also sent, and not graded: ${listed(passedOver, 3)}.`]
      : []),
  ];
  const origin: Origin = { platform, id, name, feedbackPath, notes };
  if (!("files" in handIn)) return { ...handIn, origin };
  const files = [...rivals, best].flatMap((each) =>
    "files" in each.handIn ? each.handIn.files.map(({ text }) => ({ path: each.file, text })) : [],
  );
  return { file: handIn.file, files: withFiles([], files), origin };
}

function isSameWork(one: HandIn, other: HandIn): boolean {
  const workOf = (each: HandIn): string => JSON.stringify("exercise" in each && each.exercise.work);
  return workOf(one) === workOf(other);
}

/** A file that is no platform's stays as it is. */
export async function byStudent(handIns: HandIn[], ownFiles: ProjectFile[]): Promise<HandIn[]> {
  const readers = await Promise.all(
    PLATFORM_NAMES.map(async (platform) => {
      const read = await PLATFORMS[platform].readerOf(
        ownFiles.filter(({ path }) => PLATFORMS[platform].ownFiles?.test(path)),
      );
      return (handIn: HandIn): Sent[] =>
        read(handIn.file.replace(/ \(link \d+\)$/, "")).map((each) => ({ ...each, platform, handIn }));
    }),
  );
  const rows = new Map<string | HandIn, Sent[]>();
  for (const handIn of handIns) {
    const found = readers.map((read) => read(handIn)).find(({ length }) => length > 0);
    if (!found) rows.set(handIn, []);
    for (const each of found ?? []) getOrInsert(rows, `${each.platform} ${each.id}`, () => []).push(each);
  }
  const hasPlatform = [...rows.keys()].some((key) => typeof key === "string");
  return [...rows].flatMap(([key, sent]) =>
    typeof key === "string"
      ? lastAttemptOf(sent)
      : hasPlatform && "problem" in key && isPlatformsOwn(key.file)
        ? []
        : key,
  );
}
