import { describeProject, type ProjectFile, testsPathFor } from "../project/project";
import { ownTestFiles } from "./project";
import { filesDigest, type Results, type Workspace } from "./schema";

/** A draft is saved whole while the user types, so its transcripts, and its older results, each get only this much JSON. */
export const MAX_KEPT_CHARACTERS = 1_000_000;

const TEST_FILE = /(^|\/)test_[^/]*\.py$/;
const IMPORTS_TESTS = /^[ \t]*(import|from)\b.*\btest_/m;

/** Drops the first items while all are too long together. The last always stays. */
export function newestThatFit<T>(items: T[]): T[] {
  let room = MAX_KEPT_CHARACTERS;
  const lastToGo = items.findLastIndex((item) => {
    room -= JSON.stringify(item).length;
    return room < 0;
  });
  return items.slice(Math.min(lastToGo + 1, items.length - 1));
}

/** The results of every source file, the oldest first. */
function allResults({ otherResults = [], results }: Workspace): Results[] {
  return results ? [...otherResults, results] : otherResults;
}

function asFields(all: Results[]): Pick<Workspace, "results" | "otherResults"> {
  const others = newestThatFit(all.slice(0, -1));
  return { results: all.at(-1), otherResults: others.length > 0 ? others : undefined };
}

/** Leaves out other sources' tests, so that writing those does not make this source's results stale. */
function inputsOf(files: ProjectFile[], source: string): string {
  const own = [source, testsPathFor(describeProject(files, source))];
  return filesDigest(files.filter(({ path }) => own.includes(path) || !TEST_FILE.test(path)));
}

export function newResults(files: ProjectFile[], ran: Pick<Results, "source" | "run" | "proofs">): Results {
  const importsTests = files.some(({ text }) => IMPORTS_TESTS.test(text));
  return {
    ...ran,
    revision: filesDigest(files),
    inputs:
      importsTests || ownTestFiles(describeProject(files, ran.source)).length > 0
        ? undefined
        : inputsOf(files, ran.source),
  };
}

/** The open file's results, stale or not. */
export function resultsOf(workspace: Workspace): Results | undefined {
  return allResults(workspace).findLast(({ source }) => source === workspace.source);
}

export function isFresh({ source, revision, inputs }: Results, files: ProjectFile[]): boolean {
  return inputs ? inputs === inputsOf(files, source) : revision === filesDigest(files);
}

/** The fields that change when a run ends. */
export function withResults(workspace: Workspace, added: Results): Partial<Workspace> {
  return asFields([...allResults(workspace).filter(({ source }) => source !== added.source), added]);
}

/** The fields that change when a file's results and an LLM's replies no longer apply to it, as when its tests are replaced. */
export function withoutResultsOf(workspace: Workspace, path: string): Partial<Workspace> {
  const isOther = ({ source }: { source: string }): boolean => source !== path;
  return {
    ...asFields(allResults(workspace).filter(isOther)),
    transcripts: workspace.transcripts?.filter(isOther),
    baselines: workspace.baselines?.filter(isOther),
  };
}

/** The fields that change when a file is renamed. What a removed file of the new name left behind is dropped. */
export function renamedResults(workspace: Workspace, from: string, to: string): Partial<Workspace> {
  const renamed = <T extends { source: string }>(all: T[]): T[] =>
    all
      .filter(({ source }) => source !== to)
      .map((each) => (each.source === from ? { ...each, source: to } : each));
  const { transcripts, terms, baselines } = workspace;
  return {
    ...asFields(renamed(allResults(workspace))),
    transcripts: transcripts && renamed(transcripts),
    terms: terms && renamed(terms),
    baselines: baselines && renamed(baselines),
  };
}
