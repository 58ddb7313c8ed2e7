import { z } from "zod/mini";
import { judgeRequirements } from "../../paths/run/requirements";
import { asShortfall, ready, type Shortfall, tally } from "../marking/marks";
import { common, stored } from "./fields";
import type { GoalKind } from "./kind";
import {
  checkRequirements,
  criterionAmong,
  criterionField,
  hasAnyPath,
  MOST_BY_HAND,
  NAMED_PATH_CRITERIA,
  PATH_IS_GONE,
  pathOptions,
} from "./requirements";

const schema = z.object({
  ...common,
  kind: z.literal("infeasible"),
  criterion: stored.criterion,
  keys: stored.keys,
});

export const infeasible: GoalKind<z.infer<typeof schema>> = {
  schema,
  name: "Mark the infeasible paths",
  needs: "code",
  metBy: "answer",
  hidesAnswers: true,
  defaults: (shown) => ({ criterion: criterionAmong(NAMED_PATH_CRITERIA, shown), keys: [] }),
  describe: () => "Mark the infeasible paths",
  form: (goal, code) => [
    criterionField(goal, NAMED_PATH_CRITERIA, goal.keys, { keys: [] }),
    {
      type: "checkboxes",
      label: "The infeasible paths",
      value: goal.keys,
      options: pathOptions(code.tryGraph(goal.criterion, goal.keys), MOST_BY_HAND),
      set: (keys) => ({ keys }),
    },
  ],
  answerBox: ({ criterion, keys }, code) => ({
    type: "checkboxes",
    options: pathOptions(code.tryGraph(criterion, keys)),
  }),

  mark({ criterion, keys }, { code, ticked }) {
    const paths = pathOptions(code.graph(criterion, keys));
    const pick = (isTicked: boolean, isInfeasible: boolean): Shortfall[] =>
      paths
        .filter(({ value }) => ticked.includes(value) === isTicked && keys.includes(value) === isInfeasible)
        .map(({ text }) => asShortfall(`${isInfeasible ? "Infeasible" : "Feasible"}: ${text}`));
    const [right, wrong, missing] = [pick(true, true), pick(true, false), pick(false, true)];
    const hint =
      wrong.length > 0
        ? "Some input does follow a path that you marked. Look for it with Try an input."
        : missing[0] && "Look for a path whose conditions cannot all hold, given what its statements assign.";
    return {
      ...tally(right.length, wrong.length, right.length + missing.length),
      hint,
      shortfalls: [...wrong, ...missing],
    };
  },

  check({ criterion, keys }, { code }) {
    const analysis = code.graph(criterion, keys);
    return (
      checkRequirements(analysis) ??
      (hasAnyPath(analysis, keys) ? undefined : "Tick the paths that are infeasible.")
    );
  },

  /** The solution must follow every path that is not ticked, which shows that it is feasible. */
  review({ criterion, keys }, { code, run }) {
    const verdicts = judgeRequirements(code.analysis(criterion, keys), { tests: run?.tests ?? [] });
    const wrong = verdicts.filter(({ key, status }) => keys.includes(key) === (status === "met"));
    if (wrong.length === 0) return ready("Your tests follow all the others.");
    const followed = wrong.find(({ status }) => status === "met");
    const problem = followed
      ? `${followed.metBy[0]} follows a path that is ticked as infeasible.`
      : "Your tests must follow each path that is not ticked, to show that it is feasible.";
    return { problem, summary: "", shortfalls: wrong };
  },

  checkForGrading: ({ criterion, keys }, { code }) =>
    hasAnyPath(code.graph(criterion, keys), keys) ? undefined : PATH_IS_GONE,
};
