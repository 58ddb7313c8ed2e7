// What the list holds and how much of it the tests cover, in words that need no manual.

import type { ReactNode } from "react";
import { counted } from "../../../base/text/plurals";
import type { GraphAnalysis } from "../../../paths/analysis";
import { CRITERION_WORDS, picksPaths } from "../../../paths/criteria/names";
import { statusOf, type Verdicts } from "../../../paths/run/verdicts";
import { Explained, Term } from "../../kit/controls/Explained";
import { STATUSES } from "./row-parts";

const COMPLEXITY =
  "McCabe's cyclomatic complexity: one more than the number of two-way decisions. Taking every branch never needs more paths than this.";
const PATH =
  "A path is one way through the function, from its call to a return or a raise. Paths are counted with each loop turned at most once.";
const REQUIREMENT =
  "A requirement is one thing that some test must do, such as take a branch. The criterion in the menu above decides which there are.";
const SUBSTITUTE =
  "When no test follows a listed path, some of its branches can still be reached another way. That other way is added to the list as its substitute.";

function formatCount(count: bigint): string {
  const digits = count.toString();
  return digits.length <= 15
    ? count.toLocaleString("en")
    : `about ${digits[0]}.${digits[1]} × 10^${digits.length - 1}`;
}

function countsOf(
  verdicts: Verdicts,
): Record<"done" | "open" | "infeasible" | "unknown" | "possible", number> {
  const { paths, requirements } = verdicts;
  const statuses = requirements?.map(({ status }) => status) ?? paths.map((path) => statusOf(verdicts, path));
  const count = (...wanted: string[]): number => statuses.filter((status) => wanted.includes(status)).length;
  const infeasible = count("infeasible");
  // No test can follow an infeasible path, so those are left out of the total.
  const possible = statuses.length - infeasible;
  return {
    done: count("followed", "met"),
    open: count("missed", "unknown"),
    unknown: count("unknown"),
    infeasible,
    possible,
  };
}

/** Why this tally and the figure for branches differ, where one is complete and the other is not. */
function reconcile(verdicts: Verdicts): string | undefined {
  const { open, infeasible } = countsOf(verdicts);
  const { covered, total } = verdicts.figures.branches;
  if (open > 0 && covered === total)
    return verdicts.requirements
      ? "The tests take every branch, but this criterion asks for more."
      : "The tests take every branch, but not in every order: a missed path joins branches in a way that no test does.";
  if (open > 0 || covered === total) return undefined;
  return infeasible > 0
    ? "Branch coverage is under 100%, since it also counts branches that lie only on what is infeasible."
    : "Branch coverage is under 100%, since it counts branches that this list does not ask for.";
}

interface SummaryProps {
  analysis: GraphAnalysis;
  verdicts: Verdicts | undefined;
  /** They join the list and its tally, so they are counted here too. */
  substitutes: number;
}

export function Summary({ analysis, verdicts, substitutes }: SummaryProps): ReactNode {
  const { criterion, requirements, pathCount, complexity, caveat } = analysis;
  const count = requirements.length.toLocaleString("en");
  const isOfPaths = picksPaths(criterion);
  const meaning =
    isOfPaths && pathCount === 1n ? "There is only one way through." : CRITERION_WORDS[criterion].meaning;
  return (
    <div className="paths-summary">
      <strong>
        {isOfPaths ? (
          <>
            {caveat && "The first "}
            {count} of {formatCount(pathCount)}{" "}
            <Term meaning={PATH}>{pathCount === 1n ? "path" : "paths"}</Term>
            {substitutes > 0 && (
              <>
                , and <Term meaning={SUBSTITUTE}>{counted(substitutes, "substitute")}</Term>
              </>
            )}
          </>
        ) : (
          <Term meaning={REQUIREMENT}>{counted(requirements.length, "requirement")}</Term>
        )}
      </strong>
      , <Term meaning={COMPLEXITY}>complexity {complexity}</Term>.{" "}
      <span className="paths-meaning">{meaning}</span>
      {verdicts && <p className="paths-reconciled">{reconcile(verdicts)}</p>}
    </div>
  );
}

export function Tally({ verdicts }: { verdicts: Verdicts }): ReactNode {
  const { done, open, infeasible, unknown, possible } = countsOf(verdicts);
  const word = verdicts.requirements ? "met" : "followed";
  const meaning = ([word, "missed", "infeasible"] as const).map((each) => (
    <p key={each}>
      <b>{each}:</b> {STATUSES[each].meaning}
    </p>
  ));
  return (
    <Explained
      meaning={
        <>
          {meaning}
          {reconcile(verdicts)}
        </>
      }
      isTerm
    >
      <button type="button" className={`badge ${open === 0 ? "good" : "caution"}`}>
        {done} / {possible} {word}
        {open > unknown && `, ${open - unknown} missed`}
        {infeasible > 0 && `, ${infeasible} infeasible`}
        {unknown > 0 && `, ${unknown} unknown`}
      </button>
    </Explained>
  );
}
