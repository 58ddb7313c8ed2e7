import { z } from "zod/mini";
import { judgeRequirements } from "../../paths/run/requirements";
import { met, withUnknown } from "../marking/marks";
import { hasNamedPath } from "../task-code";
import { schemaOf, stored } from "./fields";
import type { GoalKind } from "./kind";
import { MOST_BY_HAND, NAMED_PATH_CRITERIA, pathOptions } from "./requirements";

const schema = schemaOf("follow", { criterion: stored.criterion, key: z.string() });

export const follow: GoalKind<z.infer<typeof schema>> = {
  schema,
  name: "Follow a given path",
  needs: "code",
  modes: ["shown"],
  metBy: "tests",
  criteria: NAMED_PATH_CRITERIA,
  defaults: (criterion) => ({ criterion, key: "" }),
  describe: () => "Write a test that follows this path",
  detail: (goal, code) => pathOptions(code.tryGraph(goal)).find(({ value }) => value === goal.key)?.text,
  form: (goal, code) => [
    {
      type: "radios",
      label: "The path",
      value: [goal.key],
      options: pathOptions(code.tryGraph(goal), MOST_BY_HAND),
      set: ([key]) => ({ key }),
    },
  ],

  mark(goal, { code, tests }) {
    const { key } = goal;
    const wanted = judgeRequirements(code.analysis(goal), { tests }).find((each) => each.key === key);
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

  check: (goal, { code }) => (hasNamedPath(goal, code.graph(goal)) ? undefined : "Choose the path."),
};
