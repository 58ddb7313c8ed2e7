import { listed } from "../../base/text/plurals";
import { type Z3, Z3Unavailable } from "../../runtime/z3/z3";
import type { Analysis } from "../analysis";
import { parameterNodesOf } from "../syntax/functions";
import type { ParsePython } from "../syntax/parser";
import { isScript } from "../syntax/script";
import { parseClause } from "./encoding/clauses";
import { compare } from "./encoding/comparisons";
import { decide } from "./encoding/expressions";
import type { Frame } from "./encoding/frame";
import { readParameters } from "./encoding/parameters";
import { contradictionQuery, inputQuery, readInput } from "./encoding/query";
import { readScope } from "./encoding/scope";
import { newScript } from "./encoding/script";
import { type Ending, endingsOf, exactly, frameAtEntry, ifExact } from "./encoding/summary";
import { and, not, or, type Term } from "./encoding/terms";
import { arbitrary, truthOf } from "./encoding/values";
import type { Value } from "./encoding/variants";
import { SECONDS_PER_QUERY } from "./session";

const EXACT_KINDS = ["int", "bool", "str", "none"];

/** That no input meets `wrong`. */
export interface Theorem {
  lines: string[];
  inputs: Map<string, Value>;
  wrong: Term;
  /** In words, the inputs that it speaks of. */
  domain: string;
}

/** `wrongOf` says what must never hold, of a call that begins as in the frame. */
function theorem(
  parse: ParsePython,
  analysis: Analysis,
  wrongOf: (frame: Frame, given: Value[]) => Term,
): Theorem | undefined {
  if (isScript(analysis.focal)) return undefined;
  const scope = readScope(analysis.module, analysis.focal);
  const parameters = scope ? readParameters(scope, analysis.focal) : [];
  if (!scope || !parameters.every(({ kinds }) => kinds.every((kind) => EXACT_KINDS.includes(kind))))
    return undefined;
  return ifExact(() => {
    const script = newScript(false, false);
    const inputs = new Map(parameters.map(({ name, kinds }) => [name, arbitrary(script, kinds)]));
    const frame = frameAtEntry(script, analysis, [...inputs.values()]);
    // An assumption that is beyond the model is left out, which only makes the theorem stronger.
    const assumed = analysis.contract.assume.flatMap((clause) => {
      const node = parseClause(parse, clause)?.node;
      const found = node && ifExact(() => exactly(frame, "true", () => decide(frame, node)));
      return found ? [{ text: clause.text, term: and(found.result, found.survives) }] : [];
    });
    const wrong = and(...assumed.map(({ term }) => term), wrongOf(frame, [...inputs.values()]));
    const types = parameters.map(({ name, assumed: type }) => `\`${name}: ${type}\``);
    const conditions = assumed.length > 0 ? ` with ${listed(assumed.map(({ text }) => `\`${text}\``))}` : "";
    return {
      lines: frame.lines,
      inputs,
      wrong,
      domain: types.length > 0 ? `every ${listed(types)}${conditions}` : "every call",
    };
  });
}

/** That the function neither crashes, nor fails an `assert`, nor breaks a postcondition. */
export function theoremOfNoBug(parse: ParsePython, analysis: Analysis): Theorem | undefined {
  const promises = analysis.contract.ensure.flatMap((clause) => parseClause(parse, clause) ?? []);
  if (promises.length < analysis.contract.ensure.length) return undefined;
  return theorem(parse, analysis, (frame) => {
    const breaches = (when: Term, value: Value): Term[] => {
      const results = ["__return__", "result", "_"].filter(
        (name) => !frame.locals.has(name) || frame.scope.constants.has(name),
      );
      const after = { ...frame, locals: new Map(frame.locals) };
      for (const name of results) after.locals.set(name, { value, premises: [] });
      return promises.map(({ node }) => {
        const { result, survives } = exactly(after, when, () => decide(after, node));
        return and(when, not(and(result, survives)));
      });
    };
    const wrong = endingsOf(frame, analysis).flatMap((ending) =>
      ending.kind === "return"
        ? breaches(ending.when, ending.value)
        : ending.kind === "crash"
          ? ending.when
          : [],
    );
    return or(...wrong);
  });
}

function agree(frame: Frame, one: Ending, other: Ending, resultsOnly: boolean): Term {
  if (one.kind === "return" && other.kind === "return")
    return truthOf(frame, compare(frame, "==", one.value, other.value));
  const isSame = one.kind === "raise" && other.kind === "raise" && one.error === other.error;
  return String(isSame && (resultsOnly || (one.message !== undefined && one.message === other.message)));
}

/** That two versions end alike. It says nothing of one that can crash. */
export function theoremOfSameness(
  parse: ParsePython,
  old: Analysis,
  changed: Analysis,
  resultsOnly: boolean,
): Theorem | undefined {
  const [defaults, newDefaults] = [old, changed].map(({ focal }) =>
    parameterNodesOf(focal).map((each) => each.childForFieldName("value")?.text),
  );
  const areLiterals = defaults?.every(
    (text) => text === undefined || /^(-?\d|["']|True$|False$|None$)/.test(text),
  );
  if (!areLiterals || JSON.stringify(defaults) !== JSON.stringify(newDefaults)) return undefined;
  return theorem(parse, old, (frame, given) => {
    const [ours, theirs] = [endingsOf(frame, old), endingsOf(frameAtEntry(frame, changed, given), changed)];
    return or(
      ...ours.map((one) =>
        and(
          one.when,
          not(or(...theirs.map((other) => and(other.when, agree(frame, one, other, resultsOnly))))),
        ),
      ),
    );
  });
}

/** Whether Z3 proves it. If Z3 refutes it, there is an input to try. */
export async function prove(
  z3: Z3,
  { wrong, ...theorem }: Theorem,
  signal?: AbortSignal,
): Promise<{ isProved: boolean; input?: Record<string, string> }> {
  const question = { ...theorem, facts: [{ term: wrong }] };
  try {
    await z3.ready(signal);
    const answer =
      (await z3.ask(
        inputQuery(question) ?? contradictionQuery(question, question.facts),
        SECONDS_PER_QUERY,
        signal,
      )) ?? "";
    return { isProved: /^unsat\b/.test(answer), input: readInput(answer, question) };
  } catch (error) {
    if (error instanceof Z3Unavailable) return { isProved: false };
    throw error;
  }
}
