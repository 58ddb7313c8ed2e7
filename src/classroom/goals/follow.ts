import { z } from "zod/mini";
import { judgeRequirements } from "../../paths/run/requirements";
import { met, withUnknown } from "../marking/marks";
import { common, stored } from "./fields";
import type { GoalKind } from "./kind";
import {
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
  kind: z.literal("follow"),
  criterion: stored.criterion,
  key: z.string(),
});

export const follow: GoalKind<z.infer<typeof schema>> = {
  schema,
  name: "Follow a given path",
  needs: "code",
  metBy: "tests",
  defaults: (shown) => ({ criterion: criterionAmong(NAMED_PATH_CRITERIA, shown), key: "" }),
  describe: () => "Write a test that follows this path",
  detail: ({ criterion, key }, code) =>
    pathOptions(code.tryGraph(criterion, [key])).find(({ value }) => value === key)?.text,
  form: (goal, code) => [
    criterionField(goal, NAMED_PATH_CRITERIA, goal.key, { key: "" }),
    {
      type: "radios",
      label: "The path",
      value: [goal.key],
      options: pathOptions(code.tryGraph(goal.criterion, [goal.key]), MOST_BY_HAND),
      set: ([key]) => ({ key }),
    },
  ],

  mark({ criterion, key }, { code, tests }) {
    const wanted = judgeRequirements(code.analysis(criterion, [key]), { tests }).find(
      (each) => each.key === key,
    );
    if (wanted?.status === "met") return met(`${wanted.metBy[0]} follows it.`);
    const mark = {
      share: 0,
      summary:
        wanted?.status === "unknown" ? "No test is known to follow it." : "No test that counts follows it.",
      hint: "One call must meet all of its conditions, in order. Try an input to see where yours turns off.",
      shortfalls: [{ key, text: wanted?.text ?? "The path is no longer in the code." }],
    };
    return withUnknown(mark, wanted?.unjudgedIn ?? []);
  },

  check: ({ criterion, key }, { code }) =>
    hasAnyPath(code.graph(criterion, [key]), [key]) ? undefined : "Choose the path.",
  checkForGrading: ({ criterion, key }, { code }) =>
    hasAnyPath(code.graph(criterion, [key]), [key]) ? undefined : PATH_IS_GONE,
};
