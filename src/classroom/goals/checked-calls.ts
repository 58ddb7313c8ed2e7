import { CannotRun } from "../../base/errors";
import { partly } from "../marking/marks";
import type { Aim } from "../marking/spoiling";
import type { TaskCode } from "../task-code";
import type { GoalKind } from "./kind";

// What the kinds have in common in which each of some conditions is earned by a checked call that meets it.

const MOST_AIMS = 200;

const load = () => import("../marking/spoiling");

export function linesOf(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line && !line.startsWith("#"));
}

/** `aimsOf` throws `CannotRun` for a slip in the goal's text. */
export function byCheckedCalls<G extends { waived: string[] }>(
  noun: string,
  aimsOf: (goal: G, code: TaskCode) => Aim[],
): Pick<
  GoalKind<G>,
  "needs" | "metBy" | "mark" | "check" | "checkForGrading" | "notesShortfall" | "waiverHeading"
> {
  const check: GoalKind<G>["check"] = async (goal, context) => {
    const { checkConditions, whyNotSpoilable } = await load();
    const aims = aimsOf(goal, context.code);
    if (aims.length === 0) return `There are no ${noun} yet.`;
    if (aims.length > MOST_AIMS)
      throw new CannotRun(`There are ${aims.length} ${noun}, and the most is ${MOST_AIMS}.`);
    const conditions = aims.map(({ condition }) => condition);
    return whyNotSpoilable(context.code.analysis().focal) ?? checkConditions(conditions, context);
  };
  return {
    needs: "code",
    metBy: "tests",
    notesShortfall: true,
    waiverHeading: "Add a test, or waive what is impossible",
    check,
    checkForGrading: check,

    async mark(goal, context) {
      const aims = aimsOf(goal, context.code).filter(({ key }) => !goal.waived.includes(key));
      const missed = await (await load()).missedAmong(aims, context);
      const shortfalls = missed.map(({ key, text }) => ({ key, text: `Not checked: ${text}` }));
      return partly(
        aims.length,
        shortfalls,
        `${noun} checked`,
        `No test checks what a call gives for: ${missed[0]?.text}`,
      );
    },
  };
}
