import { type Z3, Z3Unavailable } from "../../runtime/z3/z3";
import type { Analysis } from "../analysis";
import type { Path } from "../path";
import type { ParsePython } from "../syntax/parser";
import { type Encoding, encode, type Fact, type PreparedFunction, prepareFunction } from "./encoding/execute";
import type { WalkFamily } from "./encoding/families";
import { contradictionQuery, inputQuery, readContradiction, readInput } from "./encoding/query";
import type { Proof } from "./proofs";

/** The resource limit ends nearly every query far sooner. This is for those in which Z3 fails to count. */
export const SECONDS_PER_QUERY = 4;

export interface ProverOptions {
  parse: ParsePython;
  /** No further path is begun after this long. Loading Z3 does not count. */
  seconds: number;
  /** Proofs that need not be made again. */
  proofs?: Proof[];
  /** Whether to ask for an input to each path that is not proved infeasible. */
  wantsInputs?: boolean;
  signal?: AbortSignal;
  onStatus?: (status: string) => void;
  onNote?: (note: string) => void;
  /** Called if the time runs out first. */
  onLate?: () => void;
}

export interface ProofFindings {
  /** The new ones only. */
  proofs: Proof[];
  /** Inputs that may follow a path, or meet a target. Only a run can tell. */
  inputs: Record<string, string>[];
}

/** A path, or the walks that approach a target. */
type Walks = Path | WalkFamily;

/** Questions to Z3 about one function. */
export interface Z3Session {
  isLate(): boolean;
  /** A minimal set of facts that cannot all hold, if Z3 finds one. */
  refute(walks: Walks): Promise<Fact[] | undefined>;
  suggestInput(walks: Walks): Promise<Record<string, string> | undefined>;
}

/** It is undefined if Z3 could make nothing of it, or if an expression is so long that it overflows the stack. */
function tryEncoding(subject: PreparedFunction, walks: Walks, unsound: boolean): Encoding | undefined {
  try {
    const encoding = encode(subject, walks, unsound);
    return isWorthAsking(encoding) ? encoding : undefined;
  } catch (error) {
    if (error instanceof RangeError && /stack/i.test(error.message)) return undefined;
    throw error;
  }
}

/** Does the work, unless the function is beyond the model. Z3 is loaded at the first question. */
export async function withZ3Session(
  z3: Z3,
  analysis: Analysis,
  noun: "path" | "requirement",
  { parse, seconds, signal, onStatus, onNote, onLate }: ProverOptions,
  work: (session: Z3Session) => Promise<void>,
): Promise<void> {
  const subject = prepareFunction(analysis, parse);
  if (!subject) return;
  let deadline: number | undefined;
  const ask = async (script: string): Promise<string> => {
    if (deadline === undefined) {
      onStatus?.(`Asking Z3 about the missed ${noun}s of ${analysis.focal.name}`);
      await z3.ready(signal);
      deadline = performance.now() + seconds * 1000;
    }
    return (await z3.ask(script, SECONDS_PER_QUERY, signal)) ?? "";
  };

  const refute: Z3Session["refute"] = async (walks) => {
    const encoding = tryEncoding(subject, walks, false);
    if (!encoding) return undefined;
    const coreOf = async (facts: Fact[]): Promise<Fact[] | undefined> =>
      readContradiction(await ask(contradictionQuery(encoding, facts)), facts);
    let core = await coreOf(encoding.facts);
    // Z3's core may hold facts that play no part, so each is tried for whether the rest do without it.
    for (const fact of core?.toReversed() ?? []) {
      if (core && core.length > 1 && core.includes(fact))
        core = (await coreOf(core.filter((other) => other !== fact))) ?? core;
    }
    return core;
  };
  const suggestInput: Z3Session["suggestInput"] = async (walks) => {
    const encoding = tryEncoding(subject, walks, true);
    const query = encoding && inputQuery(encoding);
    return query ? readInput(await ask(query), encoding) : undefined;
  };

  try {
    await work({
      refute,
      suggestInput,
      isLate: () => {
        const isLate = deadline !== undefined && performance.now() > deadline;
        if (isLate) onLate?.();
        return isLate;
      },
    });
  } catch (error) {
    if (!(error instanceof Z3Unavailable)) throw error;
    onNote?.(`Z3 could not be loaded, so a ${noun} that is infeasible may be shown as missed.`);
  }
}

/** A path whose conditions are all beyond the model is not worth loading Z3 for. */
function isWorthAsking({ facts }: Encoding): boolean {
  return facts.some(({ term, premises }) => premises.length > 0 || /^false$|\([<=>]/.test(term));
}
