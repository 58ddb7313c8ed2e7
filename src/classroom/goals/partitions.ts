import { z } from "zod/mini";
import { byCheckedCalls, linesOf } from "./checked-calls";
import { schemaOf, stored } from "./fields";
import type { GoalKind } from "./kind";

/** Each line of `partitions` is a condition, with or without a name and a colon before it. */
const schema = schemaOf("partitions", { partitions: z.string(), waived: stored.keys });
type Partitions = z.infer<typeof schema>;

/** A colon inside brackets or quotes belongs to the condition. */
const NAMED = /^((?:[^:"[\]{}()]|\([^:()]*\))+):(?!=)(.*)$/;

export const partitions: GoalKind<Partitions> = {
  ...byCheckedCalls<Partitions>("partitions", (goal) =>
    linesOf(goal.partitions).map((line) => {
      const [, name = line, condition = line] = line.match(NAMED) ?? [];
      return { key: line, text: name.trim(), condition: condition.trim() };
    }),
  ),
  schema,
  name: "Test partitions and boundaries",
  defaults: () => ({ partitions: "", waived: [] }),
  describe: () => "Check a call in each partition, and at each boundary",
  form: ({ partitions: value }) => [
    {
      type: "lines",
      label: "Partitions and boundaries",
      placeholder: "a fail: mark < 40\nthe lowest pass: mark == 40",
      value,
      set: (partitions) => ({ partitions }),
    },
  ],
  inLink: "the partitions",
  withoutAnswers: () => ({ partitions: "", waived: [] }),
};
