import type { Analysis } from "../paths/analysis";
import type { Path } from "../paths/path";
import { type Encoding, encodePath, type Fact, readSubject, type Subject } from "../paths/proof/execute";
import {
  contradictionQuery,
  inputQuery,
  isWorthAsking,
  readContradiction,
  readInput,
} from "../paths/proof/query";
import type { PythonModule } from "../paths/syntax/parser";
import { type Z3, Z3Unavailable } from "../sandbox/z3/z3";
import { findProof, type Proof, toProof } from "./proofs";
import type { Run } from "./run";
import { judge, statusOf } from "./verdicts";

/** The resource limit ends nearly every query far sooner. This is for those in which Z3 fails to count. */
const SECONDS_PER_QUERY = 4;

export interface ProverOptions {
  /** No further path is begun after this long. Loading Z3 does not count. */
  seconds: number;
  /** Proofs that need not be made again. */
  proofs?: Proof[];
  /** Whether to ask for an input to each path that is not proved infeasible. */
  wantsInputs?: boolean;
  signal?: AbortSignal;
  onStatus?: (status: string) => void;
  onNote?: (note: string) => void;
}

export interface Findings {
  /** The new ones only. */
  proofs: Proof[];
  /** Inputs that may follow a path, by its id. Only a run can tell. */
  inputs: Map<number, Record<string, string>>;
}

type Ask = (script: string) => Promise<string>;

/** Z3's core may hold facts that play no part, so each is tried for whether the rest do without it. */
async function findContradiction(ask: Ask, encoding: Encoding): Promise<Fact[] | undefined> {
  const refute = async (facts: Fact[]): Promise<Fact[] | undefined> =>
    readContradiction(await ask(contradictionQuery(encoding, facts)), facts);
  let core = await refute(encoding.facts);
  for (const fact of core?.toReversed() ?? []) {
    if (core && core.length > 1 && core.includes(fact))
      core = (await refute(core.filter((other) => other !== fact))) ?? core;
  }
  return core;
}

/** None for an expression so long that reading it overflows the stack. */
function tryEncoding(subject: Subject, path: Path, hopeful: boolean): Encoding | undefined {
  try {
    const encoding = encodePath(subject, path, hopeful);
    return isWorthAsking(encoding) ? encoding : undefined;
  } catch (error) {
    if (error instanceof RangeError && /stack/i.test(error.message)) return undefined;
    throw error;
  }
}

/** Proves which of the paths are infeasible, as far as the model and the time go. */
export async function examinePaths(
  z3: Z3,
  analysis: Analysis,
  paths: Path[],
  { seconds, proofs: known = [], wantsInputs, signal, onStatus, onNote }: ProverOptions,
): Promise<Findings> {
  const findings: Findings = { proofs: [], inputs: new Map() };
  const subject = paths.length > 0 ? readSubject(analysis) : undefined;
  if (!subject) return findings;
  let deadline: number | undefined;
  const ask: Ask = async (script) => {
    if (deadline === undefined) {
      onStatus?.(`Asking Z3 about the missed paths of ${analysis.focal.name}`);
      await z3.ready(signal);
      deadline = performance.now() + seconds * 1000;
    }
    return (await z3.ask(script, SECONDS_PER_QUERY, signal)) ?? "";
  };

  try {
    for (const path of paths) {
      if (deadline !== undefined && performance.now() > deadline) break;
      if (findProof(analysis, path, [...known, ...findings.proofs])) continue;
      const exact = tryEncoding(subject, path, false);
      const core = exact && (await findContradiction(ask, exact));
      if (core) findings.proofs.push(toProof(analysis, path, core));
      const hopeful = wantsInputs && !core ? tryEncoding(subject, path, true) : undefined;
      const query = hopeful && inputQuery(hopeful);
      const input = query && readInput(await ask(query), hopeful);
      if (input) findings.inputs.set(path.id, input);
    }
  } catch (error) {
    if (!(error instanceof Z3Unavailable)) throw error;
    onNote?.("Z3 could not be loaded, so a path that is infeasible may be shown as missed.");
  }
  return findings;
}

/** Examines the paths that a run has missed, with `seconds` for each function. Gives all the proofs, old and new. */
export async function proveMissed(
  z3: Z3,
  analyses: Analysis[],
  run: Run,
  tests: PythonModule,
  options: ProverOptions,
): Promise<Proof[]> {
  const proofs = [...(options.proofs ?? [])];
  for (const analysis of analyses) {
    const verdicts = judge(analysis, run, tests, proofs);
    const missed = analysis.paths.filter((path) => statusOf(verdicts, path) === "missed");
    proofs.push(...(await examinePaths(z3, analysis, missed, options)).proofs);
  }
  return proofs;
}
