import type { z } from "zod/mini";
import { judgeRequirements } from "../../paths/run/requirements";
import { asShortfall, ready, type Shortfall, tally } from "../marking/marks";
import { hasNamedPath } from "../task-code";
import { schemaOf, stored } from "./fields";
import type { GoalKind } from "./kind";
import { checkRequirements, MOST_BY_HAND, NAMED_PATH_CRITERIA, pathOptions } from "./requirements";

const schema = schemaOf("infeasible", { criterion: stored.criterion, keys: stored.keys });

export const infeasible: GoalKind<z.infer<typeof schema>> = {
  schema,
  name: "Mark the infeasible paths",
  needs: "code",
  modes: ["shown"],
  metBy: "answer",
  withoutAnswers: () => ({ keys: [] }),
  hidesAnswers: true,
  criteria: NAMED_PATH_CRITERIA,
  defaults: (criterion) => ({ criterion, keys: [] }),
  describe: () => "Mark the infeasible paths",
  form: (goal, code) => [
    {
      type: "checkboxes",
      label: "The infeasible paths",
      value: goal.keys,
      options: pathOptions(code.tryGraph(goal), MOST_BY_HAND),
      set: (keys) => ({ keys }),
    },
  ],
  answerBox: (goal, code) => ({
    type: "checkboxes",
    options: pathOptions(code.tryGraph(goal)),
  }),

  mark(goal, { code, ticked }) {
    const paths = pathOptions(code.graph(goal));
    const pick = (isTicked: boolean, isInfeasible: boolean): Shortfall[] =>
      paths
        .filter(
          ({ value }) => ticked.includes(value) === isTicked && goal.keys.includes(value) === isInfeasible,
        )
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

  check(goal, { code }) {
    const analysis = code.graph(goal);
    return (
      checkRequirements(analysis) ??
      (hasNamedPath(goal, analysis) ? undefined : "Tick the paths that are infeasible.")
    );
  },

  /** The solution must follow every path that is not ticked, which shows that it is feasible. */
  review(goal, { code, run }) {
    const verdicts = judgeRequirements(code.analysis(goal), { tests: run?.tests ?? [] });
    const wrong = verdicts.filter(({ key, status }) => goal.keys.includes(key) === (status === "met"));
    if (wrong.length === 0) return ready("Your tests follow all the others.");
    const followed = wrong.find(({ status }) => status === "met");
    const problem = followed
      ? `${followed.metBy[0]} follows a path that is ticked as infeasible.`
      : "Your tests must follow each path that is not ticked, to show that it is feasible.";
    return { problem, summary: "", shortfalls: wrong };
  },
};
