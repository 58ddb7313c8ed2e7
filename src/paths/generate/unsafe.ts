import type { Analysis } from "../analysis";
import { isolate } from "../prompting/isolate";
import { type Candidate, hasScratchFolders, readGenerated, toGenerated } from "../test-file/candidate";
import type { Addition } from "../test-file/test-file";
import { type Update, updateOf } from "./changes";
import type { Generation } from "./job";
import type { ReviewedTest } from "./review";

/**
 * A test can pass here and harm real files at home, if it was written before the code touched any, or by a
 * Pathwise that did not isolate it. The same test with isolation can take its place, where there can be one.
 */
export async function unsafeTestsOf(
  job: Generation,
  analysis: Analysis,
  held: ReviewedTest[],
): Promise<Update | undefined> {
  if (held.length === 0) return undefined;
  const sums = new Set(held.map(({ sum }) => sum));
  const bare = readGenerated(job.parse, job.tests.read(), (_, sum) => sums.has(sum)).filter(
    (test) => !hasScratchFolders(test),
  );
  const safer = async (test: Candidate): Promise<Candidate | undefined> => {
    const isolated = await isolate({ ...job, analysis }, test);
    return isolated.refusal || hasScratchFolders(isolated) ? isolated : undefined;
  };
  // Most functions touch no file, which one run of all their tests together shows.
  const all = {
    name: "test",
    source: bare.map(({ source }) => source).join("\n\n\n"),
    support: bare.flatMap(({ support }) => support),
  };
  if (bare.length === 0 || (bare.length > 1 && !(await safer(all)))) return undefined;

  const [unsafe, add]: [ReviewedTest[], Addition[]] = [[], []];
  for (const test of bare) {
    const isolated = await safer(test);
    if (!isolated) continue;
    unsafe.push(...held.filter(({ sum }) => sum === test.sum));
    if (!isolated.refusal) add.push({ tag: test.tag, test: toGenerated(isolated), replaces: test.sum });
  }
  return unsafe.length > 0 ? updateOf(job, analysis.focal.name, "unsafe", unsafe, add) : undefined;
}
