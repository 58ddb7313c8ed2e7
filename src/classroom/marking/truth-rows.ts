import { CannotRun } from "../../base/errors";
import { counted } from "../../base/text/plurals";
import { type Predicate, readPredicate } from "../../paths/bare/predicate";
import type { LogicCriterion } from "../../paths/criteria/names";
import {
  aimsOf,
  describeAim,
  type LogicAim,
  rowsMeeting,
  spellValues,
  type TruthRow,
} from "../../paths/requirements/logic";
import { asShortfall, type GoalMark, type GoalReview, ready, tally } from "./marks";

interface RowsGoal {
  predicate: string;
  logic: LogicCriterion;
}

const LABEL = /^\s*(?:(?:row|test|t)\s*)?\d+\s*[.):]\s*(?=.*[a-z])/i;

/** What no row can meet is not asked for. */
function feasibleAims({ logic }: RowsGoal, { rows }: Predicate): LogicAim<TruthRow>[] {
  return aimsOf(logic, rows).filter(({ ways }) => ways.length > 0);
}

/** A row is its number, or its values as `TTF`, `110`, `true, true, false` or `a = T, b = T, c = F`. */
function readRows(answer: string, { clauses, rows }: Predicate): (TruthRow | string)[] {
  return answer.split(/[\n;]|(?<=[)\]])[\s,]*(?=[([])/).flatMap((whole) => {
    const line = whole
      .replace(LABEL, "")
      .replace(/(#|->|→|=>).*/, "")
      .replace(/\brows?\b/gi, "");
    const named = clauses.map(
      (clause) =>
        line.split(new RegExp(`(?<!\\w)${clause.replace(/\W/g, "\\$&")}\\s*[=:]\\s*`))[1]?.match(/^\w+/)?.[0],
    );
    const words =
      (named.every(Boolean) ? named.join(" ") : line)
        .replace(/true/gi, "T")
        .replace(/false/gi, "F")
        .toUpperCase()
        .match(/[\p{L}\p{N}]+/gu) ?? [];
    const isOneRow = words.length === clauses.length && words.every((word) => /^[TF10]$/.test(word));
    return (isOneRow ? [words.join("")] : words).map((word) => {
      const values = word.replaceAll("1", "T").replaceAll("0", "F");
      const row = rows.find((each) => spellValues(each.values) === values) ?? rows[Number(word) - 1];
      return (
        row ?? `"${whole.trim().slice(0, 30)}" is not a row: give T or F for each of ${clauses.join(", ")}.`
      );
    });
  });
}

/** A row that could be left out cancels a requirement, or giving the whole table would pay. */
export function markRows(goal: RowsGoal, answer: string): GoalMark {
  const predicate = readPredicate(goal.predicate);
  const [aims, read] = [
    feasibleAims(goal, predicate),
    [...new Set(readRows(answer.slice(0, 10_000), predicate))],
  ];
  const given = new Set(read.filter((each) => typeof each !== "string"));
  const missedNow = (): LogicAim<TruthRow>[] =>
    aims.filter(({ ways }) => !ways.some((way) => way.every((row) => given.has(row))));
  const missed = missedNow();
  const spare = [...given]
    .reverse()
    .filter((row) => given.delete(row) && (missedNow().length === missed.length || !given.add(row)));
  const unread = read.filter((each) => typeof each === "string");
  const nameOf = (clause?: number): string => (clause === undefined ? "p" : `${predicate.clauses[clause]}`);
  const faults = [
    ...unread,
    ...missed.map((aim) => `Your rows do not show that ${describeAim(aim, nameOf)}.`),
    ...spare.map(({ values }) => `${spellValues(values)} adds nothing to the others.`),
  ];
  const wrong = spare.length + unread.length;
  return {
    share: tally(aims.length - missed.length, wrong, aims.length).share,
    summary: `${aims.length - missed.length} of ${aims.length} met${wrong > 0 ? `, with ${counted(wrong, "row")} wrong or to spare` : ""}.`,
    hint: faults[0],
    shortfalls: faults.map(asShortfall),
  };
}

export function reviewRows(goal: RowsGoal): GoalReview {
  const aims = feasibleAims(goal, readPredicate(goal.predicate));
  if (aims.length === 0) throw new CannotRun("No clause ever decides this predicate.");
  return ready(
    `One answer is ${rowsMeeting(aims)
      .map(({ values }) => spellValues(values))
      .join(", ")}.`,
  );
}
