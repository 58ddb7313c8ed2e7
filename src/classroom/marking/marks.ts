import { describeUnknown } from "../../paths/run/explain";

/** One thing that is missing or wrong. */
export interface Shortfall {
  /** What a goal's `waived` holds to excuse it. */
  key: string;
  text: string;
  /** It is proved that no test can meet it. Only the author's check says so. */
  isProved?: boolean;
}

export interface GoalMark {
  /** Of the goal's points, from 0 to 1. */
  share: number;
  summary: string;
  /** A nudge that does not give the answer away. */
  hint?: string;
  /** What is missing in full, for the author and the feedback file. */
  shortfalls: Shortfall[];
  /** The goal can be marked only with the grading file, which is not at hand. */
  isDeferred?: boolean;
  /** It waits for the lecturer's own mark. */
  isPending?: boolean;
  /** What the lecturer gave by hand, in place of the share. */
  override?: { points: number; comment: string };
}

/** What the author's check makes of a goal. */
export interface GoalReview {
  /** What must be mended before the exercise can be shared. */
  problem?: string;
  summary: string;
  /** What the author's solution misses. */
  shortfalls: Shortfall[];
}

export function asShortfall(text: string): Shortfall {
  return { key: text, text };
}

export function met(summary: string): GoalMark {
  return { share: 1, summary, shortfalls: [] };
}

export function unmet(summary: string, hint?: string): GoalMark {
  return { share: 0, summary, hint, shortfalls: hint ? [asShortfall(hint)] : [] };
}

export function wrongAnswer(answer: string, given: string, hint?: string): GoalMark {
  const text = `The answer is ${answer}, and not ${given}.`;
  return { share: 0, summary: "Not right.", hint, shortfalls: [asShortfall(text)] };
}

export function partly(total: number, shortfalls: Shortfall[], verb: string, hint?: string): GoalMark {
  const count = total - shortfalls.length;
  return {
    share: total === 0 ? 1 : count / total,
    summary: `${count} of ${total} ${verb}.`,
    hint: shortfalls.length > 0 ? hint : undefined,
    shortfalls,
  };
}

/** Marks an answer that is a list. A wrong item cancels a right one, or listing everything would pay. */
export function tally(right: number, wrong: number, total: number): Pick<GoalMark, "share" | "summary"> {
  if (right === total && wrong === 0) return met(total === 1 ? "Right." : `All ${total} are right.`);
  return {
    share: total === 0 ? 0 : Math.max(0, right - wrong) / total,
    summary: `${right} right${wrong > 0 ? `, ${wrong} wrong` : ""}${right < total ? ", and some are missing" : ""}.`,
  };
}

/** These tests could not be traced. What they may have met earns nothing, but no hint says that it is missing. */
export function withUnknown(mark: GoalMark, tests: string[]): GoalMark {
  if (tests.length === 0 || mark.share === 1) return mark;
  return { ...mark, summary: `${mark.summary} ${describeUnknown([...new Set(tests)])}`, hint: undefined };
}

export function ready(summary: string): GoalReview {
  return { summary, shortfalls: [] };
}

export function reviewOf({ share, summary, shortfalls }: GoalMark): GoalReview {
  return { problem: share < 1 ? "Your solution falls short." : undefined, summary, shortfalls };
}

/** Rounds to the hundredth, but never up to full marks. */
export function pointsFor({ points }: { points: number }, share: number): number {
  const rounded = Math.round(points * share * 100) / 100;
  return share < 1 && rounded >= points ? Math.max(0, Math.ceil(points * 100 - 1) / 100) : rounded;
}

export function sumOfPoints(points: number[]): number {
  return Math.round(points.reduce((sum, each) => sum + each, 0) * 100) / 100;
}
