import { z } from "zod/mini";
import { mutantsOf } from "../../paths/mutation/mutants";
import { partly } from "../marking/marks";
import { schemaOf, stored } from "./fields";
import type { GoalKind } from "./kind";

const schema = schemaOf("mutation", {
  percent: z.number().check(z.minimum(1), z.maximum(100)),
  waived: stored.keys,
});

export const mutation: GoalKind<z.infer<typeof schema>> = {
  schema,
  name: "Reach a mutation score",
  needs: "code",
  metBy: "tests",
  isOnOwnCode: true,
  defaults: () => ({ percent: 100, waived: [] }),
  describe: ({ percent }) => (percent === 100 ? "Kill every mutant" : `Kill ${percent}% of the mutants`),
  form: ({ percent: value }) => [
    { type: "number", label: "Percent to kill", min: 1, max: 100, value, set: (percent) => ({ percent }) },
  ],
  waiverHeading: "Add a test, or waive an equivalent mutant",
  hasMarkdownHints: true,

  async mark(goal, { task, code, runOn }) {
    const { module, focal } = code.analysis(goal);
    const mutants = mutantsOf(module, focal).filter(({ key }) => !goal.waived.includes(key));
    const kills = await runOn(mutants);
    const left = mutants
      .filter((_, index) => !kills[index])
      .map(({ key, line, before, after }) => ({
        key,
        text: `line ${line}, \`${before.trim()}\` changed to \`${after.trim()}\``,
      }));
    const hint =
      task.mode === "black-box"
        ? "Try both sides of each limit in the description."
        : `No test notices ${left[0]?.text}.`;
    const mark = partly(mutants.length, left, "killed", hint);
    const isEnough = (mutants.length - left.length) * 100 >= goal.percent * mutants.length;
    return isEnough
      ? { ...mark, share: 1, hint: undefined }
      : { ...mark, share: (mark.share * 100) / goal.percent };
  },
};
