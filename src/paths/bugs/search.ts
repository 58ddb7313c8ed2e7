import { CannotRun } from "../../base/errors";
import type { Project } from "../../project/project";
import { RuntimeLost } from "../../runtime/channel";
import type { Counterexample, ReplyOf, Requests } from "../../runtime/protocol";
import type { Z3 } from "../../runtime/z3/z3";
import type { Analysis } from "../analysis";
import { planSearch } from "../plan";
import { prove, type Theorem, theoremOfNoBug, theoremOfSameness } from "../proof/theorems";
import type { RunContext } from "../run/context";
import { assumptionsOnly, describeCut, type SearchLimits, workFor } from "../solver/effort";
import { isScript } from "../syntax/script";

const SILENT_SECONDS = 30;
const MAX_TRIES = 3;
/** A proved function is still run, for its doctests and to see that its assumptions can be met. */
const EFFORT_ONCE_PROVED = 0.15;
/** The old version's files lie in this folder, since they may have the same names as the new one's. */
const OLD_FOLDER = "pathwise-old";

export interface BugSearch extends Omit<RunContext, "tests" | "onNote">, SearchLimits {
  /** Without it, nothing is proved. */
  z3?: Z3;
}

/** What a search says of one function. */
export interface Finding {
  verdict: "counterexample" | "proved" | "none-found";
  inputsTried: number;
  counterexamples: Counterexample[];
  /** Where it is proved: in words, for which inputs. */
  domain?: string;
  /** Why nothing can be said of the function. */
  obstacle?: string;
  notes: string[];
}

type Ask = (
  request: Requests["findBugs"],
  options: { onEvent(event: { inputs: number }): void; silenceSeconds: number; signal?: AbortSignal },
) => Promise<ReplyOf<"findBugs">>;

async function search(
  job: BugSearch,
  analysis: Analysis,
  status: string,
  theorem: Theorem | undefined,
  ask: Ask,
): Promise<Finding> {
  const { project, z3, signal, seconds, seed, effort = 1, onStatus } = job;
  onStatus?.(status);
  const { isProved = false, input } = (theorem && z3 && (await prove(z3, theorem, signal))) || {};
  const work = workFor("hunt", { ...job, effort: isProved ? EFFORT_ONCE_PROVED : effort });
  const plan = { ...planSearch(analysis), seeds: input ? [input] : [] };
  const onEvent = ({ inputs }: { inputs: number }): void =>
    onStatus?.(`${status}: ${inputs.toLocaleString("en")} tried`);
  for (let tries = 0; ; tries++) {
    try {
      // Another seed may well miss the input that killed Python.
      const request = { project, plan, contract: analysis.contract, seconds, seed: seed + tries, ...work };
      const { problem, obstacle, counterexamples, inputs, notes, wasCut } = await ask(request, {
        onEvent,
        signal,
        silenceSeconds: SILENT_SECONDS,
      });
      if (problem) throw new CannotRun(problem);
      const isSound = isProved && !obstacle && counterexamples.length === 0;
      return {
        verdict: counterexamples.length > 0 ? "counterexample" : isSound ? "proved" : "none-found",
        inputsTried: inputs,
        counterexamples,
        domain: isSound ? theorem?.domain : undefined,
        obstacle: obstacle ?? undefined,
        notes: wasCut && !isSound ? [...notes, describeCut(job)] : notes,
      };
    } catch (error) {
      if (!(error instanceof RuntimeLost)) throw error;
      const what = error.reason === "hung" ? "got stuck in one long operation" : "crashed";
      if (error.reason === "hung" || tries === MAX_TRIES - 1)
        return {
          verdict: "none-found",
          inputsTried: 0,
          counterexamples: [],
          notes: [],
          obstacle: `Python ${what} while running it, and was restarted.`,
        };
    }
  }
}

/** Searches for a crash on a valid input, a failing `assert`, a wrong doctest, a broken postcondition or an endless loop. */
export function findBugs(job: BugSearch, analysis: Analysis): Promise<Finding> {
  const status = `Searching for bugs in ${analysis.focal.name}`;
  return search(job, analysis, status, theoremOfNoBug(job.parse, analysis), (request, options) =>
    job.sandbox.request("findBugs", request, options),
  );
}

export interface Version {
  project: Project;
  analysis: Analysis;
}

/** Searches for the smallest input on which the job's project does otherwise than the old version. */
export function compareVersions(
  job: BugSearch,
  old: Version,
  analysis: Analysis,
  resultsOnly = false,
): Promise<Finding> {
  if (isScript(analysis.focal) || isScript(old.analysis.focal))
    throw new CannotRun(
      "Only functions can be compared. Generate the script's tests, and run them after a change.",
    );
  const moved = (path: string): string => (path ? `${OLD_FOLDER}/${path}` : OLD_FOLDER);
  const { files, source, module, importRoots, guard } = job.project;
  const project = {
    files: [...files, ...old.project.files.map((file) => ({ ...file, path: moved(file.path) }))],
    source: moved(old.project.source),
    module: old.project.module,
    importRoots: old.project.importRoots.map(moved),
    guard: guard && { ...guard, secret: [moved(old.project.source)] },
  };
  const reference = { ...old.analysis, contract: assumptionsOnly(old.analysis) };
  const more = { new: { source, module, importRoots, line: analysis.focal.line }, resultsOnly };
  const theorem = theoremOfSameness(job.parse, reference, analysis, resultsOnly);
  return search(
    { ...job, project },
    reference,
    `Comparing the versions of ${analysis.focal.name}`,
    theorem,
    (request, options) => job.sandbox.request("compare", { ...request, ...more }, options),
  );
}
